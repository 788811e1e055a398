// What a small, ordinary kernel reads like on each target.
// snapshot: cuda hlsl glsl wgsl
//TEST_INPUT: set cells = ubuffer(data=[1.0 2.0 3.0 4.0 -5.0 6.0], stride=4)
//TEST_INPUT: set sums = out ubuffer(data=[0 0], stride=4)
StructuredBuffer<float> cells;
RWStructuredBuffer<float> sums;

static const uint WIDTH = 3;

[numthreads(2, 1, 1)]
void sumRows(uint3 id: SV_DispatchThreadID)
{
    float total = 0;
    for (uint column = 0; column < WIDTH; column++)
        total += max(cells[id.x * WIDTH + column], 0.0);
    sums[id.x] = total; // expect sums: 6 10
}
