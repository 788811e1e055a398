// Vulkan needs the mark at each access, however early the source put it, and at no other.
// glsl has: nonuniformEXT(sampler2D(maps[nonuniformEXT(slot)], smooth_1))
// glsl has: tints[nonuniformEXT(slot)]
// glsl has: maps[nonuniformEXT(pick(material))]
// glsl has: maps[overlay]
// spirv-asm has: NonUniform
// targets: hlsl
Texture2D maps[];
StructuredBuffer<float4> tints[];
SamplerState smooth;
uniform uint overlay;

uint pick(uint material)
{
    return NonUniformResourceIndex(material) + 1;
}

[shader("fragment")]
float4 paint(float2 uv, nointerpolation uint material) : SV_Target
{
    uint slot = NonUniformResourceIndex(material);
    float4 colour = maps[slot].Sample(smooth, uv) * tints[slot][0];
    return colour + maps[pick(material)].Load(int3(0)) + maps[overlay].Load(int3(0));
}
