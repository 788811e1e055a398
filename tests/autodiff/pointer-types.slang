// The derivative of a pointer-like value is another such value, and goes forward even in reverse mode.
// targets: cuda cpp
RWStructuredBuffer<float> result;

struct Cursor : IDifferentiablePtrType
{
    typealias Differential = Cursor;
    int at;
}

DifferentialPtrPair<Cursor> nextForward(DifferentialPtrPair<Cursor> cursor)
{
    return DifferentialPtrPair<Cursor>(Cursor(cursor.p.at + 1), Cursor(cursor.d.at + 1));
}
[Differentiable] [ForwardDerivative(nextForward)]
Cursor next(Cursor cursor) { return Cursor(cursor.at + 1); }

void readBackward(DifferentialPtrPair<Cursor> cursor, float gradient) { result[cursor.d.at] += gradient; }
[BackwardDerivative(readBackward)]
float read(Cursor cursor) { return result[cursor.at]; }

[Differentiable]
float product(Cursor cursor)
{
    float value = 1.0;
    for (int i = 0; i < 3; i++)
    {
        value *= read(cursor);
        cursor = next(cursor);
    }
    return value;
}

[numthreads(1, 1, 1)]
void main()
{
    for (int i = 0; i < 3; i++) result[i] = float(i + 2);                       // expect result: 2 3 4
    bwd_diff(product)(DifferentialPtrPair<Cursor>(Cursor(0), Cursor(3)), 1.0); // expect result: 12 8 6
}
