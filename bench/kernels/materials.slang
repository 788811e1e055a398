// 4 Mi surface points, each lit by eight lights through a material that is chosen at run time.
// flags: -compute-dispatch 16384,1,1
//TEST_INPUT: set surfaces = ubuffer(stride=16, count=4194304)
//TEST_INPUT: set lights = ubuffer(stride=16, count=8)
//TEST_INPUT: set colors = out ubuffer(stride=16, count=4194304)
[anyValueSize(32)]
interface IMaterial
{
    float3 reflectance(float3 normal, float3 view, float3 light);
}

struct Matte : IMaterial
{
    float3 albedo;
    float3 reflectance(float3 normal, float3 view, float3 light) { return albedo * max(dot(normal, light), 0); }
}

struct Metal : IMaterial
{
    float3 tint;
    float roughness;

    float3 reflectance(float3 normal, float3 view, float3 light)
    {
        float3 middle = normalize(view + light);
        float cosine = max(dot(normal, middle), 0);
        float spread = cosine * cosine * (roughness * roughness - 1) + 1;
        float grazing = pow(1 - saturate(dot(view, middle)), 5);
        return lerp(tint, 1, grazing) * roughness * roughness / (3.14159 * spread * spread);
    }
}

struct Coated<Base : IMaterial> : IMaterial
{
    Base base;
    Metal coat;

    float3 reflectance(float3 normal, float3 view, float3 light)
    {
        return 0.8 * base.reflectance(normal, view, light) + 0.2 * coat.reflectance(normal, view, light);
    }
}

StructuredBuffer<float4> surfaces;
StructuredBuffer<float4> lights;
RWStructuredBuffer<float4> colors;

IMaterial materialAt(uint kind, float4 surface)
{
    Matte matte = { surface.zyx };
    Metal metal = { surface.xzy, 0.3 + 0.5 * surface.w };
    if (kind == 0)
        return matte;
    if (kind == 1)
        return metal;
    Coated<Matte> coated = { matte, metal };
    return coated;
}

[numthreads(256, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    float4 surface = surfaces[id.x];
    IMaterial material = materialAt(id.x / 24 % 3, surface);
    float3 normal = normalize(surface.xyz + 0.1);
    float3 color = 0;
    for (int i = 0; i < 8; i++)
        color += lights[i].w * material.reflectance(normal, float3(0, 0, 1), normalize(lights[i].xyz));
    colors[id.x] = float4(color, 1);
}
