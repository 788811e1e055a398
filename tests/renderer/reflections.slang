// Ray-traced reflections of triangles and spheres, with shadow rays.
// flags: -I renderer/support -profile sm_6_6
// targets: hlsl glsl
// glsl has: shaderRecordEXT
// glsl has: rgba16f) uniform image2D
import scene;
import materials;
import lighting;

ParameterBlock<Scene> world;
ParameterBlock<Lighting> lights;
ParameterBlock<Materials> library;

struct Pass
{
    RaytracingAccelerationStructure geometry;
    Texture2D<float> depth;
    Texture2D normalAndRoughness;
    [format("rgba16f")] RWTexture2D<float4> reflected;
};

[[vk::binding(0, 4)]] ParameterBlock<Pass> frame : register(space4);

struct Radiance
{
    float3 colour;
    float level;
};

struct Visibility
{
    bool isClear;
};

struct SphereHit
{
    float3 normal;
};

enum Miss { Sky, Clear }

[shader("raygeneration")]
void reflectPixel()
{
    let pixel = DispatchRaysIndex().xy;
    let position = world.camera.unproject((pixel + 0.5) / DispatchRaysDimensions().xy, frame.depth[pixel]);
    let surface = frame.normalAndRoughness[pixel];
    RayDesc ray = { position, 0.01, reflect(normalize(position - world.camera.position), surface.xyz), 1e4 };
    Radiance radiance = { 0, surface.w * 8 };
    TraceRay(frame.geometry, RAY_FLAG_NONE, 0xFF, 0, 1, uint(Miss.Sky), ray, radiance);
    frame.reflected[pixel] = float4(radiance.colour, 1);
}

float3 shadeHit(uint material, float3 normal, float2 uv, float level)
{
    let position = WorldRayOrigin() + RayTCurrent() * WorldRayDirection();
    Visibility sun = { false };
    let flags = RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH | RAY_FLAG_SKIP_CLOSEST_HIT_SHADER | RAY_FLAG_FORCE_OPAQUE;
    TraceRay(frame.geometry, flags, 0xFF, 0, 1, uint(Miss.Clear), { position, 0.01, -lights.sun.direction, 1e4 }, sun);
    if (let surface = library.surface(AtLevel(level), material, mul(normal, (float3x3)WorldToObject3x4()), uv))
        return lights.shade(surface, position, WorldRayOrigin(), sun.isClear ? 1 : 0);
    return 0;
}

void interpolate(Instance instance, float2 barycentrics, out float3 normal, out float2 uv)
{
    let corners = instance.firstVertex + world.indices.Load3(4 * instance.firstIndex + 12 * PrimitiveIndex());
    let weights = float3(1 - barycentrics.x - barycentrics.y, barycentrics);
    normal = 0;
    uv = 0;
    for (int i = 0; i < 3; i++)
    {
        normal += weights[i] * world.vertices[corners[i]].unpackNormal();
        uv += weights[i] * world.vertices[corners[i]].unpackUv();
    }
}

[shader("closesthit")]
void hitTriangle(inout Radiance radiance, in BuiltInTriangleIntersectionAttributes hit)
{
    let instance = world.instances[InstanceID()];
    float3 normal;
    float2 uv;
    interpolate(instance, hit.barycentrics, normal, uv);
    radiance.colour = shadeHit(instance.material, normal, uv, radiance.level);
}

[shader("anyhit")]
void passThroughHoles(inout Radiance radiance, in BuiltInTriangleIntersectionAttributes hit)
{
    let instance = world.instances[InstanceID()];
    float3 normal;
    float2 uv;
    interpolate(instance, hit.barycentrics, normal, uv);
    if (library.surface(AtLevel(0), instance.material, normal, uv) == none)
        IgnoreHit();
}

[shader("intersection")]
void meetSphere(uniform float radius)
{
    let origin = ObjectRayOrigin();
    let direction = ObjectRayDirection();
    let nearest = -dot(origin, direction) / dot(direction, direction);
    let gap = radius * radius - dot(origin + nearest * direction, origin + nearest * direction);
    if (gap < 0)
        return;
    let t = nearest - sqrt(gap) / length(direction);
    ReportHit(t, 0, SphereHit((origin + t * direction) / radius));
}

[shader("closesthit")]
void hitSphere(inout Radiance radiance, in SphereHit hit, uniform float radius, uniform uint pattern)
{
    radiance.colour = shadeHit(world.instances[InstanceID()].material, hit.normal, hit.normal.xy * radius, radiance.level);
    CallShader(pattern, radiance);
}

[shader("callable")]
void stripes(inout Radiance radiance)
{
    radiance.colour *= float(DispatchRaysIndex().x / 8 % 2);
}

[shader("miss")]
void missSky(inout Radiance radiance)
{
    radiance.colour = lights.sky.SampleLevel(WorldRayDirection(), radiance.level).rgb;
}

[shader("miss")]
void missClear(inout Visibility sun)
{
    sun.isClear = true;
}
