// Bit fields, `bit_cast` and `reinterpret` agree on where each byte is.
// targets: cuda cpp glsl
RWStructuredBuffer<uint> result;

struct Header
{
    uint kind : 4;
    int delta : 6;
    uint length : 22;
}

struct Mixed
{
    uint8_t low;
    uint16_t middle;
    uint64_t wide;
}

[numthreads(1, 1, 1)]
void main()
{
    Header header = {};
    header.kind = 0x1F;
    header.delta = -2;
    header.length = 5;
    result[0] = bit_cast<uint>(header); // expect result: 0x17EF
    result[1] = uint(header.delta + 3); // expect result: 1

    Mixed mixed = { 0x12, 0x3456, 0x1122334455667788ull };
    uint4 words = reinterpret<uint4>(mixed);
    for (int i = 0; i < 4; i++) result[2 + i] = words[i]; // expect result: 0x34560012 0 0x55667788 0x11223344

    result[6] = reinterpret<Mixed>(words.x).middle;       // expect result: 0x3456
    result[7] = uint(reinterpret<Mixed>(words.x).wide);   // expect result: 0
}
