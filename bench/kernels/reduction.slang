// The sum of each run of 1,024 floats: a wave reduction, then one over the waves.
// flags: -compute-dispatch 49152,1,1
//TEST_INPUT: set values = ubuffer(stride=16, count=12582912)
//TEST_INPUT: set sums = out ubuffer(stride=4, count=49152)
StructuredBuffer<float4> values;
RWStructuredBuffer<float> sums;
groupshared float partial[8];

[numthreads(256, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID, uint3 group: SV_GroupID, uint index: SV_GroupIndex)
{
    float4 v = values[id.x];
    float sum = WaveActiveSum(v.x + v.y + v.z + v.w);
    if (index % 32 == 0)
        partial[index / 32] = sum;
    GroupMemoryBarrierWithGroupSync();
    if (index == 0)
    {
        float total = 0;
        for (int wave = 0; wave < 8; wave++)
            total += partial[wave];
        sums[group.x] = total;
    }
}
