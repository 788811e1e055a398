// A chain of image filters of any length, held in a tuple and applied through a type pack.
import support.geometry;

struct Pixel
{
    float3 color;
    float2 uv;
}

interface IFilter
{
    static const int COST;
    void apply(inout Pixel pixel);
}

struct Exposure : IFilter
{
    static const int COST = 1;
    float stops;

    void apply(inout Pixel pixel) { pixel.color *= exp2(stops); }
}

struct WhiteBalance : IFilter
{
    static const int COST = 3;
    static const float3x3 TO_CONES = float3x3(0.39, 0.55, 0.01, 0.07, 0.96, 0.00, 0.02, 0.13, 0.94);
    float3 gains;

    void apply(inout Pixel pixel) { pixel.color = mul(mul(TO_CONES, pixel.color) * gains, TO_CONES); }
}

struct Vignette : IFilter
{
    static const int COST = 2;
    float strength;

    void apply(inout Pixel pixel) { pixel.color *= 1 - strength * length(pixel.uv - 0.5); }
}

interface ICurve
{
    static float3 map(float3 color);
}

struct Reinhard : ICurve
{
    static float3 map(float3 color) { return color / (1 + luminance(color)); }
}

struct Gamma : ICurve
{
    static float3 map(float3 color) { return select(color < 0.003, 12.92 * color, 1.055 * pow(color, 1 / 2.4) - 0.055); }
}

struct Curve<C : ICurve> : IFilter
{
    static const int COST = 5;

    void apply(inout Pixel pixel) { pixel.color = C.map(pixel.color); }
}

struct Switchable<F : IFilter, let ENABLED : bool> : IFilter
{
    static const int COST = ENABLED ? F.COST : 0;
    Conditional<F, ENABLED> filter;

    void apply(inout Pixel pixel)
    {
        if (let present = filter.get())
            present.apply(pixel);
    }
}

void add(inout int sum, int value)
{
    sum += value;
}

struct Chain<each F : IFilter>
{
    Tuple<expand each F> filters;

    void apply(inout Pixel pixel) { expand (each filters).apply(pixel); }

    static int cost()
    {
        int sum = countof(F);
        expand add(sum, (each F).COST);
        return sum;
    }
}

Chain<expand each F> chainOf<each F : IFilter>(expand each F filters)
{
    Chain<expand each F> chain;
    chain.filters = makeTuple(expand each filters);
    return chain;
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    Switchable<Vignette, true> vignette;
    vignette.filter = Vignette(0.6);
    Switchable<Exposure, false> flash;
    let balance = WhiteBalance(float3(1.1, 1, 0.8));
    let chain = chainOf(Exposure(0.3 * id - 1), balance, vignette, flash, Curve<Reinhard>(), Curve<Gamma>());
    Pixel pixel = { float3(0.9, 0.4, 0.1 * id), float2(id / 7.0, 0.3) };
    chain.apply(pixel);
    result[id] = luminance(pixel.color) + chain.cost();
    // expect result: 22.4365 22.4988 22.5583 22.6116 22.6534 22.6837 22.7075 22.727
}
