// Prefix sum
//
// Running totals in eight steps, not 256. The totals of the odd numbers come
// out as the squares.

import playground;

static const uint COUNT = 256;

[playground::ZEROS(256)]
RWStructuredBuffer<uint> totals;

groupshared uint running[COUNT];

[shader("compute")]
[numthreads(COUNT, 1, 1)]
[playground::CALL(256, 1, 1)]
void scan(uint thread: SV_GroupThreadID)
{
    running[thread] = 2 * thread + 1;
    for (uint reach = 1; reach < COUNT; reach *= 2)
    {
        GroupMemoryBarrierWithGroupSync();
        uint earlier = thread >= reach ? running[thread - reach] : 0;
        GroupMemoryBarrierWithGroupSync();
        running[thread] += earlier;
    }
    totals[thread] = running[thread];
}
