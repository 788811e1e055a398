// Atomics that CUDA has no function for become loops around compare-and-swap.
// targets: cuda cpp
// cuda has: atomicAdd(&counts[0], 2u)
RWStructuredBuffer<uint> counts;
RWStructuredBuffer<Atomic<int64_t>> wide;
RWStructuredBuffer<Atomic<float>> extremes;

[numthreads(4, 1, 1)]
void main(uint id: SV_DispatchThreadID)
{
    InterlockedAdd(counts[0], 2);          // expect counts: 8
    wide[0].add(-int64_t(id) << 32);       // expect wide: -25769803776
    wide[1].min(-int64_t(id));             // expect wide: -3
    extremes[0].max(id * 0.5);             // expect extremes: 1.5
}
