// A software rasteriser for any shader, with a depth buffer in shared memory.
static const int SIDE = 8;

interface IVarying
{
    static This blend(This a, This b, This c, float3 weights);
}

interface IShader
{
    associatedtype Varying : IVarying;
    Tuple<float4, Varying> vertex(uint index);
    Optional<float> fragment(Varying input);
}

struct Surface : IVarying
{
    float2 uv;
    float3 normal;

    static Surface blend(Surface a, Surface b, Surface c, float3 weights)
    {
        return { mul(weights, float3x2(a.uv, b.uv, c.uv)), mul(weights, float3x3(a.normal, b.normal, c.normal)) };
    }
}

struct Fan : IShader
{
    typealias Varying = Surface;
    float4x4 projection;

    Tuple<float4, Surface> vertex(uint index)
    {
        float angle = 0.77 * (index / 3) + 2.1 * (index % 3);
        float3 position = float3(2.3 * cos(angle), 2.3 * sin(angle), 2 + 0.37 * (index * 5 % 7));
        return makeTuple(mul(projection, float4(position, 1)), Surface(position.xy, normalize(position)));
    }

    Optional<float> fragment(Surface input)
    {
        if (length(input.uv - 0.5) < 0.4)
            return none;
        return saturate(normalize(input.normal).z);
    }
}

// Depth in the high half and brightness in the low, so that the least is the nearest.
groupshared uint pixels[SIDE][SIDE];

float edge(float2 from, float2 to, float2 point)
{
    return determinant(float2x2(to - from, point - from));
}

void draw<S : IShader>(S shader, uint triangle)
{
    float2 screen[3];
    float3 inverseDepths;
    S.Varying varyings[3];
    for (int corner = 0; corner < 3; corner++)
    {
        let output = shader.vertex(3 * triangle + corner);
        inverseDepths[corner] = rcp(output._0.w);
        screen[corner] = (output._0.xy / output._0.w * 0.5 + 0.5) * SIDE;
        varyings[corner] = output._1;
    }
    int2 low = max(int2(floor(min(screen[0], min(screen[1], screen[2])))), 0);
    int2 high = min(int2(ceil(max(screen[0], max(screen[1], screen[2])))), SIDE);
    for (int y = low.y; y < high.y; y++)
        for (int x = low.x; x < high.x; x++)
        {
            float2 center = float2(x, y) + 0.5;
            float3 weights;
            for (int i = 0; i < 3; i++)
                weights[i] = edge(screen[(i + 1) % 3], screen[(i + 2) % 3], center);
            if (any(weights < 0))
                continue;
            weights *= inverseDepths / edge(screen[0], screen[1], screen[2]);
            float depth = 1 / dot(weights, float3(1));
            if (let brightness = shader.fragment(S.Varying.blend(varyings[0], varyings[1], varyings[2], weights * depth)))
                InterlockedMin(pixels[y][x], uint(depth * 1000) << 16 | uint(brightness * 65535));
        }
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(SIDE, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    for (int x = 0; x < SIDE; x++)
        pixels[id][x] = 0xFFFF0000;
    GroupMemoryBarrierWithGroupSync();
    float4x4 projection = {
        { 1.4, 0, 0, 0 },
        { 0, 1.4, 0, 0 },
        { 0, 0, 1, -0.1 },
        { 0, 0, 1, 0 },
    };
    draw(Fan(projection), id);
    GroupMemoryBarrierWithGroupSync();
    float row = 0;
    for (int x = 0; x < SIDE; x++)
        row += (pixels[id][x] & 0xFFFF) / 65535.0;
    result[id] = row;
    // expect result: 3.91194 5.8591 6.20284 7.27779 5.48693 5.54383 5.93765 3.96693
}
