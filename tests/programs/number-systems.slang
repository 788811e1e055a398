// One polynomial evaluated over complex numbers, dual numbers and intervals, through overloaded operators.
interface IRing
{
    __init(float value);
    This sum(This other);
    This product(This other);
}

T operator +<T : IRing>(T a, T b) { return a.sum(b); }
T operator *<T : IRing>(T a, T b) { return a.product(b); }
T operator -<T : IRing>(T a, T b) { return a + T(-1.0) * b; }

struct Real : IRing
{
    float value;

    __init(float value) { this.value = value; }

    Real sum(Real other) { return Real(value + other.value); }
    Real product(Real other) { return Real(value * other.value); }
}

// Pairs a + b u, where u u is SQUARE: -1 gives complex numbers, and 0 dual numbers.
struct Extended<T : IRing, let SQUARE : int> : IRing
{
    T a;
    T b;

    __init(float value)
    {
        a = T(value);
        b = T(0.0);
    }

    __init(T a, T b)
    {
        this.a = a;
        this.b = b;
    }

    This sum(This other) { return This(a + other.a, b + other.b); }

    This product(This other)
    {
        return This(a * other.a + T(float(SQUARE)) * b * other.b, a * other.b + b * other.a);
    }
}

typealias Complex = Extended<Real, -1>;
typealias Dual<T : IRing> = Extended<T, 0>;

struct Interval : IRing
{
    float2 ends;

    __init(float value) { ends = value; }

    __init(float low, float high) { ends = float2(low, high); }

    property float width { get { return ends.y - ends.x; } }

    Interval sum(Interval other) { return Interval(ends.x + other.ends.x, ends.y + other.ends.y); }

    Interval product(Interval other)
    {
        float4 corners = ends.xxyy * other.ends.xyxy;
        float2 low = min(corners.xy, corners.zw), high = max(corners.xy, corners.zw);
        return Interval(min(low.x, low.y), max(high.x, high.y));
    }
}

T horner<T : IRing, let N : int>(float coefficients[N], T x)
{
    T value = T(0.0);
    for (int i = N - 1; i >= 0; i--)
        value = value * x + T(coefficients[i]);
    return value;
}

Complex quotient(Complex top, Complex bottom)
{
    float norm = bottom.a.value * bottom.a.value + bottom.b.value * bottom.b.value;
    return top * Complex(Real(bottom.a.value / norm), Real(-bottom.b.value / norm));
}

static const float CUBIC[4] = { -1, 0, 0, 1 };

Complex newton(Complex z)
{
    for (int i = 0; i < 12; i++)
    {
        let value = horner(CUBIC, Dual<Complex>(z, Complex(1.0)));
        z = z - quotient(value.a, value.b);
    }
    return z;
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    float angle = 2.094 * (id % 3) + 0.05 * id;
    let root = newton(Complex(Real(1.3 * cos(angle)), Real(1.3 * sin(angle))));
    let range = horner(CUBIC, Interval(-0.5, 0.1 * id));
    result[id] = root.a.value + 2 * root.b.value + range.width;
    // expect result: 1.125 1.38205 -2.05705 1.2 1.45705 -1.98205 1.396 1.82005
}
