struct Globals { const float* source; size_t sourceCount; float* target; size_t targetCount; };
extern "C" __constant__ Globals SLANG_globalParams;
constexpr unsigned SIDE = 6144;

extern "C" __global__ void __launch_bounds__(256) computeMain()
{
    const Globals& g = SLANG_globalParams;
    __shared__ float tile[32][33];
    unsigned x = threadIdx.x, y = threadIdx.y;
    for (unsigned row = 0; row < 32; row += 8)
        tile[y + row][x] = __ldg(g.source + (blockIdx.y * 32 + y + row) * SIDE + blockIdx.x * 32 + x);
    __syncthreads();
    for (unsigned row = 0; row < 32; row += 8)
        g.target[(blockIdx.x * 32 + y + row) * SIDE + blockIdx.y * 32 + x] = tile[x][y + row];
}
