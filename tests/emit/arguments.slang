// Structs and arrays are passed by reference, and copied only where the call could change the original.
// cuda has: total(local, statics)
struct Pair { int a, b; };

RWStructuredBuffer<int> result;
static Pair shared = { 1, 2 };
static int calls = 0;

int clearThenRead(Pair before, inout Pair after)
{
    after.a = 0;
    return before.a;
}

int overwriteThenRead(Pair before)
{
    shared.b = 9;
    return before.b;
}

int total(Pair pair)
{
    calls++;
    return pair.a + pair.b;
}

[numthreads(1, 1, 1)]
void main(uint id: SV_DispatchThreadID)
{
    Pair local = { 5, 6 };
    result[0] = clearThenRead(local, local);                    // expect result: 5
    result[1] = overwriteThenRead(id == 0 ? shared : local);    // expect result: 2
    result[2] = total(local);                                   // expect result: 6
}
