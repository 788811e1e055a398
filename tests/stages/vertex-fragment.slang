// Inputs without semantics get locations, and in HLSL the semantics that stand for those locations.
// snapshot: hlsl glsl wgsl
struct Vertex
{
    float3 position;
    float2 uv;
}

struct Varyings
{
    float4 position: SV_Position;
    float2 uv;
    nointerpolation uint instance;
}

struct Targets
{
    float4 color: SV_Target0;
    float depth: SV_Depth;
}

cbuffer Camera
{
    float4x4 viewProjection;
}

[shader("vertex")]
Varyings vertexMain(Vertex vertex, uint instance: SV_InstanceID)
{
    Varyings output;
    output.position = mul(viewProjection, float4(vertex.position, 1));
    output.uv = vertex.uv;
    output.instance = instance;
    return output;
}

[shader("fragment")]
Targets fragmentMain(Varyings input, bool isFront: SV_IsFrontFace)
{
    if (!isFront)
        discard;
    return { float4(input.uv, input.instance, 1), input.position.z };
}
