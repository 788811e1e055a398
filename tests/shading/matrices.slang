// Non-square matrices in both layouts, in both kinds of buffer.
// targets: cuda hlsl glsl wgsl
// snapshot: hlsl glsl wgsl
//TEST_INPUT: set stored = out ubuffer(data=[1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0], stride=64)
//TEST_INPUT: set result = out ubuffer(count=14, stride=4)
struct Pair
{
    column_major float2x4 byColumn;
    row_major float2x4 byRow;
}

RWStructuredBuffer<Pair> stored;
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main()
{
    float4 probe = float4(1, 0, 0, 1);
    float2 first = mul(stored[0].byColumn, probe);
    float2 second = mul(stored[0].byRow, probe);
    result[0] = first.x; // expect result: 8 10 5 13
    result[1] = first.y;
    result[2] = second.x;
    result[3] = second.y;

    float4 combined = mul(float2(1, 10), stored[0].byColumn);
    for (int i = 0; i < 4; i++)
        result[4 + i] = combined[i]; // expect result: 21 43 65 87

    float2x2 square = mul(stored[0].byRow, transpose(stored[0].byColumn));
    float2x2 each = square * square * 0.5;
    result[8] = square[0][1]; // expect result: 60 114
    result[9] = square[1][0];
    result[10] = each[0][0]; // expect result: 1250 1800 6498 9800
    result[11] = each[0][1];
    result[12] = each[1][0];
    result[13] = each[1][1];

    stored[0].byColumn[1] = float4(0, -1, -2, -3); // expect stored: 1 3 5 7 0 -1 -2 -3
}
