// Each form of loop keeps its form, or its meaning where its header needs statements.
// snapshot: cuda
RWStructuredBuffer<int> result;

bool advance(inout int2 at)
{
    at = at.yx + int2(0, 1);
    return at.y < 4;
}

[numthreads(1, 1, 1)]
void main()
{
    int sum = 0;
    for (int i = 0; i < 5; i++)
    {
        if (i == 2) continue;
        sum += i;
    }
    result[0] = sum; // expect result: 8

    int steps = 0;
    for (int2 at = int2(0, 0); at.x < 6; at.yx = at + 1)
    {
        if (at.x % 2 == 1) continue;
        steps++;
    }
    result[1] = steps; // expect result: 3

    int2 at = int2(0, 0);
    do
    {
        if (at.y == 1) continue;
        result[2]++;
    } while (advance(at)); // expect result: 5

    while (sum > 1) sum /= 2;
    result[3] = sum; // expect result: 1

search:
    for (int y = 0; y < 4; y++)
    {
        for (int x = 0; x < 4; x++)
        {
            switch (x * y)
            {
            case 0: continue;
            case 6: break search;
            case 1:
            case 2: result[4] += 10;
            default: result[4]++;
            }
        }
    }
    // expect result: 35
}
