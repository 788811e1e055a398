// Strange attractor
//
// Thousands of points hop by one formula and count their visits with atomics.
// The picture sharpens every frame.

import playground;
import rendering;

static const int SIDE = 320;
static const int HOPS = 48;

[playground::RAND(8192)]
RWStructuredBuffer<float> points;

[playground::ZEROS(102400)]
RWStructuredBuffer<Atomic<uint>> visits;

[playground::FRAME_ID]
uniform float frame;

[shader("compute")]
[numthreads(256, 1, 1)]
[playground::CALL(4096, 1, 1)]
void hop(uint index: SV_DispatchThreadID)
{
    float2 p = float2(points[2 * index], points[2 * index + 1]);
    for (int i = 0; i < HOPS; i++)
    {
        // Clifford Pickover's map.
        p = float2(sin(-1.4 * p.y) + cos(-1.4 * p.x), sin(1.6 * p.x) + 0.7 * cos(1.6 * p.y));
        int2 cell = int2((p / 4.2 + 0.5) * float(SIDE));
        if (frame > 0.0 || i >= 8)
            visits[cell.y * SIDE + cell.x].add(1);
    }
    points[2 * index] = p.x;
    points[2 * index + 1] = p.y;
}

float4 shade(float2 pixel, float2 size)
{
    int2 cell = int2(floor(((pixel - 0.5 * size) / size.y * 0.85 + 0.5) * float(SIDE)));
    float density = 0.0;
    if (all(cell >= 0) && all(cell < SIDE))
        density = float(visits[cell.y * SIDE + cell.x].load()) / (frame + 1.0);
    return float4(1.0 - 0.96 * exp(-density * float3(0.05, 0.12, 0.3)), 1.0);
}

[shader("compute")]
[numthreads(16, 16, 1)]
[playground::CALL::SIZE_OF("outputTexture")]
void draw(uint2 pixel: SV_DispatchThreadID)
{
    drawPixel(pixel, (int2 size) => shade(float2(pixel), float2(size)));
}
