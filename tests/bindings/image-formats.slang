// SPIR-V leaves the format of a `float` image open, as slangc does, so that an 8-bit image can be bound.
// spirv-asm has: OpTypeImage %float 2D 0 0 0 2 Unknown
// spirv-asm has: OpTypeImage %float 2D 0 0 0 2 Rgba8
// spirv-asm has: OpTypeImage %uint 2D 0 0 0 2 R32ui
// glsl has: rgba32f) uniform image2D plain;
// hlsl has: RWTexture2D<unorm float4> bytes
// wgsl has: texture_storage_2d<rgba8unorm
RWTexture2D<float4> plain;
RWTexture2D<unorm float4> bytes;
RWTexture2D<uint> counts;

[shader("compute")]
[numthreads(8, 8, 1)]
void copy(uint2 pixel : SV_DispatchThreadID)
{
    bytes[pixel] = plain[pixel] * counts[pixel];
}
