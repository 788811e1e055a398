// A function with only a backward derivative is a constant in forward mode, which is worth a warning.
RWStructuredBuffer<float> result;

void squareBackward(inout DifferentialPair<float> x, float gradient) { x = diffPair(x.p, 2.0 * x.p * gradient); }
[BackwardDerivative(squareBackward)] float square(float x) { return x * x; }

[Differentiable]
float sum(float x) { return x + square(x); } // warning: E41022 counts as constant

[numthreads(1, 1, 1)]
void main() { result[0] = fwd_diff(sum)(diffPair(3.0, 1.0)).d; } // expect result: 1
