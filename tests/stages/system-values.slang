// DXC takes these only as `uint`, and arithmetic on them must stay signed.
// hlsl has: uint face : SV_PrimitiveID
// hlsl has: int(face) - 4
// hlsl has: int(input.layer) - 4
// hlsl has: : SV_Target {
// glsl has: layout(depth_greater) out float gl_FragDepth;
// glsl has: gl_ClipDistance[1] = 9.0;
// glsl has: [[maximally_reconverges]]
// spirv-asm has: DepthGreater
// spirv-asm has: RequireFullQuadsKHR
struct Input
{
    int layer : SV_RenderTargetArrayIndex;
};

[shader("vertex")]
float4 place(int vertex : SV_VertexID, out float far : SV_ClipDistance1, out float near : SV_ClipDistance0) : SV_Position
{
    far = 9;
    near = 7;
    return vertex;
}

[shader("fragment")]
[MaximallyReconverges]
[RequireFullQuads]
float4 paint(Input input, int face : SV_PrimitiveID, out float depth : SV_DepthGreaterEqual) : COLOR
{
    depth = (face - 4) / 2;
    return (input.layer - 4) / 2;
}
