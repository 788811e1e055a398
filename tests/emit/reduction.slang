// A typical kernel comes out as a person would write it, with slangc's ABI.
// targets: cuda hlsl glsl
// snapshot: cuda
//TEST_INPUT: set points = ubuffer(data=[1.0 2.0 2.0  0.0 3.0 4.0  2.0 3.0 6.0  0.0 0.0 0.0], stride=12)
StructuredBuffer<float3> points;
//TEST_INPUT: set totals = out ubuffer(count=1, stride=4)
RWStructuredBuffer<float> totals;
groupshared float partial[4];

//TEST_INPUT: set scale = 2.0
[numthreads(4, 1, 1)]
void sumLengths(uint3 id: SV_DispatchThreadID, uint lane: SV_GroupIndex, uint3 group: SV_GroupID, uniform float scale)
{
    partial[lane] = length(points[id.x] * scale);
    for (uint stride = 2; stride > 0; stride >>= 1)
    {
        GroupMemoryBarrierWithGroupSync();
        if (lane < stride)
            partial[lane] += partial[lane + stride];
    }
    if (lane == 0)
        totals[group.x] = partial[0]; // expect totals: 30
}
