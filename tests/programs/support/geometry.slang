// Rays and boxes.
module geometry;

public struct Ray
{
    public float3 origin;
    public float3 direction;

    public float3 at(float t) { return origin + t * direction; }
}

public struct Box
{
    public float3 low = 1e30;
    public float3 high = -1e30;

    public property float3 center { get { return (low + high) / 2; } }

    [mutating] public void grow(float3 point)
    {
        low = min(low, point);
        high = max(high, point);
    }

    [mutating] public void grow(Box other)
    {
        grow(other.low);
        grow(other.high);
    }

    // Where the ray enters and leaves.
    public Optional<float2> clip(Ray ray)
    {
        float3 a = (low - ray.origin) / ray.direction;
        float3 b = (high - ray.origin) / ray.direction;
        float3 near = min(a, b), far = max(a, b);
        float2 span = float2(max(max(near.x, near.y), max(near.z, 0)), min(min(far.x, far.y), far.z));
        if (span.x > span.y)
            return none;
        return span;
    }
}

public float luminance(float3 color) { return dot(color, float3(0.2126, 0.7152, 0.0722)); }
