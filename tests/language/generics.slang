// Type and value parameters, their defaults and constraints, and what inference finds.
RWStructuredBuffer<int> result;

interface IContainer
{
    associatedtype Item;
    static const int capacity;
    Item at(int index);
}

struct Ring<T, let N : int = 4> : IContainer
{
    typealias Item = T;
    static const int capacity = N;
    T items[N];
    T at(int index) { return items[index % N]; }
    Ring<T, N + 1> grown(T last)
    {
        Ring<T, 1 + N> bigger;
        for (int i = 0; i < N; i++) bigger.items[i] = items[i];
        bigger.items[N] = last;
        return bigger;
    }
}

int total<C : IContainer>(C container) where C.Item == int
{
    int sum = 0;
    for (int i = 0; i < C.capacity; i++) sum += container.at(i);
    return sum;
}

T largest<T : IComparable>(T a, T b) { return a < b ? b : a; }

int kind<T>(T value) { return 1; }
int kind<T : IArithmetic>(T value) { return 2; }
int kind<T : __BuiltinIntegerType>(T value) { return 3; }
int kind(uint value) { return 4; }

interface INamed { int id(); }
struct Seven : INamed { int id() { return 7; } }
int idOrZero<T>(T value) where optional T : INamed
{
    if (T is INamed) return value.id();
    return 0;
}

To convert<To, From>(From value) where To(From) { return To(value); }

struct Pair<A, B> { A first; B second; }

[numthreads(1, 1, 1)]
void main()
{
    Ring<int> ring = { { 1, 2, 3, 4 } };
    result[0] = total(ring);                   // expect result: 10
    result[1] = total(ring.grown(5).grown(6)); // expect result: 21
    result[2] = int(largest(2, 3.5) * 2);      // expect result: 7
    result[3] = kind(ring);                    // expect result: 1
    result[4] = kind(1.0);                     // expect result: 2
    result[5] = kind(1);                       // expect result: 3
    result[6] = kind(1u);                      // expect result: 4
    result[7] = idOrZero(Seven());             // expect result: 7
    result[8] = idOrZero(ring);                // expect result: 0
    result[9] = convert<int>(2.75);            // expect result: 2
    let pair = Pair<int, bool>(8, true);
    result[10] = pair.second ? pair.first : 0; // expect result: 8
}
