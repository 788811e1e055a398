// targets: cuda
//TEST_INPUT: Texture2D(size=8, arrayLength=3):name layers
//TEST_INPUT: TextureCube(content=zero):name sky
//TEST_INPUT: Sampler:name smooth
//TEST_INPUT: set result = out ubuffer(stride=4, count=5)
Texture2DArray<float4> layers;
TextureCube<float4> sky;
SamplerState smooth;
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main()
{
    uint width, height, count;
    layers.GetDimensions(width, height, count);
    result[0] = width;                                                     // expect result: 8
    result[1] = count;                                                     // expect result: 3
    result[2] = layers.SampleLevel(smooth, float3(0.3, 7.9, 2), 1.5).g;    // expect result: 1
    result[3] = layers.Load(int4(0, 0, 1, 3)).a;                           // expect result: 1
    result[4] = 2 + sky.SampleLevel(smooth, float3(-1, 0.2, 0.4), 0).r;    // expect result: 2
}
