// The gradient of a loss with respect to the 32 parameters of a small network, for each of 1 Mi samples.
// flags: -compute-dispatch 8192,1,1
//TEST_INPUT: set parameters = ubuffer(stride=4, count=32)
//TEST_INPUT: set samples = ubuffer(stride=16, count=1048576)
//TEST_INPUT: set gradients = out ubuffer(stride=4, count=33554432)
StructuredBuffer<float> parameters;
StructuredBuffer<float4> samples;
RWStructuredBuffer<float> gradients;
static const int COUNT = 32;
static const uint SAMPLES = 1048576;

[Differentiable]
float loss(float weights[COUNT], no_diff float4 sample)
{
    float2 state = sample.xy;
    [MaxIters(4)]
    for (int layer = 0; layer < 4; layer++)
    {
        float2 change = 0;
        [ForceUnroll]
        for (int unit = 0; unit < COUNT; unit += 4)
        {
            float activation = tanh(weights[unit] * state.x - weights[unit + 1] * state.y);
            change += activation * float2(weights[unit + 2], weights[unit + 3]);
        }
        state += 0.1 * change;
    }
    float2 error = state - sample.zw;
    return dot(error, error);
}

[numthreads(128, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    float weights[COUNT];
    for (int i = 0; i < COUNT; i++)
        weights[i] = parameters[i];
    var pair = diffPair(weights);
    bwd_diff(loss)(pair, samples[id.x], 1.0);
    for (int i = 0; i < COUNT; i++)
        gradients[i * SAMPLES + id.x] = pair.d[i];
}
