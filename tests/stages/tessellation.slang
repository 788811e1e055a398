// snapshot: hlsl glsl
struct Point
{
    float3 position: POSITION;
}

struct Factors
{
    float edges[3]: SV_TessFactor;
    float inside: SV_InsideTessFactor;
    float height: HEIGHT;
}

Factors measure(InputPatch<Point, 3> patch)
{
    float detail = distance(patch[0].position, patch[1].position);
    return { { detail, detail, detail }, detail, 0.5 };
}

[shader("hull")]
[domain("tri")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("measure")]
Point hullMain(InputPatch<Point, 3> patch, uint index: SV_OutputControlPointID)
{
    return patch[index];
}

[shader("domain")]
[domain("tri")]
float4 domainMain(Factors factors, float3 weights: SV_DomainLocation, const OutputPatch<Point, 3> patch): SV_Position
{
    float3 position = patch[0].position * weights.x + patch[1].position * weights.y + patch[2].position * weights.z;
    return float4(position + float3(0, factors.height, 0), 1);
}
