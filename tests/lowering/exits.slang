// Labelled breaks, fall-through, and a local that one case declares for the next.
RWStructuredBuffer<int> result;

int classify(int n)
{
    switch (n)
    {
    case 0:
        int total = 1;
    case 1:
        if (n == 1) total = 0;
        total += 10;
        return total;
    default:
        break;
    }
    return -1;
}

[numthreads(1, 1, 1)]
void main()
{
    for (int n = 0; n < 3; n++) result[n] = classify(n); // expect result: 11 10 -1

    int steps = 0;
    rows: for (int y = 0; y < 4; y++)
    {
        for (int x = 0; x < 4; x++)
        {
            if (x > y) continue;
            if (x + y == 3) break rows;
            steps++;
        }
    }
    result[3] = steps; // expect result: 4

    int sum = 0;
    [ForceUnroll] for (int i = 0; i < 8; i++)
    {
        if (i == steps - 3) continue;
        if (i > steps) break;
        sum += i;
    }
    result[4] = sum; // expect result: 9

    int counter = 0;
    [ForceUnroll] for (; counter < 3; counter++) sum++;
    result[5] = counter; // expect result: 3
}
