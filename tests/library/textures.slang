// Stores, loads, samples and sizes.
//TEST_INPUT: Texture2D(size=4, content=one):name=ones
//TEST_INPUT: RWTexture2D(format=R32Float, size=8, content=zero):name=image
//TEST_INPUT: Sampler:name=linearSampler
//TEST_INPUT: ubuffer(count=4, stride=4):out,name=result
// targets: cuda hlsl glsl wgsl
Texture2D<float4> ones;
RWTexture2D<float> image;
SamplerState linearSampler;
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main()
{
    image[uint2(2, 5)] = 1.5;
    image[uint2(2, 5)] += 1;
    result[0] = image.Load(int2(2, 5));                            // expect result: 2.5
    result[1] = ones.SampleLevel(linearSampler, float2(0.5), 0).y; // expect result: 1
    result[2] = ones.Load(int3(1, 1, 0)).x;                        // expect result: 1
    uint width, height;
    image.GetDimensions(width, height);
    result[3] = width + height;                                    // expect result: 16
}
