// Lights of several types that the host puts in one buffer, sampled through an interface.
// flags: -conformance PointLight:ILight=0 -conformance SpotLight:ILight=1 -conformance Sun:ILight=2
//TEST_INPUT: set lights = ubuffer(data=[0 0 0 0 1.0 3.0 0.0 9.0 0 0 0 0   0 0 2 0 0.6 0.8 0.0 1.5 0 0 0 0   0 0 1 0 0.0 4.0 1.0 30.0 0.0 -1.0 0.0 0.7], stride=48)
import support.random;

struct LightSample
{
    float3 toward;
    float intensity;
}

[anyValueSize(32)]
interface ILight
{
    LightSample sampleAt(float3 position);

    property float power { get; }
}

export struct PointLight : ILight
{
    float3 position;
    float intensity;

    LightSample sampleAt(float3 point)
    {
        float3 offset = position - point;
        return { normalize(offset), intensity / dot(offset, offset) };
    }

    property float power { get { return intensity; } }
}

export struct SpotLight : ILight
{
    PointLight bulb;
    float3 axis;
    float cutoff;

    LightSample sampleAt(float3 point)
    {
        var sample = bulb.sampleAt(point);
        sample.intensity *= smoothstep(cutoff, 1, dot(-sample.toward, axis));
        return sample;
    }

    property float power { get { return bulb.power * (1 - cutoff) / 2; } }
}

export struct Sun : ILight
{
    LightSample everywhere;

    LightSample sampleAt(float3 point) { return everywhere; }

    property float power { get { return 4 * everywhere.intensity; } }
}

StructuredBuffer<ILight> lights;
static const int LIGHTS = 3;

// Keeps one of a stream of candidates, with a chance in proportion to its weight.
struct Reservoir<T>
{
    Optional<T> chosen = none;
    float total = 0;

    [mutating] void offer<R : IRandom>(T candidate, float weight, inout R random)
    {
        total += weight;
        if (random.uniformFloat() * total <= weight)
            chosen = candidate;
    }
}

float irradiance(ILight light, float3 point)
{
    let sample = light.sampleAt(point);
    return sample.intensity * max(sample.toward.y, 0);
}

float heightOf(ILight light)
{
    if (let spot = light as SpotLight)
        return spot.bulb.position.y;
    if (light is Sun)
        return 10;
    return (light as PointLight).value.position.y;
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    var random = Lehmer(id * 104729);
    float3 point = float3(0.4 * id - 1, 0, 0.5);
    Reservoir<int> reservoir = {};
    float exact = 0;
    for (int i = 0; i < LIGHTS; i++)
    {
        exact += irradiance(lights[i], point);
        reservoir.offer(i, lights[i].power, random);
    }
    let light = lights[reservoir.chosen.value];
    result[id] = exact + irradiance(light, point) * reservoir.total / light.power + heightOf(light);
    // expect result: 7.57783 8.05985 17.6929 8.76937 8.91518 17.6648 8.53235 8.01898
}
