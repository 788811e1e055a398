// Histogram
//
// Counts in shared memory first, so that few atomics reach the buffer. Plot the
// bins to see a bell curve.

import playground;

static const uint BINS = 64;

[playground::ZEROS(64)]
RWStructuredBuffer<Atomic<uint>> bins;

[playground::RAND(65536)]
StructuredBuffer<float> random;

groupshared Atomic<uint> groupBins[BINS];

[shader("compute")]
[numthreads(256, 1, 1)]
[playground::CALL(16384, 1, 1)]
void count(uint index: SV_DispatchThreadID, uint thread: SV_GroupThreadID)
{
    if (thread < BINS)
        groupBins[thread].store(0);
    GroupMemoryBarrierWithGroupSync();

    float mean = 0.0;
    for (uint i = 0; i < 4; i++)
        mean += 0.25 * random[4 * index + i];
    groupBins[min(uint(mean * float(BINS)), BINS - 1)].add(1);
    GroupMemoryBarrierWithGroupSync();

    if (thread < BINS)
        bins[thread].add(groupBins[thread].load());
}
