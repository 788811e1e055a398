// Estimators that take samples one at a time, in single and double precision, merged across a wave.
import support.random;

interface IEstimator<T>
{
    [mutating] void add(T sample);
    property T estimate { get; }
}

struct CompensatedSum<T : __BuiltinFloatingPointType> : IEstimator<T>, IDefaultInitializable
{
    T sum = T(0);
    T lost = T(0);

    [mutating] void add(T sample)
    {
        T corrected = sample - lost;
        T next = sum + corrected;
        lost = (next - sum) - corrected;
        sum = next;
    }

    property T estimate { get { return sum; } }
}

struct Variance<T : __BuiltinFloatingPointType> : IEstimator<T>
{
    int count = 0;
    T mean = T(0);
    T squares = T(0);

    [mutating] void add(T sample)
    {
        T before = sample - mean;
        mean += before / T(++count);
        squares += before * (sample - mean);
    }

    property T estimate { get { return squares / T(count - 1); } }

    This acrossWave()
    {
        This merged;
        merged.count = WaveActiveSum(count);
        merged.mean = WaveActiveSum(mean * T(count)) / T(merged.count);
        merged.squares = WaveActiveSum(squares + T(count) * (mean - merged.mean) * (mean - merged.mean));
        return merged;
    }
}

interface IDistribution
{
    float draw<R : IRandom>(inout R random);
}

struct Normal : IDistribution
{
    float mean = 0;
    float deviation = 1;

    float draw<R : IRandom>(inout R random)
    {
        float radius = sqrt(-2 * log(1 - random.uniformFloat()));
        return mean + deviation * radius * cos(radians(360 * random.uniformFloat()));
    }
}

struct Poisson : IDistribution
{
    float rate;

    float draw<R : IRandom>(inout R random)
    {
        int events = 0;
        for (float left = random.uniformFloat(); left > exp(-rate); left *= random.uniformFloat())
            events++;
        return events;
    }
}

void feed<T : __BuiltinFloatingPointType, E : IEstimator<T>>(inout E estimator, IDistribution source, uint seed, int count = 24)
{
    var random = XorShift(seed);
    while (count-- > 0)
        estimator.add(T(source.draw(random)));
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    IDistribution source = Poisson(2.5);
    if (id % 2 == 0)
        source = Normal(1, 0.5);
    CompensatedSum<float> total = {};
    Variance<double> spread = {};
    feed<float, CompensatedSum<float>>(total, source, 2 * id + 1);
    feed<double, Variance<double>>(spread, source, 2 * id + 101, 10 + id);
    double pooled = spread.acrossWave().estimate;
    result[id] = total.estimate + float(spread.estimate + pooled);
    // expect result: 27.1287 64.9042 28.468 63.3379 28.8765 67.2929 26.8413 76.3082
}
