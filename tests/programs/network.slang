// Inference in a small network whose layer sizes are checked by the types.
import support.random;

interface IActivation
{
    static T apply<T : __BuiltinFloatingPointType>(T x);
}

struct Relu : IActivation
{
    static T apply<T : __BuiltinFloatingPointType>(T x) { return max(x, T(0.125) * x); }
}

struct Sigmoid : IActivation
{
    static T apply<T : __BuiltinFloatingPointType>(T x) { return T(1) / (T(1) + exp(-x)); }
}

interface ILayer<let IN : int, let OUT : int>
{
    float[OUT] forward(float input[IN]);
    [mutating] void initialize<R : IRandom>(inout R random);
}

// Weights are quantised to bytes.
struct Linear<let IN : int, let OUT : int, A : IActivation> : ILayer<IN, OUT>
{
    int8_t weights[OUT][IN];
    float biases[OUT];

    float[OUT] forward(float input[IN])
    {
        float output[OUT] = biases;
        for (int row = 0; row < OUT; row++)
        {
            for (int column = 0; column < IN; column++)
                output[row] += weights[row][column] * input[column] / 128;
            output[row] = A.apply(output[row]);
        }
        return output;
    }

    [mutating] void initialize<R : IRandom>(inout R random)
    {
        for (int row = 0; row < OUT; row++)
        {
            biases[row] = random.uniformFloat() - 0.5;
            for (int column = 0; column < IN; column++)
                weights[row][column] = int8_t(random.next() >> 24);
        }
    }
}

struct Residual<let N : int, L : ILayer<N, N>> : ILayer<N, N>
{
    L inner;

    float[N] forward(float input[N])
    {
        var output = inner.forward(input);
        for (int i = 0; i < N; i++)
            output[i] += input[i];
        return output;
    }

    [mutating] void initialize<R : IRandom>(inout R random) { inner.initialize(random); }
}

struct Sequence<let IN : int, let HIDDEN : int, let OUT : int, A : ILayer<IN, HIDDEN>, B : ILayer<HIDDEN, OUT>>
    : ILayer<IN, OUT>
{
    A first;
    B second;

    float[OUT] forward(float input[IN]) { return second.forward(first.forward(input)); }

    [mutating] void initialize<R : IRandom>(inout R random)
    {
        first.initialize(random);
        second.initialize(random);
    }
}

float[2 * OCTAVES] encode<let OCTAVES : int>(float x)
{
    float features[2 * OCTAVES];
    for (int i = 0; i < OCTAVES; i++)
        sincos(x * (1 << i), features[2 * i], features[2 * i + 1]);
    return features;
}

float logSumExp<let N : int>(float values[N])
{
    float sum = 0;
    for (int i = 0; i < N; i++)
        sum += exp(4 * values[i]);
    return log(sum);
}

typealias Head = Sequence<8, 8, 3, Residual<8, Linear<8, 8, Relu>>, Linear<8, 3, Sigmoid>>;

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    var random = Lehmer(5);
    Sequence<6, 8, 3, Linear<6, 8, Relu>, Head> network;
    network.initialize(random);
    result[id] = logSumExp(network.forward(encode<3>(0.4 * id)));
    // expect result: 4.02036 3.43441 2.86479 2.48999 2.37718 3.04956 1.32297 2.65344
}
