// targets: cuda hlsl glsl
//TEST_INPUT: set stored = out ubuffer(data=[1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0], stride=32)
struct Both
{
    column_major float2x2 byColumn;
    row_major float2x2 byRow;
}

RWStructuredBuffer<Both> stored;

[numthreads(2, 1, 1)]
void main(uint row: SV_DispatchThreadID)
{
    float2 first = stored[0].byColumn[row];
    stored[0].byColumn[row] = stored[0].byRow[row];
    stored[0].byRow[row] = first; // expect stored: 5 6 7 8 1 3 2 4
}
