// The types and functions that automatic differentiation is written with.

/// A type that carries a derivative. The compiler writes the members that a struct leaves out.
interface IDifferentiable
{
    associatedtype Differential : IDifferentiable;
    static Differential dzero();
    static Differential dadd(Differential left, Differential right);
}

/// A pointer-like type whose derivative is another such pointer, and is never added or zeroed.
interface IDifferentiablePtrType
{
    associatedtype Differential : IDifferentiablePtrType;
}

/// A value `p` together with its derivative `d`.
struct DifferentialPair<T : IDifferentiable> : IDifferentiable
{
    typealias Differential = DifferentialPair<T.Differential>;
    typealias DifferentialElementType = T.Differential;

    T p;
    T.Differential d;

    [Differentiable] __init(T primal, T.Differential differential) { p = primal; d = differential; }
    property T v { [Differentiable] get { return p; } }
    [Differentiable] T getPrimal() { return p; }
    [Differentiable] T.Differential getDifferential() { return d; }

    static Differential dzero() { return Differential(T.dzero(), T.Differential.dzero()); }
    static Differential dadd(Differential left, Differential right)
    {
        return Differential(T.dadd(left.p, right.p), T.Differential.dadd(left.d, right.d));
    }
}

/// A pointer-like value `p` together with the pointer `d` to its derivative.
struct DifferentialPtrPair<T : IDifferentiablePtrType> : IDifferentiablePtrType
{
    typealias Differential = DifferentialPtrPair<T.Differential>;
    typealias DifferentialElementType = T.Differential;

    T p;
    T.Differential d;

    __init(T primal, T.Differential differential) { p = primal; d = differential; }
    property T v { get { return p; } }
}

/// Pairs a value with its derivative.
[Differentiable] DifferentialPair<T> diffPair<T : IDifferentiable>(T primal, T.Differential differential)
{
    return DifferentialPair<T>(primal, differential);
}

/// Pairs a value with a zero derivative.
[Differentiable] DifferentialPair<T> diffPair<T : IDifferentiable>(T primal) { return DifferentialPair<T>(primal, T.dzero()); }

/// Replaces a pair's value.
void updatePrimal<T : IDifferentiable>(inout DifferentialPair<T> pair, T primal) { pair = DifferentialPair<T>(primal, pair.d); }

/// Replaces a pair's derivative.
void updateDiff<T : IDifferentiable>(inout DifferentialPair<T> pair, T.Differential differential)
{
    pair = DifferentialPair<T>(pair.p, differential);
}

/// Replaces both parts of a pair.
void updatePair<T : IDifferentiable>(inout DifferentialPair<T> pair, T primal, T.Differential differential)
{
    pair = DifferentialPair<T>(primal, differential);
}

/// The same value, with no derivative flowing through it.
[Differentiable] [__primitive("detach")] T detach<T>(T value);

extension<T : IDifferentiable, let N : int> Array<T, N> : IDifferentiable
{
    typealias Differential = Array<T.Differential, N>;

    [Differentiable] static Differential dzero() { return makeArrayFromElement<T.Differential, N>(T.dzero()); }
    [Differentiable] static Differential dadd(Differential left, Differential right)
    {
        Differential sum;
        [MaxIters(N)] for (int i = 0; i < N; i++) sum[i] = T.dadd(left[i], right[i]);
        return sum;
    }
}

extension<T : IDifferentiablePtrType, let N : int> Array<T, N> : IDifferentiablePtrType
{
    typealias Differential = Array<T.Differential, N>;
}

extension<T : IDifferentiable> Optional<T> : IDifferentiable
{
    typealias Differential = Optional<T.Differential>;

    static Differential dzero() { return none; }
    static Differential dadd(Differential left, Differential right)
    {
        if (!left.hasValue) return right;
        if (!right.hasValue) return left;
        return T.dadd(left.value, right.value);
    }
}

extension<each T : IDifferentiable> Tuple<expand each T> : IDifferentiable
{
    typealias Differential = Tuple<expand (each T).Differential>;

    static Differential dzero() { return makeTuple(expand (each T).dzero()); }
    static Differential dadd(Differential left, Differential right)
    {
        return makeTuple(expand (each T).dadd(each left, each right));
    }
}
