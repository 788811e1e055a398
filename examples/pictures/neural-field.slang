// Neural field
//
// A small network learns the picture on the left from random samples of it. Its weights are in a buffer, so `weight`
// has a custom derivative that adds to a second buffer.

import playground;
import rendering;

static const int WIDTH = 16;
static const int LAYER = (WIDTH + 1) * WIDTH;
static const int BATCH = 512;
static const int SIDE = 64;
/// Gradients are summed as integers, since not every back end has `float` atomics.
static const float FIXED_POINT = 65536.0;

[playground::FRAME_ID]
uniform float frame;

[playground::RAND(816)]
RWStructuredBuffer<float> weights;

[playground::ZEROS(816)]
RWStructuredBuffer<Atomic<int>> gradients;

/// Adam's running mean and mean square of each gradient.
[playground::ZEROS(816)]
RWStructuredBuffer<float2> moments;

[playground::ZEROS(4096)]
RWStructuredBuffer<float4> learned;

float3 target(float2 p)
{
    float3 sky = lerp(float3(0.15, 0.25, 0.6), float3(1.0, 0.6, 0.35), p.y);
    float3 sun = lerp(float3(1.0, 0.95, 0.6), sky, smoothstep(0.13, 0.17, distance(p, float2(0.62, 0.42))));
    return lerp(sun, float3(0.1, 0.2, 0.2), smoothstep(-0.02, 0.02, p.y - 0.72 - 0.08 * sin(7.0 * p.x)));
}

[BackwardDerivative(weightBackward)]
float weight(int index) { return weights[index] - 0.5; }

void weightBackward(int index, float gradient) { gradients[index].add(int(round(gradient * FIXED_POINT))); }

[Differentiable]
float neuron(int first, float inputs[WIDTH])
{
    float sum = weight(first + WIDTH);
    for (int i = 0; i < WIDTH; i++)
        sum += weight(first + i) * inputs[i];
    return sum;
}

[Differentiable]
float[WIDTH] layer(int first, float inputs[WIDTH])
{
    float outputs[WIDTH];
    for (int i = 0; i < WIDTH; i++)
        outputs[i] = max(neuron(first + i * (WIDTH + 1), inputs), 0.0);
    return outputs;
}

[Differentiable]
float3 field(no_diff float2 p)
{
    // Waves in many directions let so small a network make sharp edges.
    float waves[WIDTH];
    for (int i = 0; i < WIDTH; i++)
        waves[i] = sin(dot(p, float2(cos(2.4 * i), sin(2.4 * i))) * (2.0 + 0.7 * i) + i);
    let hidden = layer(LAYER, layer(0, waves));
    float3 colour;
    for (int i = 0; i < 3; i++)
        colour[i] = 0.5 + 0.25 * neuron(2 * LAYER + i * (WIDTH + 1), hidden);
    return colour;
}

[Differentiable]
float loss(no_diff float2 p)
{
    float3 error = field(p) - target(p);
    return dot(error, error);
}

[shader("compute")]
[numthreads(64, 1, 1)]
[playground::CALL(512, 1, 1)]
void train(uint index: SV_DispatchThreadID)
{
    // Multiples of two well-chosen numbers cover the square evenly.
    uint2 bits = (index + uint(frame) * BATCH) * uint2(3242174889u, 2447445414u);
    bwd_diff(loss)(float2(bits >> 8) / 16777216.0, 1.0);
}

[shader("compute")]
[numthreads(64, 1, 1)]
[playground::CALL(816, 1, 1)]
void update(uint index: SV_DispatchThreadID)
{
    if (index >= 3 * LAYER)
        return;
    float gradient = float(gradients[index].exchange(0)) / (FIXED_POINT * BATCH);
    float2 decay = float2(0.9, 0.99);
    moments[index] = lerp(float2(gradient, gradient * gradient), moments[index], decay);
    float2 mean = moments[index] / (1.0 - pow(decay, float2(frame + 1.0)));
    weights[index] -= 0.02 * mean.x / (sqrt(mean.y) + 1e-6);
}

[shader("compute")]
[numthreads(8, 8, 1)]
[playground::CALL(64, 64, 1)]
void evaluate(uint2 cell: SV_DispatchThreadID)
{
    learned[cell.y * SIDE + cell.x] = float4(field((float2(cell) + 0.5) / SIDE), 1.0);
}

float4 shade(float2 pixel, float2 size)
{
    float side = min(0.48 * size.x, size.y);
    bool isLeft = pixel.x < 0.5 * size.x;
    int2 cell = int2(floor(((pixel - size * float2(isLeft ? 0.25 : 0.75, 0.5)) / side + 0.5) * SIDE));
    if (any(cell < 0) || any(cell >= SIDE))
        return float4(0.08, 0.08, 0.1, 1.0);
    return isLeft ? float4(target((float2(cell) + 0.5) / SIDE), 1.0) : learned[cell.y * SIDE + cell.x];
}

[shader("compute")]
[numthreads(16, 16, 1)]
[playground::CALL::SIZE_OF("outputTexture")]
void draw(uint2 pixel: SV_DispatchThreadID)
{
    drawPixel(pixel, (int2 size) => shade(float2(pixel), float2(size)));
}
