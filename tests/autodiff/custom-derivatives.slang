// A custom derivative is used as it is written, in either mode, and its side effects happen once for each call.
RWStructuredBuffer<float> result;

// Deliberately not the true slope, to show which one is used.
DifferentialPair<float> roundForward(DifferentialPair<float> x) { return diffPair(round(x.p), 3.0 * x.p * x.d); }
[Differentiable] [ForwardDerivative(roundForward)]
float rounded(float x) { return round(x); }

float weight(int index) { return float(index + 1); }
[BackwardDerivativeOf(weight)]
void weightBackward(int index, float gradient) { result[2 + index] += gradient; }

float rough(float x) { return floor(x); }
[PrimalSubstituteOf(rough)] [Differentiable]
float smoothed(float x) { return x * x; }

[Differentiable]
float model(float x) { return 2.0 * rounded(x) + rough(x); }

[Differentiable]
float product(no_diff float x) { return weight(0) * weight(1) * weight(1) * x; }

[numthreads(1, 1, 1)]
void main()
{
    result[0] = fwd_diff(model)(diffPair(1.25, 1.0)).d; // expect result: 10
    var x = diffPair(1.25);
    bwd_diff(model)(x, 1.0);
    result[1] = x.d;                                    // expect result: 10
    bwd_diff(product)(5.0, 1.0);                        // expect result: 20 20
}
