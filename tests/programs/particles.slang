// Particles under a list of forces of mixed types, with an append buffer for those that land.
//TEST_INPUT: set landed = ubuffer(stride=4, count=8, counter=0)
//TEST_INPUT: set Weather.wind = {1.5, 0.0, 0.5}
//TEST_INPUT: set Weather.timeStep = 0.05
cbuffer Weather
{
    float3 wind;
    float timeStep;
}

AppendStructuredBuffer<uint> landed;

struct Particle
{
    float3 position;
    float3 velocity = float3(0, 2, 0);
    float mass = 1;
    int bounces = 0;
}

interface IForce
{
    float3 on(Particle particle);
    [mutating] void advance(float time);
}

struct Gravity : IForce
{
    float3 on(Particle particle) { return float3(0, -9.8 * particle.mass, 0); }

    void advance(float time) {}
}

struct Drag : IForce
{
    float coefficient;

    float3 on(Particle particle)
    {
        float3 relative = wind - particle.velocity;
        return coefficient * length(relative) * relative;
    }

    [mutating] void advance(float time) { coefficient *= exp(-time); }
}

struct Vortex : IForce
{
    float2 center;
    float spin;

    float3 on(Particle particle)
    {
        float2 arm = particle.position.xz - center;
        float3 force = 0;
        force.zx = spin * float2(arm.x, -arm.y) / (1 + dot(arm, arm));
        return force;
    }

    [mutating] void advance(float time) { center += wind.xz * time; }
}

struct World
{
    IForce forces[3];

    [mutating] void step(inout Particle particle)
    {
        float3 total = 0;
        for (int i = 0; i < 3; i++)
        {
            total += forces[i].on(particle);
            forces[i].advance(timeStep);
        }
        particle.velocity += total / particle.mass * timeStep;
        particle.position += particle.velocity * timeStep;
        if (particle.position.y < 0)
        {
            particle.position.y *= -1;
            particle.velocity = 0.7 * reflect(particle.velocity, float3(0, 1, 0));
            particle.bounces++;
        }
    }
}

static int steps = 0;

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    World world;
    world.forces[id % 3] = Gravity();
    world.forces[(id + 1) % 3] = Drag(0.3);
    world.forces[(id + 2) % 3] = Vortex(float2(1, 0), 4);
    Particle particle = { float3(0, 0.5 + 0.3 * id, 0) };
    particle.mass += 0.25 * id;
    for (; steps < 30 && particle.bounces < 2; steps++)
        world.step(particle);
    if (particle.bounces > 0)
        landed.Append(id);
    result[id] = dot(particle.position, float3(1, 2, 3)) + steps;
    // expect result: 18.6369 23.5172 24.4738 26.5477 29.7329 30.55 30.1407 30.8391
}
