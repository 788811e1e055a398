// A group of 40 threads is a wave of 32 and a wave of 8, whatever runs beside it.
// flags: -compute-dispatch 2,1,1
// targets: cuda hlsl glsl
RWStructuredBuffer<uint> result;

[numthreads(40, 1, 1)]
void main(uint3 group: SV_GroupID, uint index: SV_GroupIndex)
{
    if (index % 2 == 1)
    {
        uint odd = WaveActiveSum(index);
        if (WaveIsFirstLane())
            result[2 * group.x + index / 32] = odd; // expect result: 256 144 256 144
    }
}
