// Ray-tracing stages become OptiX programs under the names that OptiX looks for.
// targets: cuda
// cuda has: #include <optix.h>
// cuda has: extern "C" __global__ void __raygen__launch()
// cuda has: extern "C" __global__ void __closesthit__shade()
// cuda has: extern "C" __global__ void __miss__sky()
// cuda has: extern "C" __global__ void __anyhit__cut()
// cuda has: extern "C" __global__ void __intersection__sphere()
// cuda has: extern "C" __device__ void __direct_callable__tint(Payload& payload)
// cuda has: ((Record*)optixGetSbtDataPointer())->albedo
// cuda has: optixGetWorldToObjectTransformMatrix
// cuda has: optixGetObjectRayOrigin()
struct Payload { float3 color; };
struct Hit { float2 uv; };

RaytracingAccelerationStructure scene;
RWStructuredBuffer<float3> image;

[shader("raygeneration")]
void launch()
{
    RayDesc ray = { float3(0, 0, 0), 0, float3(0, 0, 1), 100 };
    Payload payload = { float3(0) };
    TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, payload);
    image[DispatchRaysIndex().x] = payload.color;
}

[shader("closesthit")]
void shade(inout Payload payload, Hit hit, uniform float3 albedo)
{
    payload.color = albedo * hit.uv.x * RayTCurrent() + mul(ObjectToWorld3x4(), float4(ObjectRayOrigin(), 1));
}

[shader("miss")]
void sky(inout Payload payload) { payload.color = WorldRayDirection(); }

[shader("anyhit")]
void cut(inout Payload payload, Hit hit)
{
    if (hit.uv.y > 0.5) IgnoreHit();
    payload.color += 1;
}

[shader("intersection")]
void sphere() { ReportHit(1.0, 0, Hit(ObjectRayOrigin().xy)); }

[shader("callable")]
void tint(inout Payload payload) { payload.color *= 0.5; }
