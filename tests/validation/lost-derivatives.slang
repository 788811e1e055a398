// A derivative is never dropped without the program saying so.
RWStructuredBuffer<float> trace;

float opaque(float x) { return x * 3; }

[Differentiable]
float lossy(float x, int steps)
{
    float y = opaque(x);             // error: E41022 no_diff
    trace[0] = y * x;                // error: E41031 detach
    for (int i = 0; i < steps; i++)  // error: E30510 MaxIters
        y *= x;
    return y;
}

[Differentiable]
float deliberate(float x)
{
    trace[0] = detach(x);
    for (int i = 0; i < 3; i++)
        x *= opaque(2.0) + no_diff opaque(x);
    return opaque(x) > 0 ? x : -x;
}
