// None of this is a fault: barriers under a condition that a whole group shares, atomics, neighbouring halves of one
// word, and one value stored by every thread.
// flags: -compute-dispatch 3,1,1
// targets: cuda
//TEST_INPUT: set sums = out ubuffer(stride=4, count=5)
//TEST_INPUT: set shorts = ubuffer(stride=2, count=48)
RWStructuredBuffer<uint> sums;
RWStructuredBuffer<uint16_t> shorts;
groupshared uint tile[16];

[numthreads(16, 1, 1)]
void main(uint id: SV_DispatchThreadID, uint index: SV_GroupIndex, uint3 group: SV_GroupID)
{
    shorts[id] = uint16_t(id + 1);
    tile[index] = shorts[id];
    if (group.x != 1)
    {
        for (uint width = 8; width > 0; width /= 2)
        {
            GroupMemoryBarrierWithGroupSync();
            if (index < width)
                tile[index] += tile[index + width];
        }
    }
    if (index == 0)
        sums[group.x] = tile[0]; // expect sums: 136 17 648
    InterlockedAdd(sums[3], 1);  // expect sums: 48
    sums[4] = 7;                 // expect sums: 7
}
