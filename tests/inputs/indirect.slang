// The first kernel decides how many groups of the second run.
// targets: cuda
import playground;

[playground::ZEROS(4)]
RWStructuredBuffer<uint> counts;

[playground::ZEROS(1)]
RWStructuredBuffer<uint> threads;

[playground::SLIDER(3, 0, 8)]
uniform float width;

[shader("compute")]
[numthreads(1, 1, 1)]
[playground::CALL(1, 1, 1)]
[playground::CALL::ONCE]
void size()
{
    counts[1] = uint(width);
    counts[2] = 2;
    counts[3] = 1;
}

[shader("compute")]
[numthreads(5, 1, 1)]
[playground::CALL_INDIRECT("counts", 4)]
void count()
{
    InterlockedAdd(threads[0], 1); // expect threads: 30
}
