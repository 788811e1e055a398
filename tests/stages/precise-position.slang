// Two passes must place a vertex alike, so nothing that leads to its position may be fused.
// glsl has: precise gl_Position;
// glsl has: precise vec4 position;
// hlsl has: precise float4 position
// spirv-asm has: NoContraction
struct Varyings
{
    precise float4 position : SV_Position;
};

[shader("vertex")]
Varyings place(float4 rest, float4 velocity, uniform float time)
{
    Varyings result;
    result.position = rest + velocity * time;
    return result;
}
