// Direct3D packs `after` into the last register of `weights`, which no GLSL block can say.
// flags: -fvk-use-dx-layout
// glsl has: uintBitsToFloat(tight[5u])
// glsl has: layout(offset = 16) vec3 direction;
struct Tight
{
    float weights[2];
    float after;
}

ConstantBuffer<Tight> tight;

cbuffer Loose
{
    float2 size;
    float3 direction;
}

RWStructuredBuffer<float> result;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    result[0] = tight.after + size.x + direction.z;
}
