RWStructuredBuffer<float> result;
groupshared float partial[8];

[numthreads(8, 1, 1)]
void main(uint id: SV_GroupIndex)
{
    if (id < 6)
        partial[id] = id;
    GroupMemoryBarrierWithGroupSync();
    result[id] = partial[id]; // fault: E90104 thread (6, 0, 0)
}
