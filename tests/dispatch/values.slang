// Interface values in locals, arrays and fields, with a mutating method, an upcast and type tests.
RWStructuredBuffer<int> result;

interface ISized { int area(); }
interface IShape : ISized { [mutating] void grow(int by); }

struct Square : IShape
{
    int side;
    int area() { return side * side; }
    [mutating] void grow(int by) { side += by; }
}

struct Strip : IShape
{
    int2 size;
    int area() { return size.x * size.y; }
    [mutating] void grow(int by) { size.x += by; }
}

struct Dot : IShape
{
    int area() { return 1; }
    [mutating] void grow(int by) {}
}

struct Layer { IShape shapes[3]; }

int measure(ISized sized) { return sized.area(); }

[numthreads(1, 1, 1)]
void main()
{
    Layer layer;
    layer.shapes[0] = Square(2);
    layer.shapes[1] = Strip(int2(1, 5));
    layer.shapes[2] = Dot();
    for (int i = 0; i < 3; i++)
    {
        layer.shapes[i].grow(1);
        result[i] = measure(layer.shapes[i]); // expect result: 9 10 1
    }
    for (int i = 0; i < 3; i++)
    {
        if (let strip = layer.shapes[i] as Strip) result[3 + i] = strip.size.x;
        else result[3 + i] = layer.shapes[i] is Square ? -1 : -2; // expect result: -1 2 -2
    }
}
