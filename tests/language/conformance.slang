// The ways in which a type can meet an interface's requirements.
RWStructuredBuffer<int> result;

interface ICounter
{
    __init(int start);
    property int count { get; set; }
    int step(int by);
    static int version();
    int doubled() { return count * 2; }
    int tripled() { return count * 3; }
}

struct Plain : ICounter
{
    int count;
    int step(int by, int times = 2) { return count + by * times; }
    static int version() { return 3; }
    override int tripled() { return -1; }
}

int exercise<T : ICounter>()
{
    var counter = T(5);
    counter.count += 1;
    return counter.step(10) * 10000 + counter.doubled() * 100 + counter.tripled() + T.version();
}

interface ITake<T> { int take(T value); }

// The conformance is chosen where it is stated, so `Either<int>` still meets it with the first method.
struct Either<T> : ITake<T>
{
    int take(T value) { return 1; }
    int take(int value) { return 2; }
}

int give<T, R : ITake<T>>(R receiver, T value) { return receiver.take(value); }

interface IWeight { int weight(); }
extension int : IWeight { int weight() { return this; } }
extension<T : IWeight, let N : int> T[N] : IWeight
{
    int weight()
    {
        int sum = 0;
        for (int i = 0; i < N; i++) sum += this[i].weight();
        return sum;
    }
}
extension<T : IWeight> T { bool isHeavy() { return weight() > 9; } }

[numthreads(1, 1, 1)]
void main()
{
    result[0] = exercise<Plain>();      // expect result: 261202
    result[1] = give(Either<int>(), 0); // expect result: 1
    int grid[2][2] = { 1, 2, 3, 4 };
    result[2] = grid.weight();          // expect result: 10
    result[3] = grid.isHeavy();         // expect result: 1
    result[4] = grid[0].isHeavy();      // expect result: 0
}
