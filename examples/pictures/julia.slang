// Julia set
//
// Each pixel squares a complex number until it escapes. The constant circles
// the edge of the Mandelbrot set.

import playground;
import rendering;

[playground::TIME]
uniform float time;

[playground::SLIDER(1.0, 0.5, 8.0)]
uniform float zoom;

static const int MAX_STEPS = 80;

struct Complex
{
    float re;
    float im;

    property float norm { get { return re * re + im * im; } }
}

Complex operator+(Complex a, Complex b)
{
    return Complex(a.re + b.re, a.im + b.im);
}

Complex operator*(Complex a, Complex b)
{
    return Complex(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

float4 shade(float2 pixel, float2 size)
{
    float2 p = (pixel - 0.5 * size) / size.y * 2.3 / zoom;
    var z = Complex(p.x, p.y);
    let c = Complex(-0.78 + 0.03 * cos(0.3 * time), 0.18 + 0.03 * sin(0.3 * time));

    for (int step = 0; step < MAX_STEPS; step++)
    {
        z = z * z + c;
        if (z.norm > 256.0)
        {
            // The double logarithm removes the bands between whole steps.
            float t = saturate((float(step) + 3.0 - log2(log2(z.norm))) / float(MAX_STEPS));
            float3 tint = 0.55 + 0.45 * cos(5.5 * t + float3(3.3, 2.7, 0.9));
            return float4(tint * saturate(0.1 + 3.5 * t), 1.0);
        }
    }
    return float4(1.0, 0.95, 0.85, 1.0);
}

[shader("compute")]
[numthreads(16, 16, 1)]
[playground::CALL::SIZE_OF("outputTexture")]
void draw(uint2 pixel: SV_DispatchThreadID)
{
    drawPixel(pixel, (int2 size) => shade(float2(pixel), float2(size)));
}
