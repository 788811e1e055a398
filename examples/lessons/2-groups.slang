// Groups and bounds
//
// Threads come in whole groups. Asking for 100 threads in groups of 32 starts four groups, which is 128 threads, so
// the last 28 have no element of their own. On a GPU they would write over whatever lies next in memory.
//
// Try it: run it, and the checker names the first thread that goes too far. Add `if (index >= 100) return;`.

import playground;

[playground::ZEROS(100)]
RWStructuredBuffer<uint2> owners;

[shader("compute")]
[numthreads(32, 1, 1)]
[playground::CALL(100, 1, 1)]
void computeMain(uint index: SV_DispatchThreadID, uint group: SV_GroupID, uint thread: SV_GroupThreadID)
{
    owners[index] = uint2(group, thread);
}
