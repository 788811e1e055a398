// Interfaces and generics
//
// `fold` works with any type that conforms to `IFold`. It is checked once, against the interface, and then copied
// for each type that uses it, so it costs nothing at run time. Point at `fold` to find its copies in the output.
//
// Try it: add a `Product` struct, and use it for a factorial. Leave out a method, and read the error.

interface IFold
{
    static int start();
    static int combine(int total, int value);
}

struct Sum : IFold
{
    static int start() { return 0; }
    static int combine(int total, int value) { return total + value; }
}

struct Parity : IFold
{
    static int start() { return 0; }
    static int combine(int total, int value) { return total ^ value; }
}

/// Combines the numbers from 1 to `last`.
int fold<F : IFold>(int last)
{
    int total = F.start();
    for (int value = 1; value <= last; value++)
        total = F.combine(total, value);
    return total;
}

RWStructuredBuffer<int2> results;

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(int index: SV_DispatchThreadID)
{
    results[index] = int2(fold<Sum>(index), fold<Parity>(index));
}
