// A swizzle or a property that is changed is read where it stands among the operands. A variable is read last.

RWStructuredBuffer<int> result;

struct Cell
{
    int stored;
    property value : int { get { return stored; } set { stored = newValue; } }
}

static int2 pair;
static Cell cell;

int disturb() { pair.x = 10; cell.stored = 10; return 1; }
void clear() { pair = 0; cell.stored = 0; }
void add<T : IArithmetic>(inout T total, T more) { total = total + more; }

[numthreads(1, 1, 1)]
void main()
{
    clear(); pair.xy += disturb(); result[0] = pair.x; // expect result: 1
    clear(); cell.value += disturb(); result[1] = cell.stored; // expect result: 1
    clear(); add(pair.yx, int2(disturb())); result[2] = pair.x; // expect result: 1
    clear(); add(cell.value, disturb()); result[3] = cell.stored; // expect result: 1
    clear(); pair.x += disturb(); result[4] = pair.x; // expect result: 11
}
