// Each family of texture operation, and the extensions that only some of them need.
// flags: -entry main -stage fragment
// snapshot: hlsl glsl wgsl
Texture2D albedo;
Texture2DArray<float2> layers;
Texture2D<float> shadowMap;
Sampler2D combined;
SamplerState linearSampler;
SamplerComparisonState shadowSampler;
[format("rgba8")] WTexture2D<float4> preview;

float4 main(float4 position: SV_Position, float2 uv: TEXCOORD): SV_Target
{
    uint width, height;
    albedo.GetDimensions(width, height);
    float4 color = albedo.Sample(linearSampler, uv, int2(1, 0)) + albedo.Load(int3(width / 2, height / 2, 0));
    color.xy += layers.SampleLevel(linearSampler, float3(uv, 2), 1);
    color += albedo.GatherGreen(linearSampler, uv) * combined.SampleBias(uv, 0.5);
    preview.Store(uint2(position.xy), color);
    return color * shadowMap.SampleCmpLevelZero(shadowSampler, uv, position.z);
}
