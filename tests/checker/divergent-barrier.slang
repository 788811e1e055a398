RWStructuredBuffer<uint> result;
groupshared uint tile[8];

[numthreads(8, 1, 1)]
void main(uint id: SV_GroupIndex)
{
    if (id >= 5)
        return;
    tile[id] = id;
    GroupMemoryBarrierWithGroupSync(); // fault: E90106 thread (5, 0, 0) of group (0, 0, 0) took another path
    result[id] = tile[4 - id];
}
