// Vulkan lets a payload be any type, and Direct3D only a struct.
// targets: hlsl glsl
// hlsl has: colour.value =
RaytracingAccelerationStructure scene;
RWTexture2D<float4> picture;

[shader("raygeneration")]
void cast()
{
    float3 colour = 0;
    TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 0, 0, { 0, 0, float3(0, 0, 1), 100 }, colour);
    picture[DispatchRaysIndex().xy] = float4(colour, 1);
}

[shader("intersection")]
void meet()
{
    ReportHit(1, 0, ObjectRayOrigin().xy);
}

[shader("closesthit")]
void hit(inout float3 colour, float2 at)
{
    colour = float3(at, 0);
}

[shader("miss")]
void miss(out float3 colour)
{
    colour = WorldRayDirection();
}
