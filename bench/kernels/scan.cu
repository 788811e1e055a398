struct Globals { const float* values; size_t valueCount; float* sums; size_t sumCount; };
extern "C" __constant__ Globals SLANG_globalParams;

extern "C" __global__ void __launch_bounds__(256) computeMain()
{
    const Globals& g = SLANG_globalParams;
    __shared__ float totals[8];
    unsigned i = blockIdx.x * 256 + threadIdx.x, lane = threadIdx.x % 32;
    float sum = __ldg(g.values + i);
    for (unsigned distance = 1; distance < 32; distance *= 2)
    {
        float below = __shfl_up_sync(~0u, sum, distance);
        if (lane >= distance)
            sum += below;
    }
    if (lane == 31)
        totals[threadIdx.x / 32] = sum;
    __syncthreads();
    for (unsigned wave = 0; wave < threadIdx.x / 32; wave++)
        sum += totals[wave];
    g.sums[i] = sum;
}
