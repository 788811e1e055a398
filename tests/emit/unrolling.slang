// A short loop that reads a buffer is unrolled; a long one, or one that says `[loop]`, is left to NVRTC.
// snapshot: cuda
RWStructuredBuffer<int> values;

[numthreads(1, 1, 1)]
void main()
{
    for (int i = 0; i < 40; i++) values[i] += i;
    int sum = 0;
    for (int i = 1; i <= 3; i++) sum += values[i];
    [loop] for (int i = 4; i < 6; i++) sum += values[i];
    values[0] = sum; // expect values: 15 1 2
}
