// Each of 1 Mi threads hashes 64 numbers into an array of its own: integer work, and indices that differ between threads.
// flags: -compute-dispatch 4096,1,1
//TEST_INPUT: set totals = out ubuffer(stride=4, count=1048576)
RWStructuredBuffer<uint> totals;

[numthreads(256, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    uint state = id.x;
    uint bins[16];
    for (int i = 0; i < 16; i++)
        bins[i] = 0;
    for (int i = 0; i < 64; i++)
    {
        state = state * 747796405u + 2891336453u;
        uint word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
        bins[word % 13] += uint(float(word >> 8) * 0.001);
    }
    totals[id.x] = bins[id.x & 7];
}
