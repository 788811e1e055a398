// Buffers in fields, in results, in `out` arguments, and chosen at run time.
// targets: cuda hlsl glsl wgsl
// snapshot: glsl
//TEST_INPUT: set evens = ubuffer(data=[0 2 4 6], stride=4)
//TEST_INPUT: set odds = ubuffer(data=[1 3 5 7], stride=4)
//TEST_INPUT: set result = out ubuffer(count=4, stride=4)
StructuredBuffer<int> evens;
StructuredBuffer<int> odds;
RWStructuredBuffer<int> result;

struct Cursor
{
    StructuredBuffer<int> values;
    uint position;

    [mutating]
    int next() { return values[position++]; }
}

StructuredBuffer<int> pick(uint id)
{
    if (id % 2 == 0)
        return evens;
    return odds;
}

void open(out RWStructuredBuffer<int> target) { target = result; }

[numthreads(4, 1, 1)]
void main(uint id: SV_DispatchThreadID)
{
    Cursor cursor = { pick(id), id / 2 };
    RWStructuredBuffer<int> target;
    open(target);
    int first = cursor.next();
    target[id] = first * 10 + cursor.next(); // expect result: 2 13 24 35
}
