// Shared memory
//
// The threads of one group can pass values through `groupshared` memory, which is small and fast. Here each thread
// leaves a value, waits at a barrier until all have, and then picks up someone else's.
//
// Try it: the kernel reverses its values. Make it rotate them by one place instead.

RWStructuredBuffer<uint> reversed;

groupshared uint mailbox[64];

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint thread: SV_GroupThreadID)
{
    mailbox[thread] = 10 * thread;
    GroupMemoryBarrierWithGroupSync();
    reversed[thread] = mailbox[63 - thread];
}
