// A vertex shader passes its instance on under the same semantic, which takes a location outside Direct3D.
// targets: hlsl
// glsl has: layout(location = 1) out uint
// glsl has: layout(location = 1) flat in uint
// wgsl has: @location(1) @interpolate(flat)
struct Varyings
{
    float2 uv : TEXCOORD;
    uint instance : SV_InstanceID;
    float4 position : SV_Position;
};

[shader("vertex")]
Varyings place(float2 uv, uint instance : SV_InstanceID)
{
    return { uv, instance, float4(uv, 0, 1) };
}

[shader("fragment")]
float4 paint(Varyings input) : SV_Target
{
    return input.instance;
}
