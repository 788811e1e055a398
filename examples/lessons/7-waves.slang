// Waves
//
// Hardware runs threads in waves, 32 wide on NVIDIA GPUs and on the CPU back end. The lanes of a wave can trade
// values with no shared memory and no barrier. Only the lanes that take a branch take part in what is inside it.
//
// Try it: run it, and read how each column restarts at thread 32. Then swap `WaveActiveSum` for `WaveActiveMax`.

struct Lane
{
    uint index;
    uint waveTotal;
    uint oddLanesBefore;
}

RWStructuredBuffer<Lane> lanes;

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint thread: SV_GroupThreadID)
{
    Lane lane = { WaveGetLaneIndex(), WaveActiveSum(thread), 0 };
    if (thread % 2 == 1)
        lane.oddLanesBefore = WavePrefixSum(1u);
    lanes[thread] = lane;
}
