// Groups that do not fill a wave are packed together, and each keeps its own groupshared memory.
// flags: -compute-dispatch 2,2,2
RWStructuredBuffer<uint> result;
groupshared uint sum;

[numthreads(3, 2, 1)]
void main(uint3 id: SV_DispatchThreadID, uint3 group: SV_GroupID, uint index: SV_GroupIndex)
{
    if (index == 0)
        sum = 0;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(sum, id.x + 10 * id.y + 100 * id.z);
    GroupMemoryBarrierWithGroupSync();
    if (index == 5)
        result[group.x + 2 * group.y + 4 * group.z] = sum; // expect result: 36 54 156 174 636 654 756 774
}
