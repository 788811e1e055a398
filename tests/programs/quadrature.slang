// Integration, root finding and minimisation of functions that are passed as lambdas.
interface IRule
{
    float integrate(IFunc<float, float> f, float from, float to);
}

struct Simpson : IRule
{
    int panels;

    float integrate(IFunc<float, float> f, float from, float to)
    {
        float h = (to - from) / panels, sum = 0;
        for (int i = 0; i < panels; i++)
        {
            float left = from + i * h;
            sum += f(left) + 4 * f(left + h / 2) + f(left + h);
        }
        return sum * h / 6;
    }
}

struct Gauss : IRule
{
    static const float2 NODES[3] = { float2(-0.7745967, 5.0 / 9), float2(0, 8.0 / 9), float2(0.7745967, 5.0 / 9) };

    float integrate(IFunc<float, float> f, float from, float to)
    {
        float sum = 0;
        for (int i = 0; i < NODES.getCount(); i++)
            sum += NODES[i].y * f(lerp(from, to, NODES[i].x * 0.5 + 0.5));
        return sum * (to - from) / 2;
    }
}

struct Composed<F : IFunc<float, float>, G : IFunc<float, float>> : IFunc<float, float>
{
    F outer;
    G inner;

    float operator()(float x) { return outer(inner(x)); }
}

Composed<F, G> compose<F : IFunc<float, float>, G : IFunc<float, float>>(F outer, G inner)
{
    return { outer, inner };
}

struct Counted<F : IFunc<float, float>> : IMutatingFunc<float, float>
{
    F f;
    int calls;

    [mutating] float operator()(float x)
    {
        calls++;
        return f(x);
    }
}

Counted<F> counted<F : IFunc<float, float>>(F f)
{
    return { f, 0 };
}

float bisect<F : IMutatingFunc<float, float>>(inout F f, float low, float high)
{
    bool rising = f(low) < 0;
    while (high - low > 1e-4)
    {
        float middle = (low + high) / 2;
        if ((f(middle) < 0) == rising)
            low = middle;
        else
            high = middle;
    }
    return low;
}

float least(IFunc<float, float> f, float low, float high)
{
    const float ratio = (sqrt(5.0) - 1) / 2;
    for (int i = 0; i < 20; i++)
    {
        float a = high - ratio * (high - low), b = low + ratio * (high - low);
        if (f(a) < f(b))
            high = b;
        else
            low = a;
    }
    return f(low);
}

float area<R : IRule>(R rule, float power)
{
    return rule.integrate((float x) => rule.integrate((float y) => pow(x + y + 1, power), 0, x), 0, 1);
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    float scale = 1 + 0.25 * id;
    let bell = compose((float x) => exp(-x), (float x) => scale * x * x);
    var shifted = counted((float x) => bell(x) - 0.5);
    float halfWidth = bisect(shifted, 0, 2);
    float lowest = least((float x) => { return cosh(x - scale) + 0.1 * x; }, 0, 4);
    result[id] = Simpson(4).integrate(bell, 0, 2) + area(Gauss(), scale) + halfWidth + lowest + shifted.calls;
    // expect result: 19.8096 19.8531 19.9844 20.197 20.4936 20.8833 21.381 22.0067
}
