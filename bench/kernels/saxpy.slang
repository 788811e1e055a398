// y = a x + y, over 32 Mi floats.
// flags: -compute-dispatch 131072,1,1
//TEST_INPUT: set x = ubuffer(stride=4, count=33554432)
//TEST_INPUT: set y = out ubuffer(stride=4, count=33554432)
//TEST_INPUT: set a = 2.5
StructuredBuffer<float> x;
RWStructuredBuffer<float> y;
uniform float a;

[numthreads(256, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    y[id.x] = a * x[id.x] + y[id.x];
}
