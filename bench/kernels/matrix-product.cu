struct Globals { const float* a; size_t aCount; const float* b; size_t bCount; float* c; size_t cCount; };
extern "C" __constant__ Globals SLANG_globalParams;
constexpr unsigned SIDE = 2048;

extern "C" __global__ void __launch_bounds__(256) computeMain()
{
    const Globals& g = SLANG_globalParams;
    __shared__ float left[64][17], right[16][64];
    unsigned x = threadIdx.x, y = threadIdx.y;
    float sums[4][4] = {};
    for (unsigned base = 0; base < SIDE; base += 16)
    {
        for (unsigned i = 0; i < 4; i++)
        {
            left[y + 16 * i][x] = __ldg(g.a + (blockIdx.y * 64 + y + 16 * i) * SIDE + base + x);
            right[y][x + 16 * i] = __ldg(g.b + (base + y) * SIDE + blockIdx.x * 64 + x + 16 * i);
        }
        __syncthreads();
        for (unsigned k = 0; k < 16; k++)
            for (unsigned i = 0; i < 4; i++)
                for (unsigned j = 0; j < 4; j++)
                    sums[i][j] += left[y + 16 * i][k] * right[k][x + 16 * j];
        __syncthreads();
    }
    for (unsigned i = 0; i < 4; i++)
        for (unsigned j = 0; j < 4; j++)
            g.c[(blockIdx.y * 64 + y + 16 * i) * SIDE + blockIdx.x * 64 + x + 16 * j] = sums[i][j];
}
