// A dynamic resource is declared once for each type that it is used as, and a hit object is built where it lives.
// targets: glsl
// glsl has: layout(set = 1, binding = 3) uniform texture2D
// glsl has: hitObjectRecordMissNV(candidates[1]
[vk::binding(3, 1)] __DynamicResource heap[];
RaytracingAccelerationStructure scene;

struct Light { float3 color; };

[shader("raygeneration")]
void main()
{
    RayDesc ray = { float3(0), 0.0, float3(0, 0, 1), 100.0 };
    Light light = { float3(0) };
    HitObject candidates[2];
    candidates[0] = HitObject.TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 0, 0, ray, light);
    candidates[1] = HitObject.MakeMiss(0, ray);
    ReorderThread(candidates[0]);

    RWStructuredBuffer<float4> results = heap[0];
    results[0] = heap[1].as<Texture2D>().Load(int3(0)) * float(candidates[1].IsMiss());
}
