// Several small numbers in one word. The first component takes the lowest bits.

/// The `float` for the `half` in the low 16 bits.
[__primitive("f16tof32")] float f16tof32(uint bits) { return float(asfloat16(uint16_t(bits))); }
/// The bits of the nearest `half`.
[__primitive("f32tof16")] uint f32tof16(float value) { return asuint16(half(value)); }

#for RESULT; NAME; FROM
# float; f16tof32; uint
# uint; f32tof16; float
vector<$RESULT, N> $NAME<let N : int>(vector<$FROM, N> value)
{
    vector<$RESULT, N> result;
    [ForceUnroll] for (int i = 0; i < N; i++) result[i] = $NAME(value[i]);
    return result;
}
#end

float f16tof32(half value) { return value; }
vector<float, N> f16tof32<let N : int>(vector<half, N> value) { return value; }
half f32tof16_(float value) { return half(value); }
vector<half, N> f32tof16_<let N : int>(vector<float, N> value) { return vector<half, N>(value); }

uint __pack(uint2 parts) { return parts.x & 0xFFFF | parts.y << 16; }
uint __pack(uint4 parts) { return parts.x & 0xFF | (parts.y & 0xFF) << 8 | (parts.z & 0xFF) << 16 | parts.w << 24; }
uint2 __unpackUnsigned2(uint word) { return uint2(word & 0xFFFF, word >> 16); }
uint4 __unpackUnsigned4(uint word) { return uint4(word, word >> 8, word >> 16, word >> 24) & 0xFF; }
int2 __unpackSigned2(uint word) { return int2(uint2(word << 16, word)) >> 16; }
int4 __unpackSigned4(uint word) { return int4(uint4(word << 24, word << 16, word << 8, word)) >> 24; }

#for FORMAT; ROW; N; PACKED; UNPACKED
# Unorm4x8; unorm4x8; 4; uint4(round(saturate(value) * 255)); float4(__unpackUnsigned4(word)) / 255
# Unorm2x16; unorm2x16; 2; uint2(round(saturate(value) * 65535)); float2(__unpackUnsigned2(word)) / 65535
# Snorm4x8; snorm4x8; 4; uint4(int4(round(clamp(value, -1.0, 1.0) * 127))); max(float4(__unpackSigned4(word)) / 127, -1.0)
# Snorm2x16; snorm2x16; 2; uint2(int2(round(clamp(value, -1.0, 1.0) * 32767))); max(float2(__unpackSigned2(word)) / 32767, -1.0)
# Half2x16; half2x16; 2; f32tof16(value); f16tof32(__unpackUnsigned2(word))
/// Packs $N numbers into a word.
[__primitive("pack_$ROW")] uint pack$FORMAT(float$N value) { return __pack($PACKED); }
uint pack$FORMAT(half$N value) { return pack$FORMAT(float$N(value)); }
/// Unpacks $N numbers from a word.
[__primitive("unpack_$ROW")] float$N unpack${FORMAT}ToFloat(uint word) { return $UNPACKED; }
/// Unpacks $N numbers from a word.
half$N unpack${FORMAT}ToHalf(uint word) { return half$N(unpack${FORMAT}ToFloat(word)); }
#end

typealias uint8_t4_packed = uint;
typealias int8_t4_packed = uint;

// Each function has Slang's name and HLSL's.
#for KIND; LETTER; SIGN; WIDE; NARROW; LEAST; GREATEST
# Uint; u; Unsigned; uint; uint16_t; 0; 255
# Int; s; Signed; int; int16_t; -128; 127
#for TYPE; SIGNED; BITS
# $WIDE; int; 32
# $NARROW; int16_t; 16
#for NAME in unpack${KIND}4x8To$KIND$BITS, unpack_${LETTER}8$LETTER$BITS
/// Unpacks four bytes.
vector<$TYPE, 4> $NAME(uint word) { return vector<$TYPE, 4>(__unpack${SIGN}4(word)); }
#end
#for NAME in pack${KIND}4x8, pack_${LETTER}8
/// Packs the low byte of each component.
uint $NAME(vector<$TYPE, 4> value) { return __pack(uint4(value)); }
#end
#for NAME in pack${KIND}4x8Clamp, pack_clamp_${LETTER}8
/// Packs each component, limited to the range of a byte.
uint $NAME(vector<$SIGNED, 4> value) { return __pack(uint4(clamp(int4(value), $LEAST, $GREATEST))); }
#end
#end
#end

/// The dot product of two words of four unsigned bytes, added to `sum`.
[__primitive("dot4add_u8packed")] uint dot4add_u8packed(uint x, uint y, uint sum)
{
    return sum + dot(__unpackUnsigned4(x), __unpackUnsigned4(y));
}

/// The dot product of two words of four signed bytes, added to `sum`.
[__primitive("dot4add_i8packed")] int dot4add_i8packed(uint x, uint y, int sum)
{
    return sum + dot(__unpackSigned4(x), __unpackSigned4(y));
}

/// A colour as bytes in blue, green, red, alpha order.
int4 D3DCOLORtoUBYTE4(float4 color) { return int4(color.zyxw * 255.001953); }
