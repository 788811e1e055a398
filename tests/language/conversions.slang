// Which type an operation is done in, and which overload a conversion favours.
RWStructuredBuffer<int> result;

int pick(uint value) { return 1; }
int pick(float value) { return 2; }
int wide(int64_t value) { return 1; }
int wide(float value) { return 2; }
int shape(float3 value) { return 3; }
int shape(float2x2 value) { return 4; }

void bump(inout uint value) { value += 1; }

struct Metres
{
    float value;
    __implicit_conversion(100) __init(int whole) { value = whole; }
}
float inCentimetres(Metres length) { return length.value * 100; }

enum Level : uint8_t { Low = 254, High }
[Flags] enum Sides { Left, Right, Top }

[numthreads(1, 1, 1)]
void main(uint thread: SV_DispatchThreadID)
{
    int negative = int(thread) - 1;
    uint8_t small = uint8_t(200 + thread);
    result[0] = pick(negative);          // expect result: 1
    result[1] = wide(negative);          // expect result: 1
    result[2] = shape(1.0);              // expect result: 3
    result[3] = negative < thread;       // expect result: 0
    result[4] = small + small;           // expect result: 144
    result[5] = small + 200;             // expect result: 400
    int ten = 10;
    ten *= int(1.9);
    bump(ten);
    result[6] = ten;                     // expect result: 11
    result[7] = int(inCentimetres(3));   // expect result: 300
    result[8] = int(Level.High);         // expect result: 255
    result[9] = Sides.Left | Sides.Top;  // expect result: 5
    result[10] = int2(float2(7, 8.5)).y; // expect result: 8
}
