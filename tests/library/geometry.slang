// Products of non-square matrices, determinants and directions.
// targets: cuda cpp hlsl glsl wgsl
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main(uint id: SV_DispatchThreadID)
{
    let wide = float2x3(1, 2, 3, 4, 5, 6) + float(id);
    result[0] = mul(wide, float3(1, 0, -1)).y;         // expect result: -2
    result[1] = mul(float2(1, 2), wide).z;             // expect result: 15
    result[2] = mul(wide, transpose(wide))[0][1];      // expect result: 32
    result[3] = determinant(float3x3(2, 0, 1, 1, 3, 2, 1, 1, 4) + float(id)); // expect result: 18
    result[4] = determinant(float4x4(1, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, 0) + float(id)); // expect result: 30
    result[5] = cross(wide[0], wide[1]).y;             // expect result: 6
    result[6] = normalize(float2(3, 4) + float(id)).x; // expect result: 0.6
    result[7] = reflect(float2(1, -1), float2(id, 1)).y; // expect result: 1
    result[8] = length(refract(normalize(float2(4, -1)), float2(id, 1), 1.5)); // expect result: 0
    result[9] = float(all(wide) && !any(wide > 6));    // expect result: 1
}
