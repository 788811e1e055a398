// `defer`s run latest first on every way out, errors included.
RWStructuredBuffer<int> result;

enum Fault { Negative = 1, TooLarge = 2 }

static int trail = 0;
void mark(int digit) { trail = trail * 10 + digit; }

int checked(int n) throws Fault
{
    defer mark(1);
    if (n < 0) throw Fault.Negative;
    defer mark(2);
    if (n > 9) throw Fault.TooLarge;
    return n;
}

int sum(int a, int b) throws Fault { return (try checked(a)) + (a > 0 ? (try checked(b)) : 0); }

int attempt(int a, int b)
{
    trail = 0;
    do { return try sum(a, b); }
    catch (fault: Fault) { return -int(fault); }
}

[numthreads(1, 1, 1)]
void main()
{
    result[0] = attempt(3, 4);  // expect result: 7
    result[1] = trail;          // expect result: 2121
    result[2] = attempt(3, -4); // expect result: -1
    result[3] = trail;          // expect result: 211
    result[4] = attempt(30, 4); // expect result: -2
    result[5] = trail;          // expect result: 21

    trail = 0;
    for (int i = 0; i < 3; i++)
    {
        defer mark(i + 1);
        if (i == 0) continue;
        if (i == 1) break;
    }
    result[6] = trail; // expect result: 12
}
