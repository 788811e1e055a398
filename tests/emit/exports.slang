// Functions that no entry point calls are output under their own names, as slangc declares them.
// targets: cuda
// cuda has: __device__ float blend(float x, float3* color) {
// cuda has: __global__ void scale(TensorView_float values, float factor) {
// cuda has: __host__ int blocks(int count) {
// cuda has: __host__ __device__ uint3 roundedUp(uint3 size, uint step) {
// cuda has: scale<<<
// cuda has: #ifndef __CUDACC_RTC__
[CudaDeviceExport]
float blend(float x, inout float3 color)
{
    color.y = x;
    return color.x;
}

[CudaKernel]
void scale(TensorView<float> values, float factor)
{
    uint3 at = cudaBlockIdx() * cudaBlockDim() + cudaThreadIdx();
    if (at.x >= values.size(0)) return;
    values[at.x, at.y] *= factor;
    float before;
    values.InterlockedAdd(uint2(0, 0), values.load(at.xy), before);
}

[CudaHost]
int blocks(int count) { return (count + 255) / 256; }

uint3 roundedUp(uint3 size, uint step) { return (size + step - 1) / step; }

[CudaHost]
void halve(TensorView<float> values)
{
    let grid = roundedUp(uint3(values.size(0), values.size(1), 1), 16);
    __dispatch_kernel(scale, uint3(16, 16, 1), grid)(values, rsqrt(float(blocks(1024))));
}
