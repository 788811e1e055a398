// Curve fit
//
// `bwd_diff` finds how the error depends on the four numbers of a damped wave, and gradient descent moves them.
// The lower plot is the logarithm of the loss, frame by frame.

import playground;
import rendering;

static const int SAMPLES = 64;
static const int HISTORY = 256;

[playground::FRAME_ID]
uniform float frame;

/// The wave's numbers, and their velocities.
[playground::ZEROS(2)]
RWStructuredBuffer<float4> state;

[playground::ZEROS(256)]
RWStructuredBuffer<float> losses;

/// `shape` is the height, the decay, the frequency and the phase.
[Differentiable]
float wave(float4 shape, no_diff float t)
{
    return shape.x * exp(-shape.y * t) * cos(4.0 * shape.z * t + shape.w);
}

float2 measurement(int index)
{
    float t = (float(index) + 0.5) / float(SAMPLES);
    float noise = frac(float(index * index) * 0.618034) - 0.5;
    return float2(t, wave(float4(0.9, 2.0, 4.0, -0.6), t) + 0.08 * noise);
}

[Differentiable]
float loss(float4 shape, no_diff float2 measured)
{
    float error = wave(shape, measured.x) - measured.y;
    return error * error / float(SAMPLES);
}

[shader("compute")]
[numthreads(1, 1, 1)]
[playground::CALL(1, 1, 1)]
void descend()
{
    int step = int(frame) % HISTORY;
    float4 shape = step == 0 ? float4(0.3, 0.5, 3.2, 0.4) : state[0];
    float4 velocity = step == 0 ? float4(0.0) : state[1];
    float total = 0.0;
    velocity *= 0.85;
    for (int index = 0; index < SAMPLES; index++)
    {
        var pair = diffPair(shape);
        bwd_diff(loss)(pair, measurement(index), 1.0);
        velocity -= 0.4 * pair.d;
        total += loss(shape, measurement(index));
    }
    state[0] = shape + velocity;
    state[1] = velocity;
    losses[step] = total;
}

float3 ink(float3 under, float3 colour, float pixelsAway, float radius)
{
    return lerp(under, colour, saturate(radius + 0.5 - abs(pixelsAway)));
}

float4 shade(float2 pixel, float2 size)
{
    float3 colour = float3(0.98, 0.97, 0.95);
    float t = pixel.x / size.x, scale = 0.32 * size.y, height = (0.38 * size.y - pixel.y) / scale;

    float2 measured = measurement(int(t * float(SAMPLES)));
    colour = ink(colour, float3(0.35), length((float2(t, height) - measured) * float2(size.x, scale)), 2.5);

    // The slope of the wave keeps its line evenly thick.
    float4 shape = state[0];
    float here = wave(shape, t), slope = (wave(shape, t + 1.0 / size.x) - here) * scale;
    colour = ink(colour, float3(0.1, 0.4, 0.85), (height - here) * scale * rsqrt(1.0 + slope * slope), 1.2);

    int step = int(t * float(HISTORY));
    float top = size.y * (0.72 - 0.075 * (log10(losses[step] + 1e-6) + 0.7));
    if (step <= int(frame) % HISTORY && pixel.y > top)
        colour = lerp(colour, float3(0.9, 0.4, 0.2), 0.7);
    return float4(colour, 1.0);
}

[shader("compute")]
[numthreads(16, 16, 1)]
[playground::CALL::SIZE_OF("outputTexture")]
void draw(uint2 pixel: SV_DispatchThreadID)
{
    drawPixel(pixel, (int2 size) => shade(float2(pixel), float2(size)));
}
