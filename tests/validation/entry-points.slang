// Each stage has its own system values and its own needs.
struct Interpolated
{
    float4 position : SV_Position;
    uint corner : SV_VertexID;              // error: E30702 cannot read
};

[shader("fragment")]
float4 shade(Interpolated input) : SV_Target { return input.position; }

[shader("compute")] [numthreads(1, 1, 1)]
void step(float2 group : SV_GroupID) {}     // error: E30701 uint3

[shader("vertex")]
float4 place(uint id : SV_VertexNumber) : SV_Position { return id; } // error: E49999

[shader("geometry")]
void expand(point float4 p[1] : SV_Position, inout LineStream<float4> lines) {} // error: E38046
