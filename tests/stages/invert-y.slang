// flags: -fvk-invert-y
// glsl has: gl_Position.y = -gl_Position.y;
// hlsl lacks: -position
[shader("vertex")]
void main(float2 corner, out float4 position: SV_Position)
{
    position.xy = corner;
    position.zw = float2(0, 1);
}
