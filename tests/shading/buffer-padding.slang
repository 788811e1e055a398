// Uniform data that each target pads in its own way.
// targets: cuda hlsl glsl wgsl
// snapshot: glsl wgsl
//TEST_INPUT: set settings = new Settings{ 2.0, [10.0, 20.0, 30.0], { 4.0, 5.0 }, 1, 6.0 }
//TEST_INPUT: set result = out ubuffer(count=4, stride=4)
struct Range
{
    float low;
    float high;
}

struct Settings
{
    float scale;
    float weights[3];
    Range range;
    bool enabled;
    float last;
}

ConstantBuffer<Settings> settings;
RWStructuredBuffer<float> result;

float width(Range range) { return range.high - range.low; }

[numthreads(3, 1, 1)]
void main(uint id: SV_DispatchThreadID)
{
    result[id] = settings.weights[id] * settings.scale; // expect result: 20 40 60 7
    if (id == 0 && settings.enabled)
        result[3] = width(settings.range) + settings.last;
}
