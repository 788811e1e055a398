// So many overloads are found through an index, which must choose as trying them all would.
RWStructuredBuffer<int> result;

#define KIND(N) \
    struct Kind##N { int value; } \
    int pick(Kind##N kind) { return N; } \
    int operator+(Kind##N left, Kind##N right) { return 100 + N; }
KIND(1) KIND(2) KIND(3) KIND(4) KIND(5) KIND(6) KIND(7) KIND(8) KIND(9)
KIND(10) KIND(11) KIND(12) KIND(13) KIND(14) KIND(15) KIND(16) KIND(17) KIND(18)

int pick(int64_t wide) { return 20; }
int pick(float x, float y = 0) { return 21; }
int pick<T>(T first, T second, T third) { return 22; }
int pick(bool first, bool second, bool third) { return 23; }

namespace inner
{
    int pick(Kind3 kind) { return 30; }
    int nearest() { return pick(Kind3(0)) + pick(Kind4(0)); }
}

[numthreads(1, 1, 1)]
void main()
{
    result[0] = pick(Kind7(0));             // expect result: 7
    result[1] = Kind18(0) + Kind18(0);      // expect result: 118
    result[2] = pick(result[0]);            // expect result: 20
    result[3] = pick(1.5);                  // expect result: 21
    result[4] = pick(1, 2, 3);              // expect result: 22
    result[5] = pick(true, true, false);    // expect result: 23
    result[6] = inner::nearest();           // expect result: 34
}
