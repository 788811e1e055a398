// Where the concrete type is known there is no tag, so the value may hold a buffer on any target.
// cuda lacks: tag
// hlsl lacks: tag
RWStructuredBuffer<int> result;

interface ISource { int at(int i); }

struct Stored : ISource
{
    RWStructuredBuffer<int> values;
    int at(int i) { return values[i]; }
}

struct Counting : ISource
{
    int at(int i) { return i + 1; }
}

int sum(ISource source) { return source.at(0) + source.at(1); }

[numthreads(1, 1, 1)]
void main()
{
    ISource counting = Counting();
    result[0] = sum(counting);       // expect result: 3
    result[1] = 4;                   // expect result: 4
    result[2] = sum(Stored(result)); // expect result: 7
}
