// Ray marches a courtyard of pillars around a fountain, with soft shadows, occlusion and one reflection.
struct Camera
{
    float3 position;
    float3 focus;
    float zoom;
    float time;
    uint2 size;
}

ConstantBuffer<Camera> camera;
RWStructuredBuffer<uint> pixels;

static const float3 SUN = float3(0.48, 0.64, -0.6);
static const float FAR = 60.0;

enum Surface { Sky, Floor, Marble, Bronze, Water }

struct Hit
{
    float distance;
    Surface surface;
}

Hit nearer(Hit a, float distance, Surface surface)
{
    Hit b = { distance, surface };
    if (b.distance < a.distance)
        return b;
    return a;
}

float hash(float2 cell)
{
    uint2 bits = asuint(int2(cell)) * uint2(1597334677u, 3812015801u);
    return float((bits.x ^ bits.y) * 1597334677u >> 8) / 16777216.0;
}

float noise(float2 p)
{
    float2 cell = floor(p);
    float2 t = smoothstep(0.0, 1.0, frac(p));
    float low = lerp(hash(cell), hash(cell + float2(1, 0)), t.x);
    float high = lerp(hash(cell + float2(0, 1)), hash(cell + 1), t.x);
    return lerp(low, high, t.y);
}

float2 turn(float2 p, float angle)
{
    float s, c;
    sincos(angle, s, c);
    return mul(float2x2(c, -s, s, c), p);
}

float layers(float2 p)
{
    float total = 0, weight = 0.5;
    for (int octave = 0; octave < 5; octave++)
    {
        total += weight * noise(p);
        p = turn(p, 0.6) * 2.02;
        weight *= 0.5;
    }
    return total;
}

float box(float3 p, float3 extent)
{
    float3 outside = abs(p) - extent;
    return length(max(outside, 0.0)) + min(max(outside.x, max(outside.y, outside.z)), 0.0);
}

float cylinder(float3 p, float radius, float height)
{
    float2 outside = float2(length(p.xz) - radius, abs(p.y) - height);
    return length(max(outside, 0.0)) + min(max(outside.x, outside.y), 0.0);
}

float ring(float3 p, float radius, float thickness)
{
    return length(float2(length(p.xz) - radius, p.y)) - thickness;
}

float blend(float a, float b, float width)
{
    float overlap = saturate(1 - abs(a - b) / width);
    return min(a, b) - overlap * overlap * width * 0.25;
}

float pillars(float3 p)
{
    const float sector = radians(30.0);
    p.xz = turn(p.xz, -round(atan2(p.z, p.x) / sector) * sector);
    p.x -= 6;
    float flutes = 0.015 * cos(16 * atan2(p.z, p.x));
    float shaft = cylinder(p - float3(0, 2, 0), 0.35 + flutes, 2);
    p.y = abs(p.y - 2) - 1.9;
    return blend(shaft, box(p, float3(0.5, 0.1, 0.5)), 0.2);
}

Hit scene(float3 p)
{
    Hit hit = { p.y, Surface.Floor };
    hit = nearer(hit, pillars(p), Surface.Marble);
    hit = nearer(hit, ring(p - float3(0, 0.3, 0), 2.2, 0.3), Surface.Marble);
    float ripple = 0.01 * sin(12 * length(p.xz) - 4 * camera.time);
    hit = nearer(hit, cylinder(p, 2.2, 0.4 + ripple), Surface.Water);
    float3 q = p - float3(0, 2, 0);
    for (int index = 1; index <= 3; index++)
    {
        q.xy = turn(q.xy, camera.time * 0.3 * index);
        q.yz = turn(q.yz, 0.9);
        hit = nearer(hit, ring(q, 1.3 - 0.25 * index, 0.05), Surface.Bronze);
    }
    return hit;
}

