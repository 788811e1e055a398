// Reproducible random numbers.
module random;

public interface IRandom
{
    [mutating] public uint next();

    // Uniform in 0..1.
    [mutating] public float uniformFloat() { return float(next() >> 8) / 16777216.0; }
}

public struct Lehmer : IRandom
{
    uint64_t state;

    public __init(uint seed) { state = 2 * uint64_t(seed) + 0x9E3779B97F4A7C15ull; }

    [mutating] public uint next()
    {
        state *= 0xDA942042E4DD58B5ull;
        return uint(state >> 32);
    }
}

public struct XorShift : IRandom
{
    uint state;

    public __init(uint seed) { state = seed * 2654435761u | 1; }

    [mutating] public uint next()
    {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        return state;
    }
}

public vector<float, N> uniformVector<let N : int, R : IRandom>(inout R random)
{
    vector<float, N> v;
    for (int i = 0; i < N; i++)
        v[i] = random.uniformFloat();
    return v;
}
