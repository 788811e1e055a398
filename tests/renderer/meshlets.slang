// Static meshes as meshlets, culled a wave at a time, into a visibility buffer.
// flags: -I renderer/support -profile sm_6_6
// targets: hlsl glsl
// glsl has: taskPayloadSharedEXT
// glsl has: perprimitiveEXT
import scene;

static const uint BATCH = 32;
static const uint MOST_VERTICES = 64;
static const uint MOST_TRIANGLES = 124;

struct Meshlet
{
    float4 bounds;
    uint instance;
    uint firstVertex;
    uint firstTriangle;
    uint vertexCount : 8;
    uint triangleCount : 8;
};

struct Survivors
{
    uint meshlets[BATCH];
};

struct Face
{
    uint id : SV_PrimitiveID;
    nointerpolation uint meshlet : MESHLET;
    bool isHidden : SV_CullPrimitive;
};

ParameterBlock<Scene> world;
StructuredBuffer<Meshlet> meshlets;

groupshared Survivors survivors;
groupshared float2 onScreen[MOST_VERTICES];

[shader("amplification")]
[numthreads(BATCH, 1, 1)]
void cull(uint index : SV_DispatchThreadID, uniform uint count)
{
    bool isSeen = index < count;
    if (isSeen)
    {
        let meshlet = meshlets[index];
        isSeen = world.camera.sees(world.instances[meshlet.instance].place(meshlet.bounds.xyz), meshlet.bounds.w);
    }
    if (isSeen)
        survivors.meshlets[WavePrefixCountBits(isSeen)] = index;
    DispatchMesh(WaveActiveCountBits(isSeen), 1, 1, survivors);
}

[shader("mesh")]
[outputtopology("triangle")]
[numthreads(128, 1, 1)]
void build(uint thread : SV_GroupThreadID, uint group : SV_GroupID, in payload Survivors given,
    out vertices Varyings corners[MOST_VERTICES], out indices uint3 triangles[MOST_TRIANGLES],
    out primitives Face faces[MOST_TRIANGLES])
{
    let meshlet = meshlets[given.meshlets[group]];
    let instance = world.instances[meshlet.instance];
    SetMeshOutputCounts(meshlet.vertexCount, meshlet.triangleCount);
    if (thread < meshlet.vertexCount)
    {
        let vertex = world.vertices[meshlet.firstVertex + thread];
        let position = instance.place(vertex.position);
        let clip = mul(world.camera.viewProjection, float4(position, 1));
        corners[thread] = { clip, position, instance.turn(vertex.unpackNormal()), vertex.unpackUv() };
        onScreen[thread] = clip.xy / clip.w;
    }
    GroupMemoryBarrierWithGroupSync();
    if (thread < meshlet.triangleCount)
    {
        let corner = world.indices.Load(4 * (meshlet.firstTriangle + thread)) >> uint3(0, 8, 16) & 0xFF;
        let edges = float2x2(onScreen[corner.y] - onScreen[corner.x], onScreen[corner.z] - onScreen[corner.x]);
        triangles[thread] = corner;
        faces[thread].id = thread;
        faces[thread].meshlet = given.meshlets[group];
        faces[thread].isHidden = determinant(edges) <= 0;
    }
}

[shader("fragment")]
[earlydepthstencil]
uint identify(Varyings input, nointerpolation uint meshlet : MESHLET, int face : SV_PrimitiveID) : SV_Target
{
    return meshlet << 7 | face;
}
