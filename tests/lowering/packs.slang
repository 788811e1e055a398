// Packs, tuples, optionals and lambdas all become plain values.
RWStructuredBuffer<int> result;

void append<T : IInteger>(inout int digits, T digit) { digits = digits * 10 + digit.toInt(); }

int number<each T : IInteger>(expand each T parts)
{
    int digits = countof(T);
    expand append(digits, each parts);
    return digits;
}

Optional<int> halve(int n)
{
    if (n % 2 != 0) return none;
    return n / 2;
}

int twice(IFunc<int, int> f, int x) { return f(f(x)); }

[numthreads(1, 1, 1)]
void main()
{
    int a = result[0] + 11;
    result[0] = number(1, 2u, 3ll); // expect result: 3123
    result[1] = number();           // expect result: 0

    var pair = makeTuple(1, 2);
    pair._1_0 = pair;
    result[2] = pair._0 * 10 + pair._1; // expect result: 21

    if (let part = halve(a + 1)) result[3] = part; // expect result: 6
    result[4] = halve(a).hasValue ? 1 : -1;        // expect result: -1

    result[5] = twice((int x) => x * a, 2); // expect result: 242
}
