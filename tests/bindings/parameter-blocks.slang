// A parameter block has a space or a set to itself, and its resources follow its constants.
// flags: -profile sm_6_0
// hlsl has: ConstantBuffer<Material> material : register(b0, space1);
// hlsl has: Texture2D<float4> material_maps_normal : register(t1, space1);
// hlsl has: RWStructuredBuffer<float4> result : register(u0);
// glsl has: layout(set = 1, binding = 2) uniform texture2D material_maps_normal;
// wgsl has: @group(1) @binding(3) var material_state: sampler;
struct Maps
{
    Texture2D color;
    Texture2D normal;
}

struct Material
{
    float4 tint;
    Maps maps;
    SamplerState state;

    float4 shade(float2 uv) { return maps.normal.SampleLevel(state, uv, 0) * tint; }
}

ParameterBlock<Material> material;
RWStructuredBuffer<float4> result;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    result[0] = material.shade(0.5);
}
