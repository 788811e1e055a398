// Every thread of a group updates the same words.
RWStructuredBuffer<int> plain;
RWStructuredBuffer<Atomic<uint>> typed;
RWByteAddressBuffer bytes;
RWStructuredBuffer<uint> result;
groupshared uint seen;

[numthreads(8, 1, 1)]
void main(uint id: SV_DispatchThreadID)
{
    if (id == 0)
        seen = 0;
    GroupMemoryBarrierWithGroupSync();

    InterlockedAdd(plain[0], id);         // expect plain: 28
    InterlockedMin(plain[1], 3 - int(id)); // expect plain: -4
    InterlockedOr(seen, 1u << id);
    typed[0].increment();
    typed[0] += 2;
    bytes.InterlockedMax(4, id * 3);
    AllMemoryBarrierWithGroupSync();

    if (id == 0)
    {
        result[0] = seen;                          // expect result: 255
        result[1] = typed[0].compareExchange(24, 1); // expect result: 24
        result[2] = typed[0].load();               // expect result: 1
        result[3] = bytes.Load2(0).y;              // expect result: 21
    }
}
