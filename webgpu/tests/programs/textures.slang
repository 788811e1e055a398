//TEST_INPUT: set white = Texture2D(size=4, content=one)
//TEST_INPUT: set smooth = Sampler
//TEST_INPUT: set sampled = out ubuffer(count=16, stride=4)

Texture2D<float4> white;
SamplerState smooth;
RWStructuredBuffer<float> sampled;

[numthreads(16, 1, 1)]
void computeMain(uint i: SV_DispatchThreadID)
{
    uint width, height;
    white.GetDimensions(width, height);
    sampled[i] = white.SampleLevel(smooth, float2(i, 3) / 16.0, 1.0).g + float(width);
}
