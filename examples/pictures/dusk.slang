// Dusk
//
// Ranges of hills drift past a low sun. Each ridge is a few octaves of noise,
// and haze does the rest.

import playground;
import rendering;

[playground::TIME]
uniform float time;

[playground::SLIDER(0.2, 0.0, 0.45)]
uniform float sunHeight;

[playground::COLOR_PICK(1.0, 0.55, 0.32)]
uniform float3 glow;

float hash(int n)
{
    uint bits = uint(n) * 0x9E3779B1u;
    bits = (bits ^ (bits >> 15)) * 0x85EBCA6Bu;
    return float(bits >> 8) / 16777216.0;
}

float noise(float x)
{
    int cell = int(floor(x));
    return lerp(hash(cell), hash(cell + 1), smoothstep(0.0, 1.0, frac(x)));
}

float ridge(float x)
{
    float height = 0.0;
    float weight = 0.5;
    for (int octave = 0; octave < 4; octave++)
    {
        height += weight * noise(x);
        x = x * 2.3 + 17.0;
        weight *= 0.42;
    }
    return height;
}

float3 sky(float2 p)
{
    float3 color = lerp(glow, float3(0.13, 0.12, 0.35), smoothstep(-0.1, 0.62, p.y));
    float toSun = length(p - float2(0.22, sunHeight));
    color += glow * 0.55 * exp(-5.0 * toSun);
    return lerp(float3(1.0, 0.96, 0.82), color, smoothstep(0.06, 0.066, toSun));
}

float4 shade(float2 pixel, float2 size)
{
    float2 p = (pixel - 0.5 * size) / size.y * float2(1.0, -1.0);
    float3 color = sky(p);
    for (int layer = 0; layer < 5; layer++)
    {
        float near = float(layer) / 4.0;
        float x = p.x * (4.0 - 2.0 * near) + time * (0.03 + 0.3 * near * near) + 31.0 * float(layer);
        float depth = 0.02 - 0.5 * near + (0.2 + 0.1 * near) * ridge(x) - p.y;
        float3 hill = lerp(lerp(glow, float3(0.4, 0.2, 0.45), 0.45), float3(0.04, 0.04, 0.13), sqrt(near));
        hill = lerp(hill, glow, saturate(depth) * 0.9 * (1.0 - near));
        color = lerp(color, hill, saturate(depth * size.y));
    }
    return float4(color, 1.0);
}

[shader("compute")]
[numthreads(16, 16, 1)]
[playground::CALL::SIZE_OF("outputTexture")]
void draw(uint2 pixel: SV_DispatchThreadID)
{
    drawPixel(pixel, (int2 size) => shade(float2(pixel), float2(size)));
}
