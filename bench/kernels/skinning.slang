// 4 Mi vertices, each moved by a blend of four bone matrices.
// flags: -compute-dispatch 16384,1,1
//TEST_INPUT: set bones = ubuffer(stride=64, count=256)
//TEST_INPUT: set rest = ubuffer(stride=48, count=4194304)
//TEST_INPUT: set posed = out ubuffer(stride=32, count=4194304)
struct RestVertex
{
    float3 position;
    uint joints;
    float3 normal;
    float scale;
    float4 weights;
}

struct PosedVertex
{
    float4 position;
    float4 normal;
}

StructuredBuffer<float4x4> bones;
StructuredBuffer<RestVertex> rest;
RWStructuredBuffer<PosedVertex> posed;

[numthreads(256, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    RestVertex vertex = rest[id.x];
    float4x4 blend = 0;
    for (int i = 0; i < 4; i++)
        blend += bones[(id.x / 64 + (vertex.joints >> (4 * i + 4) & 3)) % 256] * vertex.weights[i];
    float4x4 world = mul(bones[0], blend);
    PosedVertex result;
    result.position = mul(world, float4(vertex.position * vertex.scale, 1));
    result.normal = float4(normalize(mul(transpose((float3x3)world), vertex.normal)), 0);
    posed[id.x] = result;
}
