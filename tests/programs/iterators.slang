// Lazy sequences with adapters, as a standard library would have them.
interface IIterator
{
    associatedtype Item;
    [mutating] Optional<Item> next();
}

struct Range : IIterator
{
    typealias Item = int;
    int from;
    int to;

    [mutating] Optional<int> next()
    {
        if (from >= to)
            return none;
        return from++;
    }
}

struct Collatz : IIterator
{
    typealias Item = uint;
    uint value;

    [mutating] Optional<uint> next()
    {
        if (value == 1)
            return none;
        value = value % 2 == 0 ? value / 2 : 3 * value + 1;
        return value;
    }
}

struct Mapped<I : IIterator, T, F : IFunc<T, I.Item>> : IIterator
{
    typealias Item = T;
    I source;
    F function;

    [mutating] Optional<T> next()
    {
        if (let item = source.next())
            return function(item);
        return none;
    }
}

struct Filtered<I : IIterator, F : IFunc<bool, I.Item>> : IIterator
{
    typealias Item = I.Item;
    I source;
    F keeps;

    [mutating] Optional<Item> next()
    {
        var item = source.next();
        while (item.hasValue && !keeps(item.value))
            item = source.next();
        return item;
    }
}

struct Zipped<A : IIterator, B : IIterator> : IIterator
{
    typealias Item = Tuple<A.Item, B.Item>;
    A left;
    B right;

    [mutating] Optional<Item> next()
    {
        let a = left.next();
        let b = right.next();
        if (a == none || b == none)
            return none;
        return makeTuple(a.value, b.value);
    }
}

extension<I : IIterator> I
{
    Mapped<I, T, F> map<T, F : IFunc<T, I.Item>>(F function) { return { this, function }; }

    Filtered<I, F> filter<F : IFunc<bool, I.Item>>(F keeps) { return { this, keeps }; }

    Zipped<I, B> zip<B : IIterator>(B other) { return { this, other }; }
}

I.Item sum<I : IIterator>(I items) where I.Item : IArithmetic
{
    var total = I.Item(0);
    for (var item = items.next(); item.hasValue; item = items.next())
        total = total + item.value;
    return total;
}

bool isPrime(int n)
{
    return sum(Range(2, n).map((int divisor) => int(n % divisor == 0))) == 0;
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    float weight = 0.5 + id;
    let primes = Range(2, 20 + 3 * id).filter((int n) => isPrime(n));
    let ratios = primes.zip(Collatz(7 + id)).map((Tuple<int, uint> pair) => weight * pair._0 / pair._1);
    result[id] = sum(ratios) + sum(primes);
    // expect result: 78.7083 87.5 112.376 175.119 226.642 392.627 464.556 321.65
}
