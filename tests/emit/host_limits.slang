// A host function cannot reach what exists only on the device.
// flags: -target cuda
[CudaHost]
uint place()
{
    return cudaThreadIdx().x; // error: E90001 in a host function
}
