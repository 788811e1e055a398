// A sun with cascaded shadows, lamps, and light from the sky.
module lighting;

import scene;
import materials;

[vk::constant_id(0)] const int SHADOW_RADIUS = 1;
[vk::constant_id(1)] const bool SKY_LIGHT = true;

interface ILight
{
    float3 arriving(float3 position, out float3 toLight);
}

public struct Sun : ILight
{
    public float3 direction;
    public float3 colour;
    public float4x4 cascades[CASCADES];
    public float4 reaches;

    float3 arriving(float3 position, out float3 toLight)
    {
        toLight = -direction;
        return colour;
    }
}

public struct Lamp : ILight
{
    public float3 position;
    public float range;
    public float3 colour;

    float3 arriving(float3 at, out float3 toLight)
    {
        let distance = length(position - at);
        toLight = (position - at) / distance;
        return colour * smoothstep(range, 0, distance) / (distance * distance);
    }
}

float3 lit<L : ILight>(L light, Surface surface, float3 position, float3 toEye)
{
    float3 toLight;
    let radiance = light.arriving(position, toLight);
    return radiance * surface.scatter(toEye, toLight);
}

public struct Lighting
{
    public Sun sun;
    public uint lampCount;
    public StructuredBuffer<Lamp> lamps;
    public Texture2DArray<float> shadows;
    public SamplerComparisonState nearer;
    public SamplerCube sky;

    public float sunlight(float3 position, float distance)
    {
        let cascade = min(uint(dot(float4(distance > sun.reaches), 1)), CASCADES - 1);
        let projected = mul(sun.cascades[cascade], float4(position, 1));
        float3 size;
        shadows.GetDimensions(size.x, size.y, size.z);
        float sum = 0;
        for (int y = -SHADOW_RADIUS; y <= SHADOW_RADIUS; y++)
        {
            for (int x = -SHADOW_RADIUS; x <= SHADOW_RADIUS; x++)
            {
                let uv = projected.xy * 0.5 + 0.5 + float2(x, y) / size.xy;
                sum += shadows.SampleCmpLevelZero(nearer, float3(uv, cascade), projected.z);
            }
        }
        return sum / ((2 * SHADOW_RADIUS + 1) * (2 * SHADOW_RADIUS + 1));
    }

    public float3 shade(Surface surface, float3 position, float3 eye, float sunlight)
    {
        let toEye = normalize(eye - position);
        var colour = surface.emission + sunlight * lit(sun, surface, position, toEye);
        for (uint lamp = 0; lamp < lampCount; lamp++)
            colour += lit(lamps[lamp], surface, position, toEye);
        if (SKY_LIGHT)
            colour += surface.specular * sky.SampleLevel(reflect(-toEye, surface.normal), surface.roughness * 8).rgb;
        return colour;
    }
}
