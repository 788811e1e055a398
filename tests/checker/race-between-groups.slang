// A barrier orders the threads of one group, and nothing orders two groups.
// flags: -compute-dispatch 2,1,1
RWStructuredBuffer<uint> total;

[numthreads(8, 1, 1)]
void main(uint3 group: SV_GroupID, uint index: SV_GroupIndex)
{
    AllMemoryBarrierWithGroupSync();
    if (index == 0)
        total[0] += group.x + 1; // fault: E90105 groups run in any order
}
