// flags: -fvk-t-shift 10 all -fvk-u-shift 20 0
// glsl has: layout(binding = 13) uniform texture2D placed;
// glsl has: layout(binding = 10) uniform texture2D free;
// glsl has: layout(binding = 20, std430) buffer
Texture2D placed : register(t3);
Texture2D free;
RWStructuredBuffer<float4> result;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    result[0] = placed[uint2(0)] + free[uint2(0)];
}
