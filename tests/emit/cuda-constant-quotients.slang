// What NVRTC can fold keeps the operator, even through a call, and a root of what may be subnormal keeps its test.
// targets: cuda
// cuda has: return p / scale;
// cuda has: unit(
// cuda lacks: _ftz
RWStructuredBuffer<float3> result;

float3 shrink(float3 p, float scale) { return p / scale; }

[numthreads(1, 1, 1)]
void main()
{
    result[0] = shrink(result[0], 4) * normalize(float3(1, 2, 3)) * rsqrt(result[1].x + 1e-40);
}
