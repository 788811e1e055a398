// A material graph whose leaves are textures and procedures, with resources inside structs and a parameter block.
//TEST_INPUT: set material.base.image = Texture2D(size=8, content=one)
//TEST_INPUT: set material.base.tint = {0.8, 0.5, 0.2, 1.0}
//TEST_INPUT: set material.detail.image = Texture2D(size=4, content=zero)
//TEST_INPUT: set material.detail.tint = {1.0, 1.0, 1.0, 1.0}
//TEST_INPUT: set material.ramp = ubuffer(data=[0.0 0.1 0.5 0.6 1.0], stride=4)
//TEST_INPUT: set sky = TextureCube(size=4, content=one)
//TEST_INPUT: set scratch = RWTexture2D(format=R32Float, size=8, content=zero, mipMaps=1)
interface INode
{
    float4 evaluate(float2 uv);
}

struct Sampled : INode
{
    Texture2D<float4> image;
    SamplerState state;
    float4 tint;

    float4 evaluate(float2 uv) { return tint * image.SampleLevel(state, uv, 0); }
}

struct Checker : INode
{
    int2 cells;

    float4 evaluate(float2 uv)
    {
        int2 cell = int2(floor(uv * cells));
        return float((cell.x ^ cell.y) & 1);
    }
}

struct Noise<let OCTAVES : int> : INode
{
    static float corner(int2 cell)
    {
        uint bits = uint(cell.x) * 374761393u + uint(cell.y) * 668265263u;
        return float((bits ^ bits >> 13) * 1274126177u >> 16) / 65535;
    }

    float4 evaluate(float2 uv)
    {
        float sum = 0;
        [ForceUnroll]
        for (int octave = 1; octave <= OCTAVES; octave++)
        {
            float2 p = uv * (1 << octave), t = smoothstep(0, 1, frac(p));
            int2 cell = int2(floor(p));
            float low = lerp(corner(cell), corner(cell + int2(1, 0)), t.x);
            float high = lerp(corner(cell + int2(0, 1)), corner(cell + 1), t.x);
            sum += ldexp(lerp(low, high, t.y), float(-octave));
        }
        return sum;
    }
}

struct Mix<A : INode, B : INode, Mask : INode> : INode
{
    A a;
    B b;
    Mask mask;

    float4 evaluate(float2 uv) { return lerp(a.evaluate(uv), b.evaluate(uv), mask.evaluate(uv).r); }
}

Mix<A, B, Mask> mixed<A : INode, B : INode, Mask : INode>(A a, B b, Mask mask)
{
    return { a, b, mask };
}

float remap(StructuredBuffer<float> ramp, float value)
{
    uint count, stride;
    ramp.GetDimensions(count, stride);
    float position = saturate(value) * (count - 1);
    uint below = min(uint(position), count - 2);
    return lerp(ramp[below], ramp[below + 1], position - below);
}

struct Material
{
    Sampled base;
    Sampled detail;
    StructuredBuffer<float> ramp;
}

ParameterBlock<Material> material;
TextureCube<float4> sky;
SamplerState skySampler;
RWTexture2D<float> scratch;

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    let graph = mixed(mixed(material.base, material.detail, Noise<3>()), Noise<2>(), Checker(int2(3, 2)));
    float4 color = graph.evaluate(float2(0.11 * id + 0.03, 0.37));
    uint width, height;
    material.base.image.GetDimensions(width, height);
    scratch[uint2(id, 1)] = remap(material.ramp, color.g);
    AllMemoryBarrierWithGroupSync();
    float ambient = sky.SampleLevel(skySampler, float3(1, color.rb), 0).a;
    result[id] = color.r + scratch[uint2(7 - id, 1)] + ambient / width;
    // expect result: 0.562865 0.56598 0.929616 1.149 1.15264 0.717508 0.531059 0.528428
}
