// SPIR-V's structured control flow restricts where each branch may go.
//TEST_INPUT: ubuffer(data=[0 0 0 0 0 0 0 0 0 0 0 0], stride=4):out,name=result
RWStructuredBuffer<int> result;

int fall(int key)
{
    int sum = 0;
    switch (key)
    {
    case -1:
    case 0: sum += 1;
    default: sum += 10;
    case 2: sum += 100; break;
    case 3: sum += 1000;
    }
    return sum;
}

int skip(int limit)
{
    int i = 0, sum = 0;
    do
    {
        switch (++i)
        {
        case 2: continue;
        case 4: return -sum;
        }
        sum += i;
    } while (i <= limit && sum < 100);
    return sum;
}

int[3] powers(int base) { return { 1, base, base * base }; }

[numthreads(4, 1, 1)]
void main(int id: SV_DispatchThreadID)
{
    result[id] = fall(id);                  // expect result: 111 110 100 1000
    result[4 + id] = skip(id);              // expect result: 1 1 4 -4
    result[8 + id] = powers(id + 2)[id % 3]; // expect result: 1 3 16 1
}
