// Vertices that follow up to four joints.
module skinning;

import scene;

public struct SkinnedVertex
{
    [[vk::location(0)]] public float3 position;
    [[vk::location(1)]] public float3 normal;
    [[vk::location(2)]] public float2 uv;
    [[vk::location(4)]] public uint4 joints;
    [[vk::location(5)]] public float4 weights;
}

[[vk::binding(1, 3)]] StructuredBuffer<float3x4> jointTransforms : register(t0, space4);

public Varyings skin(SkinnedVertex vertex, Instance instance, float4x4 viewProjection)
{
    float3x4 blend = 0;
    [unroll]
    for (int i = 0; i < 4; i++)
        blend += vertex.weights[i] * jointTransforms[instance.firstJoint + vertex.joints[i]];

    Varyings result;
    // The shadow pass and the forward pass must agree to the bit.
    precise float3 position = instance.place(mul(blend, float4(vertex.position, 1)));
    result.position = position;
    result.clip = mul(viewProjection, float4(position, 1));
    result.normal = instance.turn(mul((float3x3)blend, vertex.normal));
    result.uv = vertex.uv;
    return result;
}
