// Bit searches at every width, and packing.
RWStructuredBuffer<uint> result;

[numthreads(1, 1, 1)]
void main(uint id: SV_DispatchThreadID)
{
    result[0] = countbits(0xF00000000Full + id);              // expect result: 8
    result[1] = countbits(int16_t(id - 1));                   // expect result: 16
    result[2] = firstbithigh(int(id) - 9);                    // expect result: 3
    result[3] = firstbitlow(uint64_t(id + 1) << 40);          // expect result: 40
    result[4] = firstbitlow(id);                              // expect result: 0xFFFFFFFF
    result[5] = reversebits(uint2(1, 6) + id).y;              // expect result: 0x60000000
    result[6] = uint(bitfieldExtract(int(id) + 0xA0, 4, 4));  // expect result: 0xFFFFFFFA
    result[7] = bitfieldInsert(0xFFFFu + id, 0x12u, 4, 8);    // expect result: 0xF12F
    result[8] = packUnorm4x8(float4(0, 1, 0.2, 2) + id);      // expect result: 0xFF33FF00
    result[9] = packHalf2x16(float2(1, -2) + id);             // expect result: 0xC0003C00
    result[10] = packInt4x8Clamp(int4(-300, 300, -1, id));    // expect result: 0x00FF7F80
    result[11] = uint(unpackSnorm2x16ToFloat(0x80000000 + id).y + 3); // expect result: 2
    result[12] = uint(dot4add_i8packed(0x01FF0203 + id, 0x01010101, 10)); // expect result: 15
    result[13] = msad4(0x00030201 + id, uint2(0x04030201, 0x08070605), 10).w; // expect result: 19
    result[14] = uint(isnan(asdouble(1, 0x7FF00000 + id))) + 2 * uint(isnan(asdouble(0, 0xFFF00000 + id))); // expect result: 1
}
