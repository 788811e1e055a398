// Reflectance models put together from distributions and Fresnel terms, and made by materials with associated types.
static const float PI = 3.14159265;

interface IDistribution
{
    __init(float roughness);
    float density(float cosine);
    float masking(float cosine);
}

struct Trowbridge : IDistribution
{
    float alpha2;

    __init(float roughness) { alpha2 = pow(roughness, 4); }

    float density(float cosine) { return alpha2 / (PI * pow(cosine * cosine * (alpha2 - 1) + 1, 2)); }

    float masking(float cosine) { return 2 * cosine / (cosine + sqrt(lerp(cosine * cosine, 1, alpha2))); }
}

struct Phong : IDistribution
{
    float exponent;

    __init(float roughness) { exponent = 2 / pow(roughness, 4) - 2; }

    float density(float cosine) { return (exponent + 2) / (2 * PI) * pow(cosine, exponent); }

    float masking(float cosine) { return min(1, 2 * cosine); }
}

interface IReflectance
{
    float3 evaluate(float3 view, float3 light);
}

struct Lambert : IReflectance
{
    float3 albedo;

    float3 evaluate(float3 view, float3 light) { return albedo / PI; }
}

struct Specular<D : IDistribution> : IReflectance
{
    D facets;
    float3 headOn;

    float3 evaluate(float3 view, float3 light)
    {
        float3 middle = normalize(view + light);
        float3 fresnel = lerp(headOn, 1, pow(1 - saturate(dot(view, middle)), 5));
        return fresnel * facets.density(middle.z) * facets.masking(view.z) * facets.masking(light.z) / (4 * view.z * light.z);
    }
}

struct Layered<Top : IReflectance, Bottom : IReflectance> : IReflectance
{
    Top top;
    Bottom bottom;

    float3 evaluate(float3 view, float3 light) { return top.evaluate(view, light) + 0.9 * bottom.evaluate(view, light); }
}

interface IMaterial
{
    associatedtype Reflectance : IReflectance;
    Reflectance at(float2 uv);
}

struct Brushed<D : IDistribution> : IMaterial
{
    typealias Reflectance = Specular<D>;
    float3 color;

    Reflectance at(float2 uv) { return { D(0.6 + 0.1 * sin(20 * uv.x)), color }; }
}

struct Plastic : IMaterial
{
    typealias Reflectance = Layered<Specular<Trowbridge>, Lambert>;
    float roughness;

    Reflectance at(float2 uv) { return { { Trowbridge(roughness), float3(0.04) }, { float3(uv, 0.5) } }; }
}

// The share of light from `view` that is reflected at all.
float3 albedo<R : IReflectance>(R reflectance, float3 view)
{
    const int SAMPLES = 32;
    float3 sum = 0;
    for (int i = 0; i < SAMPLES; i++)
    {
        float radius = sqrt((i + 0.5) / SAMPLES), angle = 2.399963 * i;
        sum += reflectance.evaluate(view, float3(radius * cos(angle), radius * sin(angle), sqrt(1 - radius * radius)));
    }
    return sum * PI / SAMPLES;
}

IMaterial choose(uint kind)
{
    switch (kind)
    {
    case 0:
        return Brushed<Trowbridge>(float3(0.9, 0.6, 0.3));
    case 1:
        return Brushed<Phong>(float3(0.9));
    default:
        return Plastic(0.5);
    }
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    let material = choose(id % 3);
    let reflectance = material.at(float2(0.1 * id, 0.6));
    result[id] = dot(albedo(reflectance, normalize(float3(0.2 * id, 0.1, 1))), float3(1, 2, 3));
    // expect result: 2.47215 4.61568 2.82714 2.50888 4.39994 3.11713 2.53126 4.41868
}
