// Reductions, scans and exchanges over a whole wave, and over the lanes that take a branch.
// targets: cuda hlsl glsl
RWStructuredBuffer<uint> whole;
RWStructuredBuffer<uint> divergent;

[numthreads(32, 1, 1)]
void main(uint lane: SV_DispatchThreadID)
{
    uint all[6] = {
        WaveActiveSum(lane),             // expect whole: 496
        WavePrefixSum(lane),             // expect whole: 36
        WaveActiveMax(uint2(1, lane)).y, // expect whole: 31
        QuadReadAcrossY(lane),           // expect whole: 11
        WaveMatch(lane / 4).x,           // expect whole: 0xF00
        WaveClusteredRotate(lane, 7, 8), // expect whole: 8
    };
    if (lane % 3 == 0)
    {
        uint some[5] = {
            WaveActiveCountBits(true),   // expect divergent: 11
            WavePrefixProduct(lane + 1), // expect divergent: 28
            WaveActiveBitOr(lane),       // expect divergent: 31
            WaveReadLaneFirst(lane + 5), // expect divergent: 5
            WaveMultiPrefixSum(lane, WaveMatch(lane % 2)), // expect divergent: 3
        };
        for (int i = 0; i < 5 && lane == 9; i++)
            divergent[i] = some[i];
    }
    for (int i = 0; i < 6 && lane == 9; i++)
        whole[i] = all[i];
}
