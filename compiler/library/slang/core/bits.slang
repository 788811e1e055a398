// Counting, finding and moving bits. The rows cover 32 bits; the bodies reduce other widths to that.

// The low word of a value, with zeros above a narrow one.
uint __lowWord<T : __BuiltinIntegerType>(T value) { return sizeof(T) < 4 ? uint(value) & (1u << 8 * sizeof(T)) - 1 : uint(value); }
uint __highWord<T : __BuiltinIntegerType>(T value) { return uint(uint64_t(value) >> 32); }

/// How many bits are set.
[__primitive("countbits")] uint countbits<T : __BuiltinIntegerType>(T value)
{
    if (sizeof(T) == 8) return countbits(__lowWord(value)) + countbits(__highWord(value));
    else return countbits(__lowWord(value));
}

/// The position of the lowest set bit, or all ones if there is none.
[__primitive("firstbitlow")] uint firstbitlow<T : __BuiltinIntegerType>(T value)
{
    if (sizeof(T) == 8) return __lowWord(value) != 0 ? firstbitlow(__lowWord(value)) : firstbitlow(__highWord(value)) | 32;
    else return firstbitlow(__lowWord(value));
}

/// The position of the highest bit that differs from the sign, or all ones if there is none.
[__primitive("firstbithigh")] uint firstbithigh<T : __BuiltinIntegerType>(T value)
{
    let magnitude = value < T(0) ? ~value : value;
    if (sizeof(T) == 8)
    {
        if (__highWord(magnitude) != 0) return firstbithigh(__highWord(magnitude)) + 32;
    }
    return firstbithigh(__lowWord(magnitude));
}

/// The bits in the opposite order.
[__primitive("reversebits")] T reversebits<T : __BuiltinIntegerType>(T value)
{
    if (sizeof(T) == 8) return T(uint64_t(reversebits(__lowWord(value))) << 32 | reversebits(__highWord(value)));
    else if (!__type_equals<T, uint>()) return T(reversebits(__lowWord(value)) >> 32 - 8 * sizeof(T));
    else
    {
        uint bits = uint(value);
        bits = bits >> 1 & 0x55555555 | (bits & 0x55555555) << 1;
        bits = bits >> 2 & 0x33333333 | (bits & 0x33333333) << 2;
        bits = bits >> 4 & 0x0F0F0F0F | (bits & 0x0F0F0F0F) << 4;
        bits = bits >> 8 & 0x00FF00FF | (bits & 0x00FF00FF) << 8;
        return T(bits >> 16 | bits << 16);
    }
}

#for RESULT; NAME
# uint; countbits
# uint; firstbitlow
# uint; firstbithigh
# T; reversebits
#use lift [__primitive("$NAME")]; $RESULT; $NAME; __BuiltinIntegerType; $X value; value[i]
#end

#each vectors
/// The `count` bits that start at `offset`, extended by their sign if `T` has one.
[__primitive("bitfield_extract")] $X bitfieldExtract<T : __BuiltinIntegerType$G>($X value, uint offset, uint count)
{
    let width = uint(8 * sizeof(T));
    return count == 0 ? $X(T(0)) : $X(value << T(width - offset - count)) >> T(width - count);
}

/// `base` with the `count` bits that start at `offset` taken from the low bits of `insert`.
[__primitive("bitfield_insert")] $X bitfieldInsert<T : __BuiltinIntegerType$G>($X base, $X insert, uint offset, uint count)
{
    let ones = count < 8 * sizeof(T) ? ~(~T(0) << T(count)) : ~T(0);
    return base & ~(ones << T(offset)) | (insert & ones) << T(offset);
}
#end

/// Adds to each sum the absolute differences between the bytes of `reference` that are not zero and four bytes of
/// `source`, which start one byte later for each component.
uint4 msad4(uint reference, uint2 source, uint4 sums)
{
    let windows = uint4(source.x, source.x >> uint3(8, 16, 24) | source.y << uint3(24, 16, 8));
    for (uint shift = 0; shift < 32; shift += 8)
    {
        let wanted = int(reference >> shift & 0xFF);
        if (wanted != 0)
            sums += uint4(abs(int4(windows >> shift & 0xFF) - wanted));
    }
    return sums;
}
