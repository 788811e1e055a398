// Built-in types meet the built-in interfaces, and generic code keeps their per-component meaning.
// targets: cuda cpp hlsl glsl wgsl
RWStructuredBuffer<float> result;

T average<T : IFloat>(T a, T b) { return (a + b) / T(2); }
T least<T : IArithmetic>(T a, T b) { return min(a, b); }
T mask<T : IInteger>(T value) { return value & (T(1) << 3) - T(1); }

float total<A : IArray<float>>(A values)
{
    float sum = 0;
    for (int i = 0; i < values.getCount(); i++)
        sum += values[i];
    return sum;
}

[numthreads(1, 1, 1)]
void main()
{
    result[0] = average(1.0, 4.0);                            // expect result: 2.5
    result[1] = average(float2(0, 2), float2(0, 8)).y;        // expect result: 5
    result[2] = least(int2(1, 9), int2(2, 3)).y;              // expect result: 3
    result[3] = mask(29);                                     // expect result: 5
    float pair[2] = { 1, 2 };
    result[4] = total(pair) + total(float3(10, 20, 30));      // expect result: 63
    result[5] = float(makeTuple(1, 2.0) < makeTuple(1, 3.0)); // expect result: 1
}
