// Choices and literals that trip a target's compiler when they are written plainly.
// targets: cuda hlsl glsl wgsl
// wgsl has: 0x1.fffffep127f
// hlsl lacks: ? float2x3
//TEST_INPUT: set input = ubuffer(data=[1.0 2.0 3.0], stride=4)
//TEST_INPUT: set result = out ubuffer(count=3, stride=4)
StructuredBuffer<float> input;
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main()
{
    float3 v = float3(input[0], input[1], input[2]);
    float2x3 chosen = v.x < v.y ? float2x3(v.zxy, v) : float2x3(v, float3(7, 8, 9));
    result[0] = chosen[0].x; // expect result: 3 0 1
    result[1] = float(select(v.z > 0, v.x >= v.y, v.x < v.z));
    result[2] = min(v.x, float.maxValue);
}
