// 512 by 512, with one thread for each element and no groupshared memory.
// flags: -compute-dispatch 32,32,1
//TEST_INPUT: set a = ubuffer(stride=4, count=262144)
//TEST_INPUT: set b = ubuffer(stride=4, count=262144)
//TEST_INPUT: set c = out ubuffer(stride=4, count=262144)
StructuredBuffer<float> a;
StructuredBuffer<float> b;
RWStructuredBuffer<float> c;
static const uint SIDE = 512;

[numthreads(16, 16, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    float sum = 0;
    for (uint k = 0; k < SIDE; k++)
        sum += a[id.y * SIDE + k] * b[k * SIDE + id.x];
    c[id.y * SIDE + id.x] = sum;
}
