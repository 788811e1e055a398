// targets:
//TEST_INPUT: set tariffs = new StructuredBuffer<ITariff>[new Flat{4.0}, new Metered{ rate: 0.5, bands: {2, 3} }]
//TEST_INPUT: set result = out ubuffer(stride=4, count=2)
[anyValueSize(16)]
interface ITariff
{
    float cost(float use);
}

struct Flat : ITariff
{
    float fee;
    float cost(float use) { return fee; }
}

struct Metered : ITariff
{
    float rate;
    int2 bands;
    float cost(float use) { return rate * use * bands.x + bands.y; }
}

StructuredBuffer<ITariff> tariffs;
RWStructuredBuffer<float> result;

[numthreads(2, 1, 1)]
void main(uint id: SV_DispatchThreadID)
{
    result[id] = tariffs[id].cost(10); // expect result: 4 13
}
