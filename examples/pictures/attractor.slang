// Strange attractor
//
// Thousands of points hop by one formula and count their visits with atomics.
// The picture sharpens every frame. Chaos would magnify the last bit of a
// float, so the points are integers, and every back end draws the same.

import playground;
import rendering;

static const int SIDE = 320;
static const int HOPS = 52;
/// Numbers are kept in these parts of one.
static const int ONE = 1 << 14;

[playground::ZEROS(4096)]
RWStructuredBuffer<int2> points;

[playground::ZEROS(102400)]
RWStructuredBuffer<Atomic<uint>> visits;

[playground::FRAME_ID]
uniform float frame;

/// Two parabolas make a sine, near enough.
int sine(int angle, int phase = 0)
{
    int t = (((angle * 5215 >> 14) + phase + ONE) & (2 * ONE - 1)) - ONE;
    int y = t * (ONE - abs(t)) >> 12;
    return y + ((y * abs(y) >> 14) - y) * 9 / 40;
}

int cosine(int angle) { return sine(angle, ONE / 2); }

[shader("compute")]
[numthreads(256, 1, 1)]
[playground::CALL(4096, 1, 1)]
void hop(int index: SV_DispatchThreadID)
{
    // A nudge sets the points apart, and keeps them out of each other's tracks.
    int2 p = points[index] + int2(index % 64, index / 64) * (frame > 0.0 ? 1 : 256);
    for (int i = 0; i < HOPS; i++)
    {
        // Clifford Pickover's map.
        p = int2(sine(p.y * -7 / 5) + cosine(p.x * -7 / 5), sine(p.x * 8 / 5) + cosine(p.y * 8 / 5) * 7 / 10);
        int2 cell = (10 * p + 21 * ONE) * SIDE / (42 * ONE);
        if (i >= 8)
            visits[cell.y * SIDE + cell.x].add(1);
    }
    points[index] = p;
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
