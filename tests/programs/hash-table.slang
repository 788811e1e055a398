// A table that threads fill together with atomics. What is read from it does not depend on who came first.
//TEST_INPUT: set table.slots = ubuffer(stride=16, count=32)
//TEST_INPUT: set table.statistics = ubuffer(stride=4, count=4)
interface IKey
{
    // Never zero, and different for different keys.
    uint fingerprint();
}

struct Cell : IKey
{
    int2 position;

    uint fingerprint() { return uint(position.x + 128) << 8 | uint(position.y + 128); }
}

struct Edge : IKey
{
    uint from;
    uint to;

    uint fingerprint() { return 0x1000000 | min(from, to) << 12 | max(from, to); }
}

struct Slot
{
    uint key;
    Atomic<uint> count;
    int least;
    uint owners;
}

[Flags]
enum Event
{
    Inserted,
    Found,
    Full,
}

struct Table
{
    static const uint CAPACITY = 32;
    RWStructuredBuffer<Slot> slots;
    RWByteAddressBuffer statistics;

    static uint home(uint key) { return key * 2654435761u >> 27; }

    Event claim(uint key, out uint index)
    {
        for (uint probe = 0; probe < CAPACITY; probe++)
        {
            index = (home(key) + probe) % CAPACITY;
            uint before;
            InterlockedCompareExchange(slots[index].key, 0, key, before);
            if (before == 0)
                return Event.Inserted;
            if (before == key)
                return Event.Found;
        }
        return Event.Full;
    }

    void record<K : IKey>(K key, int value, uint owner)
    {
        uint index;
        Event event = claim(key.fingerprint(), index);
        uint ignored;
        statistics.InterlockedAdd(4 * firstbitlow(uint(event)), 1, ignored);
        if (uint(event & (Event.Inserted | Event.Found)) == 0)
            return;
        slots[index].count.add(1);
        InterlockedMin(slots[index].least, value);
        InterlockedOr(slots[index].owners, 1u << owner);
    }

    Optional<uint> find(IKey key)
    {
        uint wanted = key.fingerprint(), index = home(wanted);
        while (slots[index].key != wanted)
        {
            if (slots[index].key == 0)
                return none;
            index = (index + 1) % CAPACITY;
        }
        return index;
    }
}

uniform Table table;

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    for (int i = 0; i < 3; i++)
    {
        table.record(Cell(int2(id / 3, i - 1)), -int(id) * i, id);
        table.record(Edge(id % 4, (id + i) % 4), -i, id);
    }
    AllMemoryBarrierWithGroupSync();

    IKey key = Cell(int2(id / 2, 1));
    if (id % 2 == 1)
        key = Edge(id / 2, 1);
    float found = -1;
    if (let index = table.find(key))
        found = 100 * table.slots[index].count.load() + table.slots[index].least + 0.5 * table.slots[index].owners;
    result[id] = found + 0.25 * table.statistics.Load(0);
    // expect result: 304.25 212.25 322.75 221.75 286.75 220.75 3.75 487.75
}
