// Chrome refuses a wave operation in a branch unless its analysis of uniformity is off.
// wgsl has: diagnostic(off, subgroup_uniformity);
// wgsl lacks: derivative_uniformity
RWStructuredBuffer<uint> result;

[shader("compute")]
[numthreads(8, 1, 1)]
void count(uint id : SV_GroupIndex)
{
    if (id > 2)
        result[id] = WaveActiveSum(id) + QuadReadAcrossX(id);
}
