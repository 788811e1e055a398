// Loads, stores and atomics of several widths on raw bytes.
// targets: cuda hlsl glsl wgsl
//TEST_INPUT: set bytes = out ubuffer(data=[1.5 7 0 0 0 0], stride=4)
RWByteAddressBuffer bytes;

struct Record
{
    float weight;
    int count;
}

[numthreads(1, 1, 1)]
void main()
{
    Record record = bytes.Load<Record>(0); // expect bytes: 0x3FC00000 7
    bytes.Store(8, uint(record.weight * 2) + record.count); // expect bytes: 10
    uint before;
    bytes.InterlockedAdd(12, 5, before); // expect bytes: 5
    bytes.InterlockedCompareExchange(16, 0, 9, before); // expect bytes: 9
    uint size;
    bytes.GetDimensions(size);
    bytes.Store(20, size + before); // expect bytes: 24
}
