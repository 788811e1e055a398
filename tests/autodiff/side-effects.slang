// A callee that changes state is not run again by the reverse sweep, which would see other values.
RWStructuredBuffer<float> result;

static int draws = 0;

[Differentiable]
float noisy(float x)
{
    draws++;
    return x * x * float(draws);
}

[Differentiable]
float total(float x)
{
    float sum = 0.0;
    for (int i = 0; i < 3; i++)
        sum += noisy(x);
    return sum;
}

[numthreads(1, 1, 1)]
void main()
{
    var x = diffPair(1.0);
    bwd_diff(total)(x, 1.0);
    result[0] = x.d;          // expect result: 12
    result[1] = float(draws); // expect result: 3
}
