// Division of a vector, `normalize` and `rsqrt` of a sum give the bits of the scalar operations, whatever the exponents.
//TEST_INPUT: set agreed = out ubuffer(stride=4, count=3)
// cuda has: divide(a, b)
// cuda has: normalize(a)
// cuda has: rsqrt_ftz(
#ifndef ROUNDS
#define ROUNDS 200
#endif
RWStructuredBuffer<uint> agreed;

// Mostly of a middling size, sometimes any bits at all, and now and then zero.
float draw(inout uint state)
{
    state = state * 747796405u + 2891336453u;
    uint bits = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
    bits ^= bits >> 22;
    if (state >> 27 == 0) return asfloat(bits & 0x80000000);
    if (state >> 30 == 0) return asfloat(bits);
    return asfloat(bits & 0x807FFFFF | (63 + (bits >> 23 & 127)) << 23);
}

bool same(float a, float b) { return asuint(a) == asuint(b) || isnan(a) && isnan(b); }

bool isQuotient(float3 found, float3 a, float b)
{
    return same(found.x, a.x / b) && same(found.y, a.y / b) && same(found.z, a.z / b);
}

[numthreads(64, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    uint state = id * 2654435761u;
    uint3 count = 0;
    for (int round = 0; round < ROUNDS; round++)
    {
        float3 a = float3(draw(state), draw(state), draw(state));
        float b = draw(state);
        count.x += uint(isQuotient(a / b, a, b));
        count.y += uint(isQuotient(normalize(a), a, length(a)));
        count.z += uint(same(rsqrt(b + 1e-10), rsqrt(float2(b + 1e-10)).x));
    }
    for (int i = 0; i < 3; i++)
        InterlockedAdd(agreed[i], count[i]); // expect agreed: 12800 12800 12800
}
