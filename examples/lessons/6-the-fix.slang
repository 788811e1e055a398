// Mending the race
//
// A second barrier splits the blur in two: everyone reads, and only then does anyone write. Every thread of the
// group must reach the same barrier, or a GPU may hang.
//
// Try it: run it, and the checker is quiet. Then put `if (thread < 32)` before the second barrier, and run again.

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
    GroupMemoryBarrierWithGroupSync();
    values[thread] = mean;

    blurred[thread] = values[thread];
}
