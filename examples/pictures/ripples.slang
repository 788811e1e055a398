// Two slits
//
// Waves from two sources add up and cancel out. Move the sliders and watch the
// fringes spread.

import playground;
import rendering;

[playground::TIME]
uniform float time;

[playground::SLIDER(0.09, 0.03, 0.2)]
uniform float wavelength;

[playground::SLIDER(0.36, 0.0, 0.9)]
uniform float separation;

float wave(float2 p, float2 source)
{
    float radius = distance(p, source);
    return cos(6.283 * radius / wavelength - 4.0 * time) * rsqrt(1.0 + 5.0 * radius);
}

float4 shade(float2 pixel, float2 size)
{
    float2 p = (pixel - float2(0.1, 0.5) * size) / size.y;
    float2 slit = float2(0.0, 0.5 * separation);
    float height = wave(p, slit) + wave(p, -slit);
    float3 tint = height > 0.0 ? float3(1.0, 0.55, 0.2) : float3(0.15, 0.55, 1.0);
    return float4(float3(0.03, 0.03, 0.08) + abs(height) * tint, 1.0);
}

[shader("compute")]
[numthreads(16, 16, 1)]
[playground::CALL::SIZE_OF("outputTexture")]
void draw(uint2 pixel: SV_DispatchThreadID)
{
    drawPixel(pixel, (int2 size) => shade(float2(pixel), float2(size)));
}
