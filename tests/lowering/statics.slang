// A static is initialised after those that it reads, and a static local only once.
RWStructuredBuffer<int> result;

int seed() { return result[0] + 3; }
static int first = seed();
static int second = first * 2;
static const int squares[3] = { 0, 1, 4 };
static const float3 axis = normalize(float3(0, 3, 4));

int next()
{
    static int counter = second;
    return counter++;
}

[numthreads(1, 1, 1)]
void main()
{
    result[0] = second;             // expect result: 6
    result[1] = next();             // expect result: 6
    result[2] = next();             // expect result: 7
    result[3] = squares[first - 1]; // expect result: 4
    result[4] = int(round(axis.z * 10)); // expect result: 8
}
