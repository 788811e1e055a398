// As in slangc, a location holds a row of a matrix attribute in GLSL, and a column of a column-major one in SPIR-V.
// glsl has: layout(location = 0) in mat3x4
// spirv-asm has: OpTypeMatrix %float3 4
// targets: hlsl wgsl
[shader("vertex")]
float4 place(float3x4 toWorld : TRANSFORM, float4 position : POSITION) : SV_Position
{
    return float4(mul(toWorld, position), 1);
}
