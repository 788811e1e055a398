struct Globals { const float* x; size_t xCount; float* y; size_t yCount; float a; };
extern "C" __constant__ Globals SLANG_globalParams;

extern "C" __global__ void __launch_bounds__(256) computeMain()
{
    const Globals& g = SLANG_globalParams;
    unsigned i = blockIdx.x * 256 + threadIdx.x;
    g.y[i] = g.a * __ldg(g.x + i) + g.y[i];
}
