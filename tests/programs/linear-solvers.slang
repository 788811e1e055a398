// Matrices whose sizes are generic values, solved by elimination and by conjugate gradients.
struct Column<T : __BuiltinFloatingPointType, let N : int>
{
    T items[N];

    __init(T value)
    {
        for (int i = 0; i < N; i++)
            items[i] = value;
    }

    __subscript(int i) -> T
    {
        get { return items[i]; }
        set { items[i] = newValue; }
    }

    T inner(This other)
    {
        T sum = T(0);
        for (int i = 0; i < N; i++)
            sum += items[i] * other[i];
        return sum;
    }

    [mutating] void addScaled(T factor, This other)
    {
        for (int i = 0; i < N; i++)
            items[i] += factor * other[i];
    }
}

interface IOperator<T : __BuiltinFloatingPointType, let N : int>
{
    Column<T, N> apply(Column<T, N> x);
}

struct Dense<T : __BuiltinFloatingPointType, let N : int> : IOperator<T, N>
{
    Column<T, N> rows[N];

    __subscript(int row, int column) -> T
    {
        get { return rows[row][column]; }
        set { rows[row][column] = newValue; }
    }

    Column<T, N> apply(Column<T, N> x)
    {
        var y = Column<T, N>(T(0));
        for (int i = 0; i < N; i++)
            y[i] = rows[i].inner(x);
        return y;
    }
}

void exchange<T>(inout T a, inout T b)
{
    T kept = a;
    a = b;
    b = kept;
}

Column<T, N> eliminate<T : __BuiltinFloatingPointType, let N : int>(Dense<T, N> a, Column<T, N> b)
{
    for (int k = 0; k < N; k++)
    {
        for (int i = k + 1; i < N; i++)
            if (abs(a[i, k]) > abs(a[k, k]))
            {
                exchange(a.rows[i], a.rows[k]);
                exchange(b[i], b[k]);
            }
        for (int i = 0; i < N; i++)
            if (i != k)
            {
                T factor = -a[i, k] / a[k, k];
                a.rows[i].addScaled(factor, a.rows[k]);
                b[i] += factor * b[k];
            }
    }
    for (int i = 0; i < N; i++)
        b[i] /= a[i, i];
    return b;
}

Column<T, N> conjugate<T : __BuiltinFloatingPointType, let N : int, A : IOperator<T, N>>(A a, Column<T, N> residual)
{
    var x = Column<T, N>(T(0));
    var direction = residual;
    for (int i = 0; i < N && residual.inner(residual) > T(1e-12); i++)
    {
        let image = a.apply(direction);
        T before = residual.inner(residual), step = before / direction.inner(image);
        x.addScaled(step, direction);
        residual.addScaled(-step, image);
        var next = residual;
        next.addScaled(residual.inner(residual) / before, direction);
        direction = next;
    }
    return x;
}

Dense<T, N> hilbert<T : __BuiltinFloatingPointType, let N : int>(T shift)
{
    Dense<T, N> a;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            a[i, j] = T(1) / T(i + j + 1) + (i == j ? shift : T(0));
    return a;
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    let exact = eliminate(hilbert<double, 5>(0.01 * id), Column<double, 5>(1));
    let iterated = conjugate<float, 6, Dense<float, 6>>(hilbert<float, 6>(1 + id), Column<float, 6>(2));
    result[id] = float(exact[id % 5]) + iterated[id % 6];
    // expect result: 5.26818 -4.18565 0.473795 3.91267 5.60833 -0.200182 -0.42951 1.3501
}
