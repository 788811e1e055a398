// snapshot: hlsl glsl
struct Vertex
{
    float4 position: SV_Position;
    float3 color: COLOR;
}

void emit(inout LineStream<Vertex> lines, Vertex vertex) { lines.Append(vertex); }

[shader("geometry")]
[maxvertexcount(4)]
void outline(triangle Vertex corners[3], inout LineStream<Vertex> lines)
{
    for (int i = 0; i < 4; i++)
        emit(lines, corners[i % 3]);
    lines.RestartStrip();
}
