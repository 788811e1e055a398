// A loop's counter is worked out once for all lanes only where they cannot differ in it.
RWStructuredBuffer<int> result;

int firstSquareAbove(int limit)
{
    for (int root = 0;; root++)
        if (root * root > limit) return root;
}

[numthreads(4, 1, 1)]
void main(int id: SV_DispatchThreadID)
{
    int readAfter = 0;
    for (; readAfter < id; readAfter++) {}
    result[id] = readAfter; // expect result: 0 1 2 3

    int sum = 0;
    for (uint64_t own = uint(id); own < 4; own++)
        sum += int(own);
    result[4 + id] = sum; // expect result: 6 6 5 3

    sum = 0;
    for (int skipping = 0; skipping < 6; skipping++)
    {
        if (skipping == id) skipping++;
        sum += skipping;
    }
    result[8 + id] = sum; // expect result: 15 14 13 12

    sum = 0;
    int resumed = 0;
    for (int outer = 0; outer < 2; outer++)
        for (; resumed < id + outer; resumed++)
            sum += resumed;
    result[12 + id] = sum; // expect result: 0 1 3 6

    int last = -1;
    for (int row = 0; row < 5; row++)
    {
        if (row == 1) continue;
        if (row > id) break;
        for (int column = 0; column < 2; column++)
            last = row * 10 + column;
    }
    result[16 + id] = last; // expect result: 1 1 21 31
    result[20 + id] = firstSquareAbove(3 * id); // expect result: 1 2 3 4
}
