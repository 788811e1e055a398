// The patch constants are worked out from the finished control points, and only they are given once for each patch.
// glsl has: layout(location = 1) patch out vec3
// glsl has: layout(location = 1) patch in vec3
// glsl has: layout(location = 0) out vec3 normal;
struct Point
{
    float3 position : POSITION;
};

struct Constants
{
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
    float3 centre : CENTRE;
};

Constants average(const OutputPatch<Point, 3> points)
{
    return { { 4, 4, 4 }, 4, (points[0].position + points[1].position + points[2].position) / 3 };
}

[shader("hull")]
[domain("tri")]
[partitioning("integer")]
[outputtopology("triangle_ccw")]
[outputcontrolpoints(3)]
[patchconstantfunc("average")]
Point inflate(InputPatch<Point, 3> patch, uint index : SV_OutputControlPointID)
{
    return { normalize(patch[index].position) };
}

[shader("domain")]
[domain("tri")]
float4 evaluate(Constants constants, const OutputPatch<Point, 3> points, float3 weights : SV_DomainLocation,
    out float3 normal : NORMAL) : SV_Position
{
    normal = normalize(constants.centre);
    return float4(mul(weights, float3x3(points[0].position, points[1].position, points[2].position)), 1);
}
