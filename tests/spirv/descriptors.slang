// An array of arrays of textures has one dimension in Vulkan, and a non-uniform index marks all that follows from it.
// spirv-asm has: OpTypeArray %image %uint_6
// spirv-asm has: OpCapability SampledImageArrayNonUniformIndexing
// spirv-asm has: OpCapability RuntimeDescriptorArray
// spirv-asm has: OpImageSampleImplicitLod
// spirv-asm has: OpDecorate %layer Flat
// spirv-asm has: OpExecutionMode %shade DepthReplacing
Texture2D atlas[2][3];
StructuredBuffer<float> weights[];
SamplerState smooth;

float4 look(Texture2D page, float2 at) { return page.Sample(smooth, at); }

[shader("fragment")]
float4 shade(float2 at, int layer, out float depth: SV_Depth): SV_Target
{
    depth = weights[NonUniformResourceIndex(layer)][0];
    return look(atlas[1][NonUniformResourceIndex(layer)], at);
}
