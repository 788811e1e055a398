// snapshot: hlsl glsl
struct Payload
{
    float3 color;
}

RaytracingAccelerationStructure scene;
RWTexture2D<float4> image;

[shader("raygeneration")]
void generate()
{
    uint2 pixel = DispatchRaysIndex().xy;
    RayDesc ray = { float3(pixel, 0), 0, float3(0, 0, 1), 100 };
    Payload payload;
    TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, payload);
    image[pixel] = float4(payload.color, 1);
}

[shader("closesthit")]
void shade(inout Payload payload, BuiltInTriangleIntersectionAttributes hit)
{
    RayQuery<RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH> shadow;
    RayDesc ray = { WorldRayOrigin() + WorldRayDirection() * RayTCurrent(), 0.01, float3(0, 1, 0), 100 };
    shadow.TraceRayInline(scene, RAY_FLAG_NONE, 0xFF, ray);
    shadow.Proceed();
    payload.color = shadow.CommittedStatus() == COMMITTED_NOTHING ? float3(hit.barycentrics, 0) : 0;
}

[shader("miss")]
void sky(inout Payload payload)
{
    payload.color = float3(0.4, 0.6, 1);
}
