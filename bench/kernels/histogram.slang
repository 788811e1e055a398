// 256 bins, counted in groupshared memory and then added to the total.
// flags: -compute-dispatch 3072,1,1
//TEST_INPUT: set values = ubuffer(stride=4, count=50331648)
//TEST_INPUT: set bins = out ubuffer(stride=4, count=256)
StructuredBuffer<float> values;
RWStructuredBuffer<uint> bins;
groupshared uint counts[256];

[numthreads(256, 1, 1)]
void computeMain(uint3 group: SV_GroupID, uint index: SV_GroupIndex)
{
    counts[index] = 0;
    GroupMemoryBarrierWithGroupSync();
    for (uint step = 0; step < 64; step++)
        InterlockedAdd(counts[min(uint(values[(group.x * 64 + step) * 256 + index] * 256), 255)], 1);
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(bins[index], counts[index]);
}
