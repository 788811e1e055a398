RWStructuredBuffer<float> output;
StructuredBuffer<float> input;
uniform float gain;

interface IShape { float area(); }
struct Dot : IShape { float radius; } // error: E38100 needs `float area()`

struct Tally
{
    int count;
    void add() { count += 1; } // error: E30047 mark the method `[mutating]`
    [mutating] void clear() { count = 0; }
}

float blend(float a, float b) { return a + b; }
float blend(float2 a, float2 b) { return a.x + b.y; }
void halve(inout float value) { value /= 2; }
float measure<T : IShape>(T shape) { return shape.area(); }
T make<T>() { return T(); }

void use(float3 v, float3x3 m)
{
    blend(v, v);       // error: E39999 there is `float blend(float2 a, float2 b)`
    halve(2.0);        // error: E30047 a value, not a variable
    measure(v);        // error: E38029 `float3` does not conform to `IShape`
    make();            // error: E30439
    float2 flat = v;   // error: E30019 swizzle
    v = m * v;         // error: E39999 `mul(a, b)`
    float bits = v.x & v.y; // error: E39999
    input[0] = 1;      // error: E30011 read-only
    gain = 2;          // error: E30011 shader parameter
    let tally = Tally(0);
    tally.clear();     // error: E30050 `tally` is a constant
}
