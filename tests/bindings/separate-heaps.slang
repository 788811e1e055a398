// Without mutable descriptors each type has a binding of its own, and an acceleration structure's handle is its address.
// glsl has: layout(set = 1, binding = 2) uniform texture2D textureHeap[];
// glsl has: layout(set = 1, binding = 3, rgba32f) uniform image2D imageHeap[];
// glsl has: layout(set = 1, binding = 7, std430) readonly buffer
// glsl has: accelerationStructureEXT(
// hlsl has: // Needs shader model 6.6 or later.
export T getDescriptorFromHandle<T : IOpaqueDescriptor>(DescriptorHandle<T> handle)
{
    return defaultGetDescriptorFromHandle(handle, BindlessDescriptorOptions.None);
}

uniform Texture2D.Handle source;
uniform RWTexture2D<float4>.Handle target;
uniform StructuredBuffer<float4>.Handle tints;
uniform RaytracingAccelerationStructure.Handle scene;

[shader("compute")]
[numthreads(8, 8, 1)]
void tint(uint2 pixel : SV_DispatchThreadID)
{
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xFF, { float3(pixel, 0), 0, float3(0, 0, 1), 10 });
    query.Proceed();
    target[pixel] = source[pixel] * tints[query.CommittedStatus()];
}
