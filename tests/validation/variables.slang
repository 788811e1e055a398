// What a variable may hold, and where its value may come from.
uniform float exposure;
uniform float gamma = 2.2;                    // error: E31224 static const
static const float brightness = exposure;   // error: E31226
static const int unknown;                   // error: E31225
groupshared uint tally = 0;                 // error: E30623
static Texture2D cached;                    // error: E30076
ParameterBlock<float4> materials[8];        // error: E30028
RWStructuredBuffer<int> bins : register(t3); // error: E31222 register(u3)

void fill(Optional<SamplerState> filter)    // error: E30902
{
    int total = 0;
    InterlockedAdd(total, 1);               // error: E41403
}
