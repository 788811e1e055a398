// Vulkan and WebGPU take only literal texel offsets, so the loops that count through them are unrolled.
// targets: hlsl glsl wgsl
// glsl has: ivec2(1, -1))
// glsl has: ivec2(0, -1))
//TEST_INPUT: Texture2D(size=4, content=one):name=picture
//TEST_INPUT: Sampler:name=filter
//TEST_INPUT: ubuffer(data=[0 0 0], stride=4):out,name=result
Texture2D picture;
SamplerState filter;
RWStructuredBuffer<float> result;

static const int2 CROSS[2] = { int2(1, 0), int2(0, -1) };

float2 tap(int2 offset)
{
    return picture.SampleLevel(filter, 0.375, 0, offset).xy;
}

[numthreads(1, 1, 1)]
void main()
{
    float2 sum = 0;
    for (int y = 1; y >= -1; y--)
    {
        for (int x = -1; x <= 1; x++)
        {
            if (x == 0 && y == 0)
                continue;
            if (sum.x > 10)
                break;
            sum += tap(int2(x, y)) * (x + 2);
        }
    }
    result[0] = sum.x;
    result[1] = sum.y;
    for (uint i = 0; i < 2; i++)
        result[2] += tap(CROSS[i]).x;
    // expect result: 11 11 2
}
