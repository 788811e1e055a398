// In a buffer, an interface value is a 16-byte header, with the id in its third word, and then its bytes.
// flags: -conformance Gain:IFilter=7 -conformance Clamp:IFilter=2
[anyValueSize(8)]
interface IFilter { int apply(int x); }

struct Gain : IFilter
{
    int factor;
    int apply(int x) { return x * factor; }
}

struct Clamp : IFilter
{
    int low;
    int high;
    int apply(int x) { return clamp(x, low, high); }
}

//TEST_INPUT: ubuffer(data=[0 0 7 0 3 0  0 0 2 0 1 20], stride=24):name=filters
RWStructuredBuffer<IFilter> filters;
//TEST_INPUT: ubuffer(data=[0 0 0 0], stride=4):out,name=result
RWStructuredBuffer<int> result;

[numthreads(1, 1, 1)]
void main()
{
    int x = 9;
    for (int i = 0; i < 2; i++) result[i] = x = filters[i].apply(x); // expect result: 27 20
    filters[0] = Clamp(-1, 4);
    result[2] = filters[0].apply(x);                                  // expect result: 4
    result[3] = createDynamicObject<IFilter>(result[2] + 3, 5).apply(2); // expect result: 10
}
