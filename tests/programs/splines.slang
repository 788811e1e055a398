// Curves over any floating-point vector, with a basis that is chosen by type.
interface IBasis
{
    static float4x4 coefficients();
    static const int STRIDE;
}

struct Bezier : IBasis
{
    static const int STRIDE = 3;

    static float4x4 coefficients() { return float4x4(1, 0, 0, 0, -3, 3, 0, 0, 3, -6, 3, 0, -1, 3, -3, 1); }
}

struct CatmullRom : IBasis
{
    static const int STRIDE = 1;

    static float4x4 coefficients() { return 0.5 * float4x4(0, 2, 0, 0, -1, 0, 1, 0, 2, -5, 4, -1, -1, 3, -3, 1); }
}

interface ICurve
{
    associatedtype Point : IFloat;
    Point at(float t);
    property float duration { get; }
}

interface ISmooth : ICurve
{
    Point velocity(float t);
}

struct Spline<T : IFloat, B : IBasis, let N : int> : ISmooth
{
    typealias Point = T;
    T controls[N];

    property float duration { get { return (N - 4) / B.STRIDE + 1; } }

    private T combine(float t, bool derivative)
    {
        int segment = clamp(int(t), 0, int(duration) - 1);
        float u = t - segment;
        float4 powers = derivative ? float4(0, 1, 2 * u, 3 * u * u) : float4(1, u, u * u, u * u * u);
        float4 weights = mul(powers, B.coefficients());
        T sum = T(0.0);
        for (int i = 0; i < 4; i++)
            sum = sum + controls[segment * B.STRIDE + i] * T(weights[i]);
        return sum;
    }

    T at(float t) { return combine(t, false); }

    T velocity(float t) { return combine(t, true); }
}

struct Eased<C : ICurve, E : ICurve> : ICurve where E.Point == float
{
    typealias Point = C.Point;
    C path;
    E easing;

    property float duration { get { return easing.duration; } }

    Point at(float t) { return path.at(easing.at(t) * path.duration); }
}

float arcLength<C : ISmooth>(C curve, float until) where C.Point == float3
{
    float sum = 0;
    for (int i = 0; i < 16; i++)
    {
        float3 velocity = curve.velocity(until * (i + 0.5) / 16);
        sum += length(velocity);
    }
    return sum * until / 16;
}

C.Point average<C : ICurve>(C curve)
{
    var sum = C.Point(0.0);
    for (int i = 0; i <= 4; i++)
        sum = sum + curve.at(curve.duration * i / 4);
    return sum / C.Point(5.0);
}

typealias Path = Spline<float3, CatmullRom, 6>;
typealias Easing = Spline<float, Bezier, 7>;

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    Path path;
    for (int i = 0; i < 6; i++)
        path.controls[i] = float3(cos(float(i)), sin(float(i)), 0.1 * i * id);
    Easing easing = { { 0, 0, 0.2, 0.5, 0.8, 1, 1 } };
    let eased = Eased<Path, Easing>(path, easing);
    float3 place = eased.at(0.25 * id) + average(eased);
    result[id] = dot(place, float3(1, 2, 3)) + arcLength(path, 0.4 * id) + easing.velocity(0.2 * id);
    // expect result: 2.38291 4.08928 5.85604 7.51091 9.03075 10.7854 12.9168 15.5032
}
