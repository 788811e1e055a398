// Derivatives of derivatives, and what stops one.
RWStructuredBuffer<float> result;

[Differentiable] float quartic(float x) { return x * x * x * x; }
[Differentiable] float slope(float x) { return fwd_diff(quartic)(diffPair(x, 1.0)).d; }
[Differentiable] float curvature(float x) { return fwd_diff(slope)(diffPair(x, 1.0)).d; }
[Differentiable] float held(float x) { return x * detach(x) + no_diff quartic(x); }

[numthreads(1, 1, 1)]
void main()
{
    result[0] = curvature(2.0); // expect result: 48
    var x = diffPair(2.0);
    bwd_diff(curvature)(x, 1.0);
    result[1] = x.d;            // expect result: 48
    bwd_diff(held)(x, 1.0);
    result[2] = x.d;            // expect result: 2
}
