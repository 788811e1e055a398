// Contact shadows by ray queries, an exposure histogram, and tone mapping over a full-screen triangle.
// flags: -I renderer/support -profile sm_6_6
// targets: hlsl glsl
// glsl has: #extension GL_EXT_ray_query : require
import scene;

ParameterBlock<Scene> world;

struct Inputs
{
    Texture2D colour;
    Texture2D reflected;
    Texture2DMS<float, 4> depth;
    SamplerState smooth;
};

Inputs inputs;
Texture2D<float3> bloom[5];
RaytracingAccelerationStructure geometry;
globallycoherent RWStructuredBuffer<uint> histogram;
[format("r8")] RWTexture2D<unorm float> occlusion;
uniform float3 toSun;
uniform float bloomWeights[5];

groupshared uint bins[64];

[shader("compute")]
[numthreads(8, 8, 1)]
void measure(uint2 pixel : SV_DispatchThreadID, uint thread : SV_GroupIndex, uniform uint2 size)
{
    bins[thread] = 0;
    GroupMemoryBarrierWithGroupSync();
    if (all(pixel < size))
    {
        let luminance = dot(inputs.colour[pixel].rgb, float3(0.2126, 0.7152, 0.0722));
        InterlockedAdd(bins[uint(clamp(log2(luminance) * 3 + 32, 0, 63))], 1);

        let position = world.camera.unproject((pixel + 0.5) / size, inputs.depth.Load(pixel, 0));
        RayQuery<RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH> query;
        query.TraceRayInline(geometry, RAY_FLAG_NONE, 0xFF, { position, 0.01, toSun, 0.5 });
        while (query.Proceed())
        {
            if (query.CandidateType() == CANDIDATE_NON_OPAQUE_TRIANGLE)
                query.CommitNonOpaqueTriangleHit();
        }
        occlusion[pixel] = query.CommittedStatus() == COMMITTED_NOTHING ? 1 : query.CommittedRayT() * 2;
    }
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(histogram[thread], bins[thread]);
}

[shader("vertex")]
void cover(uint corner : SV_VertexID, out float4 clip : SV_Position, out noperspective float2 uv : TEXCOORD)
{
    uv = float2(corner << 1 & 2, corner & 2);
    clip = float4(uv * 2 - 1, 0, 1);
}

[shader("fragment")]
float4 toneMap(float4 pixel : SV_Position, noperspective float2 uv : TEXCOORD, out float depth : SV_Depth) : SV_Target
{
    var colour = inputs.colour.Load(int3(pixel.xy, 0)).rgb + inputs.reflected.Sample(inputs.smooth, uv).rgb;
    [ForceUnroll]
    for (int level = 0; level < 5; level++)
        colour += bloomWeights[level] * bloom[level].Sample(inputs.smooth, uv, int2(level & 1, 0));
    colour *= world.camera.exposure;
    depth = inputs.depth.Load(int2(pixel.xy), 0);
    return float4(pow(colour / (1 + colour), 1 / 2.2), 1);
}
