// What cannot pass from one stage to the next.

interface IMaterial {}
struct Corner { float depth : SV_Depth; } // error: E30702

[shader("geometry")] [maxvertexcount(3)]
void corners(triangle float4 points[3] : POINT, inout TriangleStream<Corner> stream) {}

[shader("vertex")] float4 shade(IMaterial material) : SV_Position { return 0.0; } // error: E39028
[shader("vertex")] float4[2] both() : COLOR { return {}; } // error: E38012
[shader("raygeneration")] float trace() { return 1.0; } // error: E39017
