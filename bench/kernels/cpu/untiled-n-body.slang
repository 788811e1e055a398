// The pull of 4,096 bodies on each other, read straight from the buffer.
// flags: -compute-dispatch 32,1,1
//TEST_INPUT: set bodies = ubuffer(stride=16, count=4096)
//TEST_INPUT: set accelerations = out ubuffer(stride=16, count=4096)
StructuredBuffer<float4> bodies;
RWStructuredBuffer<float4> accelerations;
static const uint COUNT = 4096;

[numthreads(128, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    float3 position = bodies[id.x].xyz;
    float3 pull = 0;
    for (uint other = 0; other < COUNT; other++)
    {
        float4 body = bodies[other];
        float3 toward = body.xyz - position;
        float inverse = rsqrt(dot(toward, toward) + 0.01);
        pull += toward * (body.w * inverse * inverse * inverse);
    }
    accelerations[id.x] = float4(pull / COUNT, 0);
}
