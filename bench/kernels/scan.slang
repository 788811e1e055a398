// The inclusive prefix sums of each run of 256 floats.
// flags: -compute-dispatch 131072,1,1
//TEST_INPUT: set values = ubuffer(stride=4, count=33554432)
//TEST_INPUT: set sums = out ubuffer(stride=4, count=33554432)
StructuredBuffer<float> values;
RWStructuredBuffer<float> sums;
groupshared float totals[8];

[numthreads(256, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID, uint index: SV_GroupIndex)
{
    float value = values[id.x];
    float sum = WavePrefixSum(value) + value;
    if (index % 32 == 31)
        totals[index / 32] = sum;
    GroupMemoryBarrierWithGroupSync();
    for (uint wave = 0; wave < index / 32; wave++)
        sum += totals[wave];
    sums[id.x] = sum;
}
