// The pull of 32,768 bodies on each other, a tile at a time.
// flags: -compute-dispatch 256,1,1
//TEST_INPUT: set bodies = ubuffer(stride=16, count=32768)
//TEST_INPUT: set accelerations = out ubuffer(stride=16, count=32768)
StructuredBuffer<float4> bodies;
RWStructuredBuffer<float4> accelerations;
static const uint COUNT = 32768;
groupshared float4 tile[128];

[numthreads(128, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID, uint index: SV_GroupIndex)
{
    float3 position = bodies[id.x].xyz;
    float3 pull = 0;
    for (uint base = 0; base < COUNT; base += 128)
    {
        tile[index] = bodies[base + index];
        GroupMemoryBarrierWithGroupSync();
        for (uint other = 0; other < 128; other++)
        {
            float3 toward = tile[other].xyz - position;
            float inverse = rsqrt(dot(toward, toward) + 0.01);
            pull += toward * (tile[other].w * inverse * inverse * inverse);
        }
        GroupMemoryBarrierWithGroupSync();
    }
    accelerations[id.x] = float4(pull / COUNT, 0);
}
