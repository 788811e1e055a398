// Derivatives flow into, and out of, whichever type an interface value holds.
RWStructuredBuffer<float> result;

interface IField : IDifferentiable
{
    [Differentiable] float at(float x);
}

struct Line : IField
{
    float slope;
    [Differentiable] float at(float x) { return slope * x; }
}

struct Bowl : IField
{
    float centre;
    int depth;
    [Differentiable] float at(float x) { return float(depth) * (x - centre) * (x - centre); }
}

[Differentiable]
float probe(uint kind, float shape)
{
    IField field = Line(shape);
    if (kind == 1) field = Bowl(shape, 2);
    return field.at(5.0);
}

[numthreads(2, 1, 1)]
void main(uint kind: SV_DispatchThreadID)
{
    result[kind] = fwd_diff(probe)(kind, diffPair(1.0, 1.0)).d; // expect result: 5 -16
    var shape = diffPair(1.0);
    bwd_diff(probe)(kind, shape, 1.0);
    result[2 + kind] = shape.d;                                 // expect result: 5 -16
}
