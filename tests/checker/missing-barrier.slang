// Lockstep gives the intended result, and the race is reported all the same.
RWStructuredBuffer<uint> result;
groupshared uint tile[64];

[numthreads(64, 1, 1)]
void main(uint id: SV_GroupIndex)
{
    tile[id] = id;
    uint mirrored = tile[63 - id]; // fault: E90105 thread (63, 0, 0) of group (0, 0, 0) wrote
    GroupMemoryBarrierWithGroupSync();
    uint next = tile[(id + 1) % 64];
    tile[id] = next;        // fault: E90105 read
    result[id] = mirrored; // expect result: 63 62 61
}
