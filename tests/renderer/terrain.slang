// A height map, tessellated by distance. It binds its own resources by hand, for both APIs.
// flags: -I renderer/support -profile sm_6_6
// targets: hlsl glsl
// hlsl has: cbuffer Terrain : register(b2, space1)
// glsl has: layout(set = 1, binding = 3) uniform texture2D heights;
// glsl has: layout(quads, fractional_odd_spacing, cw) in;
import scene;

ParameterBlock<Scene> world;

[[vk::binding(2, 1)]]
cbuffer Terrain : register(b2, space1)
{
    float3 extent;
    float detail;
    uint2 tiles;
};

[[vk::binding(3, 1)]] Texture2D<float> heights : register(t3, space1);
[[vk::binding(4, 1)]] SamplerState clamping : register(s0, space1);

struct Corner
{
    float2 uv : TEXCOORD0;
};

struct Factors
{
    float edges[4] : SV_TessFactor;
    float inside[2] : SV_InsideTessFactor;
    float level : LEVEL;
};

float3 ground(float2 uv, float level)
{
    return float3(uv.x, heights.SampleLevel(clamping, uv, level), uv.y) * extent;
}

[shader("vertex")]
Corner vertexMain(uint corner : SV_VertexID, uint tile : SV_InstanceID)
{
    return { float2(uint2(tile % tiles.x, tile / tiles.x) + uint2(corner & 1, corner >> 1)) / tiles };
}

Factors measure(InputPatch<Corner, 4> patch)
{
    static const uint2 EDGES[4] = { uint2(0, 2), uint2(0, 1), uint2(1, 3), uint2(2, 3) };
    Factors factors = (Factors)0;
    let diagonal = distance(ground(patch[0].uv, 4), ground(patch[3].uv, 4));
    if (!world.camera.sees(ground(patch[0].uv, 4), diagonal))
        return factors;

    [unroll]
    for (int edge = 0; edge < 4; edge++)
    {
        let middle = ground((patch[EDGES[edge].x].uv + patch[EDGES[edge].y].uv) / 2, 4);
        factors.edges[edge] = clamp(detail / distance(middle, world.camera.position), 1, 63);
    }
    factors.inside[0] = max(factors.edges[1], factors.edges[3]);
    factors.inside[1] = max(factors.edges[0], factors.edges[2]);
    factors.level = 6 - log2(factors.inside[0]);
    return factors;
}

[shader("hull")]
[domain("quad")]
[partitioning("fractional_odd")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(4)]
[maxtessfactor(63.0)]
[patchconstantfunc("measure")]
Corner hullMain(InputPatch<Corner, 4> patch, uint index : SV_OutputControlPointID)
{
    return patch[index];
}

[shader("domain")]
[domain("quad")]
[partitioning("fractional_odd")]
[outputtopology("triangle_cw")]
Varyings domainMain(Factors factors, float2 at : SV_DomainLocation, const OutputPatch<Corner, 4> patch)
{
    Varyings result;
    result.uv = lerp(lerp(patch[0].uv, patch[1].uv, at.x), lerp(patch[2].uv, patch[3].uv, at.x), at.y);
    result.position = ground(result.uv, factors.level);
    result.clip = mul(world.camera.viewProjection, float4(result.position, 1));
    let around = heights.Gather(clamping, result.uv, int2(1, 1));
    result.normal = normalize(float3(around.w - around.z, 1 / extent.y, around.w - around.x));
    return result;
}
