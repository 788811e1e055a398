// Normalises each row of a half-precision matrix by its root mean square. One group takes one row.
static const uint WIDTH = 128;

StructuredBuffer<half4> input;
StructuredBuffer<half4> gain;
RWStructuredBuffer<half4> output;

groupshared float squares[WIDTH];

[numthreads(WIDTH, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID, uint lane: SV_GroupIndex)
{
    float4 value = input[id];
    squares[lane] = dot(value, value);
    GroupMemoryBarrierWithGroupSync();
    for (uint reach = WIDTH / 2; reach > 0; reach /= 2)
    {
        if (lane < reach)
            squares[lane] += squares[lane + reach];
        GroupMemoryBarrierWithGroupSync();
    }
    half scale = half(rsqrt(squares[0] / (4 * WIDTH) + 1e-6));
    output[id] = input[id] * scale * gain[lane];
}
