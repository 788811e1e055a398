// A large function with many callers is kept apart, unless it takes a reference or a constant that decides its code.
// targets: cuda
// cuda has: __noinline__ float field(
// cuda lacks: __noinline__ float waves(
// cuda lacks: __noinline__ void stir(
// cuda lacks: __noinline__ float layered(
// cuda has: return compact_sin(p.x) + compact_cos(p.y);
RWStructuredBuffer<float> result;

#define WAVES(p) dot(sin(p), cos(p.yzx))
#define MANY(p) WAVES(p) + WAVES((2 * p)) + WAVES((4 * p)) + WAVES((8 * p)) + WAVES((9 * p))

float waves(float2 p) { return sin(p.x) + cos(p.y); }
float field(float3 p) { return MANY(p) + waves(p.xy) + waves(p.yz); }
void stir(inout float3 p) { p += MANY(p); }
float layered(float3 p, bool isFine) { return isFine ? MANY(p) : p.x; }

[numthreads(1, 1, 1)]
void main()
{
    float3 p = float3(result[0], result[1], result[2]);
    stir(p), stir(p), stir(p);
    result[0] = field(p) + field(p + 1) + field(p + 2);
    result[1] = layered(p, true) + layered(p + 1, false) + layered(p + 2, false);
}
