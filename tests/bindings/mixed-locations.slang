// flags: -target glsl
struct Vertex
{
    [[vk::location(2)]] float3 position;
    float3 normal; // error: E39023 no `[vk::location]`
}

[shader("vertex")]
float4 main(Vertex vertex): SV_Position
{
    return float4(vertex.position + vertex.normal, 1);
}
