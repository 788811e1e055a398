// Lambdas capture by value, and a function can stand where one is wanted.
RWStructuredBuffer<int> result;

int twice(IFunc<int, int> f, int x) { return f(f(x)); }
R apply<R, F : IFunc<R, int>>(F f) { return f(2); }
float average(functype(int, int) -> float f) { return f(1, 2) / 2; }
int square(int x) { return x * x; }

struct Scale
{
    int factor;
    int run(int x) { return twice((int y) => y * factor, x); }
}

[numthreads(1, 1, 1)]
void main()
{
    int offset = 5;
    let add = (int x) => x + offset;
    offset = 100;
    result[0] = twice(add, 1);                    // expect result: 11
    result[1] = twice(square, 3);                 // expect result: 81
    result[2] = Scale(3).run(2);                  // expect result: 18
    result[3] = apply((int x) => int2(x, 7)).y;   // expect result: 7
    result[4] = int(average((int a, int b) => a + b) * 10); // expect result: 15
    result[5] = twice((int x) => twice((int y) => y + offset, x), 0); // expect result: 400
}
