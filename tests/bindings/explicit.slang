// Parameters without a binding fill the gaps between those that have one. An array of structs is a struct of arrays.
// hlsl has: placed : register(t1);
// hlsl has: first : register(t0);
// hlsl has: pairs_left[2] : register(t2);
// hlsl has: pairs_right[2] : register(t4);
// hlsl has: endless[] : register(t0, space1);
// glsl has: layout(set = 3, binding = 7) uniform texture2D placed;
// glsl has: layout(binding = 2) uniform texture2D pairs_right[2];
// glsl has: layout(constant_id = 5) const int level = 2;
// glsl has: layout(push_constant, std430) uniform
// glsl has: nonuniformEXT(
struct Pair
{
    Texture2D left;
    Texture2D right;
}

struct Push
{
    uint index;
}

Texture2D first;
[[vk::binding(7, 3)]] Texture2D placed : register(t1);
Pair pairs[2];
Texture2D endless[];
[vk::constant_id(5)] const int level = 2;
[[vk::push_constant]] ConstantBuffer<Push> push;
RWStructuredBuffer<float4> result;

[shader("compute")]
[numthreads(1, 1, 1)]
void main(uint id: SV_DispatchThreadID)
{
    int3 at = int3(0, 0, level);
    Pair pair = pairs[push.index];
    result[0] = first.Load(at) + placed.Load(at) + pair.left.Load(at) + pair.right.Load(at);
    result[1] = endless[NonUniformResourceIndex(id)].Load(at);
}
