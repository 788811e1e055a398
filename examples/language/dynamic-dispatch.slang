// Dynamic dispatch
//
// Each thread picks an easing curve at run time. GPUs have no virtual calls, so
// look at what the output does instead.

import playground;

[playground::ZEROS(192)]
RWStructuredBuffer<float> curves;

interface IEasing
{
    float at(float t);
}

struct Power : IEasing
{
    float exponent;

    float at(float t) { return pow(t, exponent); }
}

struct Stairs : IEasing
{
    int steps;

    float at(float t) { return floor(t * float(steps)) / float(steps); }
}

struct Spring : IEasing
{
    float damping;
    float frequency;

    float at(float t) { return 1.0 - exp(-damping * t) * cos(frequency * t); }
}

IEasing choose(uint kind)
{
    if (kind == 0)
        return Power(2.0);
    if (kind == 1)
        return Stairs(4);
    return Spring(5.0, 18.0);
}

[shader("compute")]
[numthreads(64, 1, 1)]
[playground::CALL::SIZE_OF("curves")]
void sampleCurves(uint index: SV_DispatchThreadID)
{
    IEasing easing = choose(index / 64);
    curves[index] = easing.at(float(index % 64) / 64.0);
}
