// As in slangc, a specialisation constant with an id keeps parameter blocks out of set 0.
// flags: -bindless-space-index 5
// glsl has: layout(set = 1, binding = 0, std140) uniform
// glsl has: layout(set = 5, binding = 2) uniform texture2D
[vk::constant_id(0)] const int STEPS = 4;

struct Material
{
    Texture2D.Handle map;
};

ParameterBlock<Material> material;

[shader("fragment")]
float4 paint() : SV_Target
{
    return material.map.Load(int3(STEPS, 0, 0));
}