Hit march(float3 origin, float3 direction)
{
    float travelled = 0.01;
    for (int count = 0; count < 160 && travelled < FAR; count++)
    {
        Hit hit = scene(origin + direction * travelled);
        if (hit.distance < 0.0005 * travelled)
            return { travelled, hit.surface };
        travelled += hit.distance;
    }
    return { FAR, Surface.Sky };
}

float3 normalAt(float3 p)
{
    float3 gradient;
    for (int axis = 0; axis < 3; axis++)
    {
        float3 nudge = 0;
        nudge[axis] = 0.001;
        gradient[axis] = scene(p + nudge).distance - scene(p - nudge).distance;
    }
    return normalize(gradient);
}

float sunlight(float3 p)
{
    float light = 1, travelled = 0.03;
    while (travelled < 12 && light > 0.01)
    {
        float clearance = scene(p + SUN * travelled).distance;
        light = min(light, 12 * clearance / travelled);
        travelled += clamp(clearance, 0.03, 0.5);
    }
    return saturate(light);
}

float openness(float3 p, float3 normal)
{
    float blocked = 0;
    for (int index = 1; index <= 4; index++)
    {
        float reach = 0.08 * index;
        blocked += (reach - scene(p + normal * reach).distance) * exp2(-float(index));
    }
    return saturate(1 - 5 * blocked);
}

float3 sky(float3 direction)
{
    float3 colour = lerp(float3(0.8, 0.85, 0.9), float3(0.2, 0.4, 0.8), sqrt(saturate(direction.y)));
    float clouds = smoothstep(0.5, 0.8, layers(direction.xz / (abs(direction.y) + 0.1)));
    return lerp(colour, float3(1), clouds) + pow(saturate(dot(direction, SUN)), 400.0) * 8;
}

float3 albedo(Surface surface, float3 p, out float gloss)
{
    gloss = 0.04;
    switch (surface)
    {
    case Surface.Floor:
        return float3(0.5, 0.42, 0.35) * (0.6 + 0.4 * hash(floor(p.xz)));
    case Surface.Marble:
        return float3(0.8 - 0.3 * pow(abs(sin(3 * p.y + 9 * layers(p.xz))), 12.0));
    case Surface.Bronze:
        gloss = 0.6;
        return float3(0.8, 0.5, 0.2);
    default:
        gloss = 0.25;
        return float3(0.02, 0.12, 0.15);
    }
}

float3 trace(float3 origin, float3 direction)
{
    float3 colour = 0;
    float share = 1;
    for (int bounce = 0; bounce < 2; bounce++)
    {
        Hit hit = march(origin, direction);
        if (hit.surface == Surface.Sky)
            return colour + share * sky(direction);
        origin += direction * hit.distance;
        float3 normal = normalAt(origin);
        float gloss;
        float3 base = albedo(hit.surface, origin, gloss);
        float3 light = 2.5 * saturate(dot(normal, SUN)) * sunlight(origin) + 0.4 * sky(normal) * openness(origin, normal);
        float mirrored = lerp(gloss, 1.0, pow(1 - saturate(-dot(direction, normal)), 5.0));
        colour += share * (1 - mirrored) * base * light;
        share *= mirrored;
        direction = reflect(direction, normal);
    }
    return colour;
}

[numthreads(8, 8, 1)]
void computeMain(uint2 pixel: SV_DispatchThreadID)
{
    if (any(pixel >= camera.size))
        return;
    float3 forward = normalize(camera.focus - camera.position);
    float3 right = normalize(cross(float3(0, 1, 0), forward));
    float3x3 basis = float3x3(right, cross(right, forward), forward);
    float2 screen = (2 * float2(pixel) + 1 - float2(camera.size)) / camera.size.y;
    float3 colour = trace(camera.position, normalize(mul(float3(screen, camera.zoom), basis)));
    uint3 bytes = uint3(255 * pow(colour / (1 + colour), 1 / 2.2) + 0.5);
    pixels[pixel.y * camera.size.x + pixel.x] = bytes.r | bytes.g << 8 | bytes.b << 16 | 0xFF000000;
}
