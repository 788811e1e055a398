// Ordinary differential equations: steppers that work on any system, over any vector space.
interface ISpace
{
    This plus(This other);
    This times(float factor);
    float norm();
}

extension float : ISpace
{
    float plus(float other) { return this + other; }
    float times(float factor) { return this * factor; }
    float norm() { return abs(this); }
}

struct Phase<let N : int> : ISpace
{
    vector<float, N> position;
    vector<float, N> velocity;

    This plus(This other) { return { position + other.position, velocity + other.velocity }; }
    This times(float factor) { return { position * factor, velocity * factor }; }
    float norm() { return length(position) + length(velocity); }
}

interface ISystem
{
    associatedtype State : ISpace;
    State slope(State state, float time);
}

struct Logistic : ISystem
{
    typealias State = float;
    float rate;

    float slope(float population, float time) { return rate * population * (1 - population); }
}

struct Orbit : ISystem
{
    typealias State = Phase<2>;
    float mass;

    State slope(State state, float time)
    {
        return { state.velocity, -mass * state.position / pow(length(state.position), 3) };
    }
}

interface IStepper
{
    static const int ORDER;
    static S.State step<S : ISystem>(S system, S.State state, float time, float h);
}

struct Midpoint : IStepper
{
    static const int ORDER = 2;

    static S.State step<S : ISystem>(S system, S.State state, float time, float h)
    {
        let middle = state.plus(system.slope(state, time).times(h / 2));
        return state.plus(system.slope(middle, time + h / 2).times(h));
    }
}

struct RungeKutta : IStepper
{
    static const int ORDER = 4;

    static S.State step<S : ISystem>(S system, S.State state, float time, float h)
    {
        let a = system.slope(state, time);
        let b = system.slope(state.plus(a.times(h / 2)), time + h / 2);
        let c = system.slope(state.plus(b.times(h / 2)), time + h / 2);
        let d = system.slope(state.plus(c.times(h)), time + h);
        return state.plus(a.plus(b.plus(c).times(2)).plus(d).times(h / 6));
    }
}

S.State solve<T : IStepper, S : ISystem>(S system, S.State state, float duration, int steps)
{
    for (int i = 0; i < steps; i++)
        state = T.step(system, state, duration * i / steps, duration / steps);
    return state;
}

// Richardson's extrapolation from two step sizes.
S.State refine<T : IStepper, S : ISystem>(S system, S.State state, float duration, out float error)
{
    let coarse = solve<T, S>(system, state, duration, 6);
    let fine = solve<T, S>(system, state, duration, 12);
    let correction = fine.plus(coarse.times(-1)).times(1.0 / ((1 << T.ORDER) - 1));
    error = correction.norm();
    return fine.plus(correction);
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    float growthError, orbitError;
    float population = refine<Midpoint, Logistic>(Logistic(0.5 + 0.2 * id), 0.1, 3, growthError);
    Phase<2> start = { float2(1, 0), float2(0, 0.9 + 0.05 * id) };
    let end = refine<RungeKutta, Orbit>(Orbit(1), start, 2, orbitError);
    result[id] = population + end.position.x + 2 * end.velocity.y + growthError + orbitError;
    // expect result: -2.15749 -1.33052 -0.624816 -0.0354674 0.451576 0.855987 1.19807 1.49481
}
