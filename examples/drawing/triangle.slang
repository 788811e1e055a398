// A first triangle
//
// The vertex shader places three corners, and the fragment shader colours the
// pixels between them.

import playground;

[playground::TIME]
uniform float time;

uniform float2 resolution;

struct Corner
{
    float4 position : SV_Position;
    float3 color : COLOR;
};

[shader("vertex")]
Corner place(uint index: SV_VertexID)
{
    float angle = 2.094 * index + 0.5 * time;
    float2 point = 0.8 * float2(-sin(angle), cos(angle));

    Corner corner;
    corner.position = float4(point.x * resolution.y / resolution.x, point.y, 0.0, 1.0);
    corner.color = float3(index == 0, index == 1, index == 2);
    return corner;
}

[shader("fragment")]
float4 shade(Corner corner) : SV_Target
{
    return float4(sqrt(corner.color), 1.0);
}
