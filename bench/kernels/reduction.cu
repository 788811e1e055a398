struct Globals { const float4* values; size_t valueCount; float* sums; size_t sumCount; };
extern "C" __constant__ Globals SLANG_globalParams;

extern "C" __global__ void __launch_bounds__(256) computeMain()
{
    const Globals& g = SLANG_globalParams;
    __shared__ float partial[8];
    float4 v = __ldg(g.values + blockIdx.x * 256 + threadIdx.x);
    float sum = v.x + v.y + v.z + v.w;
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0)
        partial[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x == 0)
    {
        float total = 0;
        for (int wave = 0; wave < 8; wave++)
            total += partial[wave];
        g.sums[blockIdx.x] = total;
    }
}
