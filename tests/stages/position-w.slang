// flags: -fvk-use-dx-position-w
// glsl has: 1.0 / 
[shader("fragment")]
float4 paint(float4 position : SV_Position) : SV_Target
{
    return position.w;
}
