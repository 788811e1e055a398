// Painting with Gaussians
//
// Forty soft ellipses, laid one over another, move, turn and change colour until they match the picture on the left.
// `bwd_diff` goes back through the loop that blends them.

import playground;
import rendering;

static const int SPLATS = 40;
static const int NUMBERS = 9;
static const int BATCH = 1024;
static const int SIDE = 96;
/// Gradients are summed as integers, since not every back end has `float` atomics.
static const float FIXED_POINT = 16384.0;

[playground::FRAME_ID]
uniform float frame;

[playground::RAND(360)]
RWStructuredBuffer<float> numbers;

[playground::ZEROS(360)]
RWStructuredBuffer<Atomic<int>> gradients;

/// Adam's running mean and mean square of each gradient.
[playground::ZEROS(360)]
RWStructuredBuffer<float2> moments;

[playground::ZEROS(9216)]
RWStructuredBuffer<float4> painted;

float3 target(float2 p)
{
    float2 q = p - 0.5;
    float petals = 0.3 + 0.11 * cos(5.0 * atan2(q.y, q.x) + 1.0);
    float3 flower = lerp(float3(1.0, 0.8, 0.1), float3(0.95, 0.3, 0.5), smoothstep(0.07, 0.1, length(q)));
    return lerp(flower, float3(0.05, 0.15, 0.1), smoothstep(-0.015, 0.015, length(q) - petals));
}

[BackwardDerivative(numberBackward)]
float number(int index) { return numbers[index]; }

void numberBackward(int index, float gradient) { gradients[index].add(int(round(gradient * FIXED_POINT))); }

/// The colour of one splat at `p`, and how much of it covers what is under it.
[Differentiable]
float4 splat(int first, no_diff float2 p)
{
    float2 offset = p - (0.15 + 0.7 * float2(number(first), number(first + 1)));
    float angle = 3.0 * number(first + 2);
    float2x2 turn = float2x2(cos(angle), sin(angle), -sin(angle), cos(angle));
    float2 local = mul(turn, offset) * 8.0 * exp(float2(number(first + 3), number(first + 4)));
    float opacity = 1.0 / (1.0 + exp(-4.0 * number(first + 5)));
    float3 colour = float3(number(first + 6), number(first + 7), number(first + 8));
    return float4(colour, opacity * exp(-dot(local, local)));
}

[Differentiable]
float3 paint(no_diff float2 p)
{
    float3 colour = float3(0.05, 0.15, 0.1);
    for (int i = 0; i < SPLATS; i++)
    {
        float4 over = splat(i * NUMBERS, p);
        colour += (over.rgb - colour) * over.a;
    }
    return colour;
}

[Differentiable]
float loss(no_diff float2 p)
{
    float3 error = paint(p) - target(p);
    return dot(error, error);
}

[shader("compute")]
[numthreads(64, 1, 1)]
[playground::CALL(1024, 1, 1)]
void train(uint index: SV_DispatchThreadID)
{
    // Multiples of two well-chosen numbers cover the square evenly.
    uint2 bits = (index + uint(frame) * BATCH) * uint2(3242174889u, 2447445414u);
    bwd_diff(loss)(float2(bits >> 8) / 16777216.0, 1.0);
}

[shader("compute")]
[numthreads(64, 1, 1)]
[playground::CALL(360, 1, 1)]
void update(uint index: SV_DispatchThreadID)
{
    if (index >= SPLATS * NUMBERS)
        return;
    float gradient = float(gradients[index].exchange(0)) / (FIXED_POINT * BATCH);
    float2 decay = float2(0.9, 0.99);
    moments[index] = lerp(float2(gradient, gradient * gradient), moments[index], decay);
    float2 mean = moments[index] / (1.0 - pow(decay, float2(frame + 1.0)));
    numbers[index] -= 0.02 * rsqrt(1.0 + frame / 50.0) * mean.x / (sqrt(mean.y) + 1e-6);
}

[shader("compute")]
[numthreads(8, 8, 1)]
[playground::CALL(96, 96, 1)]
void evaluate(uint2 cell: SV_DispatchThreadID)
{
    painted[cell.y * SIDE + cell.x] = float4(paint((float2(cell) + 0.5) / SIDE), 1.0);
}

float4 shade(float2 pixel, float2 size)
{
    float side = min(0.48 * size.x, size.y);
    bool isLeft = pixel.x < 0.5 * size.x;
    int2 cell = int2(floor(((pixel - size * float2(isLeft ? 0.25 : 0.75, 0.5)) / side + 0.5) * SIDE));
    if (any(cell < 0) || any(cell >= SIDE))
        return float4(0.08, 0.08, 0.1, 1.0);
    return isLeft ? float4(target((float2(cell) + 0.5) / SIDE), 1.0) : painted[cell.y * SIDE + cell.x];
}

[shader("compute")]
[numthreads(16, 16, 1)]
[playground::CALL::SIZE_OF("outputTexture")]
void draw(uint2 pixel: SV_DispatchThreadID)
{
    drawPixel(pixel, (int2 size) => shade(float2(pixel), float2(size)));
}
