// Signed distance fields composed as types, with extensions as the fluent interface.
interface IField
{
    float distanceTo(float3 p);

    float3 normalAt(float3 p)
    {
        const float2 e = float2(0.01, 0);
        return normalize(float3(
            distanceTo(p + e.xyy) - distanceTo(p - e.xyy),
            distanceTo(p + e.yxy) - distanceTo(p - e.yxy),
            distanceTo(p + e.yyx) - distanceTo(p - e.yyx)));
    }
}

struct Ball : IField
{
    float radius;

    float distanceTo(float3 p) { return length(p) - radius; }

    override float3 normalAt(float3 p) { return normalize(p); }
}

struct Brick : IField
{
    float3 extent;

    float distanceTo(float3 p)
    {
        float3 q = abs(p) - extent;
        return length(max(q, 0)) + min(max(q.x, max(q.y, q.z)), 0);
    }
}

struct Moved<F : IField> : IField
{
    F inner;
    float3 offset;

    float distanceTo(float3 p) { return inner.distanceTo(p - offset); }
}

struct Twisted<F : IField> : IField
{
    F inner;
    float rate;

    float distanceTo(float3 p)
    {
        float s, c;
        sincos(rate * p.y, s, c);
        p.xz = mul(float2x2(c, -s, s, c), p.xz);
        return 0.8 * inner.distanceTo(p);
    }
}

enum Operator
{
    Union,
    Cut,
    Blend,
}

struct Combined<A : IField, B : IField, let OPERATOR : Operator> : IField
{
    A first;
    B second;

    float distanceTo(float3 p)
    {
        float a = first.distanceTo(p), b = second.distanceTo(p);
        switch (OPERATOR)
        {
        case Operator.Union:
            return min(a, b);
        case Operator.Cut:
            return max(a, -b);
        default:
            return -log(exp(-4 * a) + exp(-4 * b)) / 4;
        }
    }
}

extension<F : IField> F
{
    Moved<F> moved(float3 offset) { return Moved<F>(this, offset); }

    Twisted<F> twisted(float rate) { return Twisted<F>(this, rate); }

    Combined<F, G, Operator.Cut> without<G : IField>(G other) { return { this, other }; }

    Combined<F, G, Operator.Blend> blended<G : IField>(G other) { return { this, other }; }
}

float shade(IField field, float3 origin, float3 direction)
{
    float t = 0;
    for (int i = 0; i < 24; i++)
        t += field.distanceTo(origin + t * direction);
    return t + dot(field.normalAt(origin + t * direction), normalize(float3(1, 2, -2)));
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    let column = Brick(float3(1, 2, 1)).twisted(0.3).without(Ball(0.8).moved(float3(0, 1, -1)));
    let statue = column.blended(Ball(1.1).moved(float3(0.3, -1.5, 0)));
    float3 origin = float3(0.1, 0.4 * id - 1.5, -4);
    result[id] = shade(statue, origin, float3(0, 0, 1)) + shade(Ball(2), origin, float3(0, 0, 1));
    // expect result: 6.11077 6.13437 6.25202 6.32383 6.36147 7.39316 7.61456 7.49493
}
