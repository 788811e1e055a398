// Integrates several differential equations with several methods, over several kinds of number.
interface INumber
{
    static This of(float value);
    This plus(This other);
    This times(This other);
    float summary();
}

extension float : INumber
{
    static float of(float value) { return value; }
    float plus(float other) { return this + other; }
    float times(float other) { return this * other; }
    float summary() { return this; }
}

struct Interval : INumber
{
    float low, high;

    static Interval of(float value) { return { value, value }; }
    Interval plus(Interval other) { return { low + other.low, high + other.high }; }
    float summary() { return high - low; }

    Interval times(Interval other)
    {
        float4 products = float4(low, low, high, high) * float4(other.low, other.high, other.low, other.high);
        float2 least = min(products.xy, products.zw), most = max(products.xy, products.zw);
        return { min(least.x, least.y), max(most.x, most.y) };
    }
}

struct Dual<T : INumber> : INumber
{
    T value, slope;

    static This of(float constant) { return { T.of(constant), T.of(0) }; }
    This plus(This other) { return { value.plus(other.value), slope.plus(other.slope) }; }
    This times(This other) { return { value.times(other.value), value.times(other.slope).plus(slope.times(other.value)) }; }
    float summary() { return value.summary() + slope.summary(); }
}

T scaled<T : INumber>(T value, float factor) { return value.times(T.of(factor)); }
T minus<T : INumber>(T a, T b) { return a.plus(scaled(b, -1)); }

interface IState
{
    static This filled(float value);
    This moved(This direction, float amount);
    float summary();
}

struct Point<T : INumber, let N : int> : IState
{
    T parts[N];

    __subscript(int index) -> T
    {
        get { return parts[index]; }
        set { parts[index] = newValue; }
    }

    static This filled(float value)
    {
        This result;
        for (int index = 0; index < N; index++)
            result[index] = T.of(value + index);
        return result;
    }

    This moved(This direction, float amount)
    {
        This result;
        for (int index = 0; index < N; index++)
            result[index] = parts[index].plus(scaled(direction[index], amount));
        return result;
    }

    float summary()
    {
        float total = 0;
        for (int index = 0; index < N; index++)
            total += parts[index].summary();
        return total;
    }
}

interface ISystem
{
    associatedtype State : IState;
    State rate(State state);
}

struct Spring<T : INumber> : ISystem
{
    typealias State = Point<T, 2>;
    float stiffness;

    State rate(State state) { return { { state[1], scaled(state[0], -stiffness) } }; }
}

struct Lorenz<T : INumber> : ISystem
{
    typealias State = Point<T, 3>;
    float heat;

    State rate(State state)
    {
        State result;
        result[0] = scaled(minus(state[1], state[0]), 10);
        result[1] = minus(state[0].times(minus(T.of(heat), state[2])), state[1]);
        result[2] = minus(state[0].times(state[1]), scaled(state[2], 8.0 / 3));
        return result;
    }
}

struct Damped<S : ISystem> : ISystem
{
    typealias State = S.State;
    S inner;

    State rate(State state) { return inner.rate(state).moved(state, -0.1); }
}

interface IMethod
{
    static S.State advance<S : ISystem>(S system, S.State state, float time);
}

struct Euler : IMethod
{
    static S.State advance<S : ISystem>(S system, S.State state, float time)
    {
        return state.moved(system.rate(state), time);
    }
}

struct RungeKutta : IMethod
{
    static S.State advance<S : ISystem>(S system, S.State state, float time)
    {
        let first = system.rate(state);
        let second = system.rate(state.moved(first, time / 2));
        let third = system.rate(state.moved(second, time / 2));
        let fourth = system.rate(state.moved(third, time));
        return state.moved(first, time / 6).moved(second, time / 3).moved(third, time / 3).moved(fourth, time / 6);
    }
}

struct Halved<M : IMethod> : IMethod
{
    static S.State advance<S : ISystem>(S system, S.State state, float time)
    {
        return M.advance(system, M.advance(system, state, time / 2), time / 2);
    }
}

uniform int steps;
RWStructuredBuffer<float4> results;

float solve<M : IMethod, S : ISystem>(S system, float start)
{
    var state = S.State.filled(start);
    for (int count = 0; count < steps; count++)
        state = M.advance(system, state, 0.01);
    return state.summary();
}

float compare<S : ISystem>(S system, float start)
{
    return solve<Halved<Euler>, S>(system, start) - solve<RungeKutta, S>(system, start);
}

float survey<T : INumber>(float start)
{
    Spring<T> spring = { 4 };
    Damped<Lorenz<T>> weather = { { 28 } };
    return compare(spring, start) + compare(weather, start);
}

[numthreads(64, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    float start = id * 0.01;
    results[id] = float4(survey<float>(start), survey<Interval>(start), survey<Dual<float>>(start), survey<Dual<Interval>>(start));
}
