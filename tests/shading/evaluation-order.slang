// Arguments and operands run from left to right, and an `inout` argument is written back where it was read.
// targets: cuda hlsl glsl wgsl
//TEST_INPUT: set result = out ubuffer(count=6, stride=4)
RWStructuredBuffer<int> result;

static int counter = 0;

int next() { return ++counter; }
int digits(int a, int b, int c) { return a * 100 + b * 10 + c; }
void bump(inout int value) { value += next(); }

[numthreads(1, 1, 1)]
void main()
{
    result[0] = digits(next(), next(), next()); // expect result: 123
    result[1] = next() - next() * 2; // expect result: -6

    int3 cells = 0;
    bump(cells.y);
    bump(result[2]); // expect result: 7 6
    result[3] = cells.y;

    bool skipped = counter < 0 && next() > 0;
    result[4] = skipped ? next() : counter; // expect result: 7

    switch (counter)
    {
    case 7:
        result[5] += 1;
    case 8:
        result[5] += 10; // expect result: 11
        break;
    default:
        result[5] += 100;
    }
}
