// HLSL ignores `row_major` on the element type of a buffer, so the buffer holds the rows.
// flags: -matrix-layout-row-major
// hlsl has: StructuredBuffer<float2Array> squares
//TEST_INPUT: set squares = ubuffer(data=[1.0 2.0 3.0 4.0], stride=16)
//TEST_INPUT: set result = out ubuffer(count=1, stride=4)
StructuredBuffer<float2x2> squares;
RWStructuredBuffer<float> result;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    result[0] = mul(squares[0], float2(1, 10)).x; // expect result: 21
}
