// A bitonic sort in shared memory and a heap in registers, under orders that are composed from smaller ones.
import support.containers;
import support.random;

struct Draw
{
    uint8_t layer;
    bool transparent;
    float depth;
    int id;
}

interface IOrder<T>
{
    int compare(T a, T b);
}

struct ByLayer : IOrder<Draw>
{
    int compare(Draw a, Draw b) { return int(a.layer) - int(b.layer); }
}

// Opaque draws go front to back, and then transparent ones back to front.
struct ByDepth : IOrder<Draw>
{
    int compare(Draw a, Draw b)
    {
        if (a.transparent != b.transparent)
            return a.transparent ? 1 : -1;
        return int(sign(a.depth - b.depth)) * (a.transparent ? -1 : 1);
    }
}

struct Lexical<T, A : IOrder<T>, B : IOrder<T>> : IOrder<T>
{
    A major;
    B minor;

    int compare(T a, T b)
    {
        int order = major.compare(a, b);
        return order != 0 ? order : minor.compare(a, b);
    }
}

struct Natural<T : IComparable> : IOrder<T>
{
    int compare(T a, T b) { return a < b ? -1 : (a == b ? 0 : 1); }
}

struct Heap<T, O : IOrder<T>>
{
    Stack<T, 16> items;
    O order;

    [mutating] void insert(T item)
    {
        int at = items.count;
        items.push(item);
        for (; at > 0 && order.compare(item, items[(at - 1) / 2]) < 0; at = (at - 1) / 2)
            items[at] = items[(at - 1) / 2];
        items[at] = item;
    }

    [mutating] T takeLeast()
    {
        T least = items[0], last = items.pop().value;
        int at = 0;
        for (int child = 1; child < items.count; child = 2 * at + 1)
        {
            if (child + 1 < items.count && order.compare(items[child + 1], items[child]) < 0)
                child++;
            if (order.compare(last, items[child]) <= 0)
                break;
            items[at] = items[child];
            at = child;
        }
        items[at] = last;
        return least;
    }
}

groupshared Draw draws[16];

void sortDraws(IOrder<Draw> order, uint id)
{
    for (uint size = 2; size <= 16; size <<= 1)
        for (uint gap = size >> 1; gap > 0; gap >>= 1)
        {
            GroupMemoryBarrierWithGroupSync();
            uint low = 2 * id - (id & (gap - 1));
            Draw a = draws[low], b = draws[low + gap];
            if ((order.compare(a, b) > 0) == ((low & size) == 0))
            {
                draws[low] = b;
                draws[low + gap] = a;
            }
        }
    GroupMemoryBarrierWithGroupSync();
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    var random = Lehmer(id * 7919);
    for (uint i = id; i < 16; i += 8)
        draws[i] = { uint8_t(random.next() % 3), random.next() % 2 == 0, random.uniformFloat(), int(i) };
    sortDraws(Lexical<Draw, ByLayer, ByDepth>(ByLayer(), ByDepth()), id);

    var heap = Heap<float, Natural<float>>(Stack<float, 16>(), Natural<float>());
    for (int i = 0; i < 16; i++)
        heap.insert(draws[i].depth);
    for (uint i = 0; i < id; i++)
        heap.takeLeast();
    result[id] = draws[2 * id].id + heap.takeLeast();
    // expect result: 4.12878 14.1895 3.20926 2.24265 15.3587 12.3996 5.43914 9.45279
}
