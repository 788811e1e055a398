// Stained glass
//
// Voronoi cells, leaded where the two nearest seeds are equally far. Drag on
// the picture to move the light.

import playground;
import rendering;

[playground::TIME]
uniform float time;

[playground::MOUSE_POSITION]
uniform float4 mouse;

[playground::SLIDER(6.0, 2.0, 16.0)]
uniform float panes;

float2 hash(int2 cell)
{
    uint2 bits = uint2(cell) * uint2(0x9E3779B1u, 0x85EBCA6Bu);
    bits = (bits.x ^ bits.y ^ 0x27D4EB2Fu) * uint2(0xC2B2AE35u, 0x165667B1u);
    return float2(bits >> 8) / 16777216.0;
}

float4 shade(float2 pixel, float2 size)
{
    float2 p = pixel / size.y * panes;
    float nearest = 9.0;
    float second = 9.0;
    float2 pane = 0.0;
    for (int y = -1; y <= 1; y++)
    {
        for (int x = -1; x <= 1; x++)
        {
            int2 cell = int2(floor(p)) + int2(x, y);
            float2 seed = hash(cell);
            float away = distance(p, float2(cell) + 0.5 + 0.35 * sin(0.4 * time + 6.283 * seed));
            second = min(second, max(nearest, away));
            if (away < nearest)
            {
                nearest = away;
                pane = seed;
            }
        }
    }

    float2 light = any(mouse.xy != 0.0) ? mouse.xy : size * float2(0.4, 0.35);
    float brightness = 0.35 + 1.1 * exp(-2.2 * distance(pixel, light) / size.y);
    float3 glass = 0.52 + 0.48 * cos(4.5 * pane.x + float3(0.0, 1.1, 2.6));
    float3 color = glass * brightness * (1.15 - 0.6 * nearest) + 0.12 * brightness * pane.y;
    return float4(lerp(float3(0.03, 0.03, 0.05), color, smoothstep(0.03, 0.08, second - nearest)), 1.0);
}

[shader("compute")]
[numthreads(16, 16, 1)]
[playground::CALL::SIZE_OF("outputTexture")]
void draw(uint2 pixel: SV_DispatchThreadID)
{
    drawPixel(pixel, (int2 size) => shade(float2(pixel), float2(size)));
}
