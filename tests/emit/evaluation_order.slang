// Values are folded into expressions only where C++'s freedom to reorder cannot show.
RWStructuredBuffer<int> result;
static int counter = 0;

int next() { return ++counter; }
int bump(inout int x) { x += 10; return x; }
int pair(int a, int b) { return a * 100 + b; }
int overwrite() { result[7] = 5; return 1; }

[numthreads(1, 1, 1)]
void main()
{
    result[0] = pair(next(), next());   // expect result: 102
    int x = 1;
    result[1] = x + bump(x);            // expect result: 12
    int i = 2;
    result[i++] = i;                    // expect result: 3
    int2 v = int2(1, 2);
    v.yx = v;
    result[3] = v.x * 10 + v.y;         // expect result: 21
    int a = 3, b = 4;
    int old = a;
    a = b;
    b = old;
    result[4] = a * 10 + b;             // expect result: 43
    bool never = x < 0;
    result[5] = select(never, next(), 0) + counter;  // expect result: 3
    result[6] = result[7] + overwrite();             // expect result: 1 5
}
