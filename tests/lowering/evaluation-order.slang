// Operands are read from left to right, and only scalar `&&`, `||` and `?:` skip any.
RWStructuredBuffer<int> result;

static int calls = 0;
bool note(bool answer) { calls++; return answer; }
int digits(int a, int b, int c) { return a * 100 + b * 10 + c; }

[numthreads(1, 1, 1)]
void main()
{
    int x = result[0] + 1;
    result[0] = digits(x, x++, x); // expect result: 112

    bool no = x < 0;
    if (no && note(true)) calls += 100;
    if (!no || note(true)) calls += 10;
    result[1] = no ? int(note(true)) : calls; // expect result: 10

    int a[3] = { 0, 0, 0 };
    int at = 0;
    a[at++] += 5;
    result[2] = digits(a[0], a[1], at); // expect result: 501
}
