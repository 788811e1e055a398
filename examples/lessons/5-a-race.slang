// A race
//
// This kernel blurs its values in place. But threads do not keep in step: a neighbour may or may not have written
// its new value by the time that this thread reads it. On a GPU the result could change from run to run.
//
// Try it: run it on the CPU. The checker names the two threads that collide, and their lines. Can you mend it?

RWStructuredBuffer<float> blurred;

groupshared float values[64];

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint thread: SV_GroupThreadID)
{
    values[thread] = thread % 8 == 0 ? 3.0 : 0.0;
    GroupMemoryBarrierWithGroupSync();

    float left = values[(thread + 63) % 64];
    float right = values[(thread + 1) % 64];
    float mean = (left + values[thread] + right) / 3.0;
    values[thread] = mean;

    blurred[thread] = values[thread];
}
