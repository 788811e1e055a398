// snapshot: hlsl glsl
struct Task
{
    float scale;
}

struct Vertex
{
    float4 position: SV_Position;
    float2 uv: TEXCOORD;
}

struct Face
{
    uint material: MATERIAL;
    bool hidden: SV_CullPrimitive;
}

groupshared Task task;

[shader("amplification")]
[numthreads(1, 1, 1)]
void amplify()
{
    task.scale = 0.5;
    DispatchMesh(1, 1, 1, task);
}

[shader("mesh")]
[numthreads(3, 1, 1)]
[outputtopology("triangle")]
void build(uint id: SV_GroupIndex, in payload Task given, OutputVertices<Vertex, 3> corners,
    OutputIndices<uint3, 1> triangles, out primitives Face faces[1])
{
    SetMeshOutputCounts(3, 1);
    float2 uv = float2(id & 1, id >> 1);
    corners[id] = { float4(uv * given.scale, 0, 1), uv };
    if (id == 0)
    {
        triangles[0] = uint3(0, 1, 2);
        faces[0].material = 7;
        faces[0].hidden = false;
    }
}
