// A SPIR-V function takes only whole locals by reference, yet an atomic must reach the place itself.
// targets: spirv
//TEST_INPUT: ubuffer(data=[0 0 0 0], stride=4):out,name=result
RWStructuredBuffer<int> result;
groupshared int counts[2];
static int2 pair = int2(3, 4);

void count(inout int bins[2], int bin) { InterlockedAdd(bins[bin], 1); }
void twice(inout int value) { value *= 2; }

[numthreads(4, 1, 1)]
void main(int id: SV_DispatchThreadID)
{
    if (id < 2)
        counts[id] = 0;
    GroupMemoryBarrierWithGroupSync();
    count(counts, id / 3);
    GroupMemoryBarrierWithGroupSync();
    twice(pair.y);
    result[id] = counts[id % 2] + pair.y;
    twice(result[id]); // expect result: 22 18 22 18
}
