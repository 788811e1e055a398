// Metal gets its resources through the entry point, and packs the vectors in device buffers.
// snapshot: metal
struct Particle { float3 position; float mass; };
struct Camera { float4x4 view; float3 eye; };

ConstantBuffer<Camera> camera;
RWStructuredBuffer<Particle> particles;
RWByteAddressBuffer counts;
Texture2D<float3> palette;
SamplerState smooth;
groupshared float heaviest[2];

float distanceTo(uint index) { return length(particles[index].position - camera.eye); }
void halve(inout float x) { x *= 0.5; }

[shader("compute")]
[numthreads(2, 1, 1)]
void settle(uint id: SV_DispatchThreadID, uniform float limit)
{
    heaviest[id] = particles[id].mass;
    GroupMemoryBarrierWithGroupSync();
    if (distanceTo(id) * heaviest[1 - id] > limit)
    {
        halve(particles[id].mass);
        counts.InterlockedAdd(0, 1);
    }
}

struct Varyings { float4 position: SV_Position; float2 uv: TEXCOORD; };

[shader("vertex")]
Varyings place(float3 corner: POSITION, uint index: SV_VertexID)
{
    return { mul(camera.view, float4(corner, 1)), float2(index & 1, index >> 1) };
}

[shader("fragment")]
float4 paint(Varyings input): SV_Target
{
    if (input.uv.x < 0) discard;
    return float4(palette.Sample(smooth, input.uv), 1);
}
