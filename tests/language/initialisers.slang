// Initialiser lists, and the constructors that a struct is given.
RWStructuredBuffer<int> result;

struct Range { int low; int high = 10; }
struct Span { Range ranges[2]; int2 corner; }
// A list that fits the constructor calls it, so each number here fills a whole vector.
struct Corners { int2 a, b, c; }
struct Counter
{
    int value = 3;
    int step;
    __init() { step = value + 1; }
}
struct Holder { Counter counters[2]; }

static const int primes[] = { 2, 3, 5, 7 };

[numthreads(1, 1, 1)]
void main()
{
    Range range = { 4 };
    result[0] = range.low + range.high;         // expect result: 14
    Span flat = { 1, 2, 3, 4, 5, 6 };
    result[1] = flat.ranges[1].high * flat.corner.x; // expect result: 20
    Span empty = {};
    result[2] = empty.ranges[1].high;           // expect result: 10
    Holder holder = {};
    result[3] = holder.counters[1].step;        // expect result: 4
    int3 same = { 9 }, padded = { 9, 8 };
    result[4] = same.z * 10 + padded.z;         // expect result: 90
    int sized[primes[2]];
    result[5] = sized.getCount();               // expect result: 5
    result[6] = ((Range)0).high;                // expect result: 10
    Corners corners = { 1, 2 };
    result[7] = corners.b.y * 10 + corners.c.x; // expect result: 20
}
