struct Globals { const float* values; size_t valueCount; unsigned* bins; size_t binCount; };
extern "C" __constant__ Globals SLANG_globalParams;

extern "C" __global__ void __launch_bounds__(256) computeMain()
{
    const Globals& g = SLANG_globalParams;
    __shared__ unsigned counts[256];
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (unsigned step = 0; step < 64; step++)
        atomicAdd(&counts[min(unsigned(__ldg(g.values + (blockIdx.x * 64 + step) * 256 + threadIdx.x) * 256), 255u)], 1);
    __syncthreads();
    atomicAdd(g.bins + threadIdx.x, counts[threadIdx.x]);
}
