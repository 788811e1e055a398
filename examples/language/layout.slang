// Layout and padding
//
// The same structs take different bytes on each target. Choose Reflection in
// the output pane to see the gaps.

struct Particle
{
    float3 position;
    float3 velocity;
    float2 size;
    uint age;
}

struct Step
{
    float seconds;
    float3 gravity;
    float drag[2];
}

ConstantBuffer<Step> settings;
RWStructuredBuffer<Particle> particles;

[shader("compute")]
[numthreads(32, 1, 1)]
void advance(uint index: SV_DispatchThreadID)
{
    Particle particle = particles[index];
    particle.velocity += settings.seconds * (settings.gravity - settings.drag[0] * particle.velocity);
    particle.position += settings.seconds * particle.velocity;
    particle.age++;
    particles[index] = particle;
}
