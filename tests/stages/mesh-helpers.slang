// A helper fills a vertex, and Vulkan's flip of y reaches each way of writing a position.
// flags: -fvk-invert-y
// glsl has: vec4(1.0, -1.0, 1.0, 1.0)
// glsl has: gl_Position.y = -
// targets: hlsl
struct Vertex
{
    float4 position : SV_Position;
};

void place(out Vertex vertex, uint id)
{
    vertex.position = float4(id & 1, id >> 1, 0, 1);
}

[shader("mesh")]
[numthreads(3, 1, 1)]
[outputtopology("triangle")]
void build(uint id : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[1])
{
    SetMeshOutputCounts(3, 1);
    place(corners[id], id);
    if (id == 2)
        corners[id].position.y = id;
    triangles[0] = uint3(0, 1, 2);
}
