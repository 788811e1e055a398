module quaternion;

/// A rotation in three dimensions. Only what is `public` can be seen from other modules.
public struct Quaternion
{
    float3 imaginary;
    float real;

    /// A turn of `angle` radians about `axis`.
    public __init(float3 axis, float angle)
    {
        imaginary = normalize(axis) * sin(0.5 * angle);
        real = cos(0.5 * angle);
    }

    public float3 rotate(float3 v)
    {
        return v + 2.0 * cross(imaginary, cross(imaginary, v) + real * v);
    }
}
