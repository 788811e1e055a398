// Long arrays live in memory, and are still values: a copy keeps what it had.
RWStructuredBuffer<int> result;
static const int primes[6] = { 2, 3, 5, 7, 11, 13 };
static int visits[6];

struct Shelf
{
    bool open;
    int items[6];
}

int[6] rotated(int items[6], uint by)
{
    int turned[6];
    for (uint i = 0; i < 6; i++)
        turned[i] = items[(i + by) % 6];
    visits[by]++;
    return turned;
}

[numthreads(3, 1, 1)]
void main(uint id: SV_DispatchThreadID)
{
    Shelf shelf = { id == 1, rotated(primes, id) };
    Shelf before = shelf;
    shelf.items = rotated(shelf.items, id);
    shelf.items[id] += 100;
    Shelf chosen = shelf.open ? before : shelf;
    result[id] = chosen.items[id] + 1000 * visits[id]; // expect result: 2102 2005 2102
}
