// What `<`, `(name)` and `*` mean depends on what the names mean.
typedef int Count;
static const int offset = (Count)-3;
static const int difference = (offset) - 3;

int scaled<let N : int>(int value) { return value * N; }
int both(bool a, bool b) { return int(a) * 10 + int(b); }

struct Pair<T> { T first, second; }

RWStructuredBuffer<int> result;

[numthreads(1, 1, 1)]
void main()
{
    int low = 1, high = 5;
    result[0] = difference; // expect result: -6
    result[1] = both(low < high, high > (low)); // expect result: 11
    result[2] = scaled<(8 >> 1)>(high); // expect result: 20

    Pair<Pair<int>> nested = { { 1, 2 }, { 3, 4 } };
    result[3] = nested.second.first; // expect result: 3

    int point = 6, sample = 7;
    point *= sample;
    result[4] = point; // expect result: 42
    {
        int scaled = 2;
        result[5] = both(scaled < high, low > (high)); // expect result: 10
    }
    result[6] = (Count)2.75 * 2; // expect result: 4
}
