// A thread for each pixel
//
// Thread ids can have two dimensions, which suits pictures. Each thread works out one colour, knowing nothing of its
// neighbours. A uniform such as `time` is the same for them all.
//
// Try it: run it, and change the colours while it plays. Then open Trace and click a pixel to see its values.

import playground;
import rendering;

[playground::TIME]
uniform float time;

float4 shade(float2 pixel, float2 size)
{
    float2 p = (pixel - 0.5 * size) / size.y;
    float radius = 0.3 + 0.05 * sin(6.0 * atan2(p.y, p.x) + time);
    float inside = 1.0 - smoothstep(radius - 0.01, radius, length(p));
    float3 background = float3(pixel / size, 0.6);
    return float4(lerp(background, float3(1.0, 0.9, 0.5), inside), 1.0);
}

[shader("compute")]
[numthreads(16, 16, 1)]
[playground::CALL::SIZE_OF("outputTexture")]
void draw(uint2 pixel: SV_DispatchThreadID)
{
    drawPixel(pixel, (int2 size) => shade(float2(pixel), float2(size)));
}
