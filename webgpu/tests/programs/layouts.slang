// Every block here is packed in one way on CUDA and in another on WebGPU.
//TEST_INPUT: set items = out ubuffer(data=[1.0 2.0 3.0 4.0 0 0  5.0 6.0 7.0 8.0 0 0], stride=24)
//TEST_INPUT: set motion = cbuffer(data=[0.5 10.0 20.0 30.0 40.0 60.0])
//TEST_INPUT: set bonus = 40

struct Item
{
    float mass;
    float3 position;
    bool moved;
    int score;
};

struct Motion
{
    float weight;
    float3 step;
    float points[2];
};

RWStructuredBuffer<Item> items;
ConstantBuffer<Motion> motion;

[numthreads(2, 1, 1)]
void computeMain(uint i: SV_DispatchThreadID, uniform int bonus)
{
    items[i].position += motion.step;
    items[i].moved = motion.weight == 0.5;
    items[i].score += int(motion.points[1]) + bonus;
}
