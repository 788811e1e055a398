// Atomics through a reference, on a field, on group-shared memory and on floats.
// targets: cuda hlsl glsl wgsl
// snapshot: hlsl wgsl
//TEST_INPUT: set totals = out ubuffer(count=1, stride=12)
struct Totals
{
    uint threads;
    int largest;
    Atomic<float> weight;
}

RWStructuredBuffer<Totals> totals;
groupshared int largest;

void count(__ref uint tally) { InterlockedAdd(tally, 1); }

[numthreads(8, 1, 1)]
void main(uint id: SV_GroupIndex)
{
    if (id == 0)
        largest = -1;
    GroupMemoryBarrierWithGroupSync();
    InterlockedMax(largest, int(id * 3 % 7));
    count(totals[0].threads);
    totals[0].weight.add(0.5);
    GroupMemoryBarrierWithGroupSync();
    if (id == 0)
        totals[0].largest = largest; // expect totals: 8 6 4
}
