// flags: -target cuda
RWStructuredBuffer<float> result;

[Differentiable] float cube(float x) { return x * x * x; }

[Differentiable]
float slope(float x)
{
    var pair = diffPair(x);
    bwd_diff(cube)(pair, 1.0); // error: E38037
    return pair.d;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main() { result[0] = fwd_diff(slope)(diffPair(2.0, 1.0)).d; }
