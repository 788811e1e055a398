// `[vk::offset]` moves a field, and those after it follow. Those before it stay where they are.
// glsl has: layout(offset = 0) float first;
// glsl has: layout(offset = 64) vec4 tint;
// glsl has: layout(offset = 80) float last;
// spirv-asm has: 2 Offset 80
// hlsl lacks: packoffset
struct Constants
{
    float first;
    [[vk::offset(64)]] float4 tint;
    float last;
};

[[vk::push_constant]] ConstantBuffer<Constants> constants;

[shader("fragment")]
float4 paint() : SV_Target
{
    return constants.first * constants.tint + constants.last;
}
