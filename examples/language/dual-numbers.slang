// Dual numbers
//
// One generic polynomial gives its own slope when it is fed dual numbers.
// Newton's method then finds cube roots.

import playground;

[playground::ZEROS(64)]
RWStructuredBuffer<float> cubeRoots;

interface INumber
{
    static This constant(float value);
    This plus(This other);
    This times(This other);
}

extension float : INumber
{
    static float constant(float value) { return value; }
    float plus(float other) { return this + other; }
    float times(float other) { return this * other; }
}

/// A value that carries its derivative along.
struct Dual : INumber
{
    float value;
    float slope;

    static Dual constant(float value) { return Dual(value, 0.0); }
    Dual plus(Dual other) { return Dual(value + other.value, slope + other.slope); }
    Dual times(Dual other) { return Dual(value * other.value, slope * other.value + value * other.slope); }
}

T residual<T : INumber>(T x, float cube)
{
    return x.times(x).times(x).plus(T.constant(-cube));
}

[shader("compute")]
[numthreads(64, 1, 1)]
[playground::CALL::SIZE_OF("cubeRoots")]
void solve(uint index: SV_DispatchThreadID)
{
    float cube = float(index + 1);
    float x = 4.0;
    for (int step = 0; step < 20 && abs(residual(x, cube)) > 1e-5; step++)
    {
        Dual here = residual(Dual(x, 1.0), cube);
        x -= here.value / here.slope;
    }
    cubeRoots[index] = x;
}
