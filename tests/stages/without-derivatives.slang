// A stage with no derivatives samples level 0, and a fragment shader that calls the same function does not.
// hlsl has: heights.SampleLevel(smooth, uv, 0.0f)
// hlsl has: heights.Sample(smooth, uv)
// hlsl has: heights.SampleLevel(smooth, uv, 2.0f)
// wgsl has: textureSampleLevel(heights, smooth_1, uv, 0.0)
// wgsl has: textureSample(heights, smooth_1, uv)
// glsl has: derivative_group_quadsNV
Texture2D heights;
SamplerState smooth;
RWStructuredBuffer<float4> result;

float4 height(float2 uv)
{
    return heights.Sample(smooth, uv);
}

[shader("vertex")]
float4 displace(float2 uv) : SV_Position
{
    return height(uv) + heights.SampleBias(smooth, uv, 2);
}

[shader("fragment")]
float4 paint(float2 uv) : SV_Target
{
    return height(uv);
}

[shader("compute")]
[numthreads(4, 4, 1)]
void inQuads(uint2 id : SV_DispatchThreadID)
{
    result[id.x] = height(id);
}
