// Still life
//
// A ray tracer for glass, metal and marble. A ray that meets glass splits in
// two, and a small stack holds the half that has to wait.

import playground;
import rendering;

[playground::TIME]
uniform float time;

[playground::SLIDER(1.5, 1.0, 2.4)]
uniform float refractiveIndex;

[playground::COLOR_PICK(0.75, 0.95, 0.9)]
uniform float3 glassColor;

static const float FAR = 1e4;
static const float NEAR = 2e-3;
/// The most rays that one pixel follows, and the most that can wait.
static const int RAYS = 8;
static const int WAITING = 3;

static const float3 SUN = float3(-0.62, 0.62, 0.48);
static const float3 SUNLIGHT = float3(2.6, 2.2, 1.7);

struct Ray
{
    float3 origin;
    float3 direction;
    /// How much of the light along it reaches the eye.
    float3 weight;

    float3 at(float travelled) { return origin + travelled * direction; }
}

enum Surface
{
    Tiles,
    Marble,
    Lacquer,
    Gold,
    Glass,
}

struct Hit
{
    float travelled = FAR;
    float3 normal = float3(0.0, 1.0, 0.0);
    Surface surface = Surface.Tiles;
}

interface IShape
{
    /// How far along `ray` the surface is, or `FAR`.
    float meet(Ray ray);
    float3 normalAt(float3 p);
    /// How far `p` is from the surface, for soft shadows.
    float distanceTo(float3 p);
}

struct Ball : IShape
{
    float3 center;
    float radius;

    float meet(Ray ray)
    {
        float3 offset = ray.origin - center;
        float middle = -dot(offset, ray.direction);
        float square = middle * middle - dot(offset, offset) + radius * radius;
        if (square < 0.0)
            return FAR;
        float reach = sqrt(square);
        float travelled = middle - reach > NEAR ? middle - reach : middle + reach;
        return travelled > NEAR ? travelled : FAR;
    }

    float3 normalAt(float3 p) { return (p - center) / radius; }
    float distanceTo(float3 p) { return length(p - center) - radius; }
}

struct Block : IShape
{
    float3 center;
    float3 halfSize;

    float meet(Ray ray)
    {
        float3 middle = (center - ray.origin) / ray.direction;
        float3 reach = halfSize / abs(ray.direction);
        float3 enter = middle - reach;
        float3 leave = middle + reach;
        float first = max(enter.x, max(enter.y, enter.z));
        float last = min(leave.x, min(leave.y, leave.z));
        return first < last && first > NEAR ? first : FAR;
    }

    /// Leans outward near an edge, which makes the edge look polished.
    float3 normalAt(float3 p)
    {
        float3 offset = p - center;
        return normalize(max(abs(offset) - halfSize + 0.04, 0.0) * float3(sign(offset)));
    }

    float distanceTo(float3 p)
    {
        float3 outside = abs(p - center) - halfSize;
        return length(max(outside, 0.0)) + min(max(outside.x, max(outside.y, outside.z)), 0.0);
    }
}

static const Ball GLASS = Ball(float3(0.1, 0.75, 0.9), 0.75);
static const Ball GOLD = Ball(float3(-1.35, 1.2, -0.7), 0.6);
static const Ball BEAD = Ball(float3(1.55, 0.4, 0.35), 0.4);
static const Block PLINTH = Block(float3(-1.35, 0.3, -0.7), float3(0.7, 0.3, 0.7));
static const Block PILLAR = Block(float3(1.0, 0.95, -1.4), float3(0.42, 0.95, 0.42));

void consider<S : IShape>(S shape, Surface surface, Ray ray, inout Hit hit)
{
    float travelled = shape.meet(ray);
    if (travelled < hit.travelled)
        hit = Hit(travelled, shape.normalAt(ray.at(travelled)), surface);
}

Hit nearest(Ray ray)
{
    Hit hit = Hit();
    if (ray.direction.y < 0.0)
        hit.travelled = min(-ray.origin.y / ray.direction.y, FAR);
    consider(GLASS, Surface.Glass, ray, hit);
    consider(GOLD, Surface.Gold, ray, hit);
    consider(BEAD, Surface.Lacquer, ray, hit);
    consider(PLINTH, Surface.Marble, ray, hit);
    consider(PILLAR, Surface.Marble, ray, hit);
    return hit;
}

float distanceToOpaque(float3 p)
{
    float balls = min(GOLD.distanceTo(p), BEAD.distanceTo(p));
    return min(balls, min(PLINTH.distanceTo(p), PILLAR.distanceTo(p)));
}

/// The part of the sun's light that reaches `p`. The glass ball gathers some of it into a bright spot.
float3 sunlightAt(float3 p)
{
    float light = 1.0;
    float travelled = 0.03;
    for (int i = 0; i < 10; i++)
    {
        float gap = distanceToOpaque(p + travelled * SUN);
        light = min(light, 9.0 * gap / travelled);
        travelled += clamp(gap, 0.08, 0.6);
    }
    float3 toGlass = GLASS.center - p;
    float behind = dot(toGlass, SUN);
    float offAxis = length(toGlass - behind * SUN) / GLASS.radius;
    float3 gathered = glassColor * (0.2 + 3.0 * exp(-14.0 * offAxis * offAxis));
    float3 through = behind > 0.0 ? lerp(gathered, float3(1.0), smoothstep(0.85, 1.1, offAxis)) : float3(1.0);
    return SUNLIGHT * through * smoothstep(0.0, 1.0, light);
}

/// How much of the sky a surface sees.
float openness(float3 p, float3 normal)
{
    float hidden = 0.0;
    for (int i = 1; i <= 2; i++)
    {
        float height = 0.16 * float(i * i);
        float3 probe = p + height * normal;
        float gap = min(min(distanceToOpaque(probe), GLASS.distanceTo(probe) + 0.1), probe.y);
        hidden += 0.45 * saturate(1.0 - gap / height);
    }
    return 1.0 - hidden;
}

float3 sky(float3 direction)
{
    float3 color = lerp(float3(0.95, 0.75, 0.62), float3(0.16, 0.32, 0.7), sqrt(saturate(direction.y)));
    float toSun = saturate(dot(direction, SUN));
    return color + SUNLIGHT * (0.12 * pow(toSun, 8.0) + 5.0 * smoothstep(0.99, 0.996, toSun));
}

/// A chequerboard, blurred over `width` so that it does not shimmer in the distance.
float chequers(float2 p, float width)
{
    float2 before = abs(frac(0.5 * (p - 0.5 * width)) - 0.5);
    float2 after = abs(frac(0.5 * (p + 0.5 * width)) - 0.5);
    float2 side = 2.0 * (before - after) / width;
    return 0.5 - 0.5 * side.x * side.y;
}

float veins(float3 p)
{
    float amount = 0.5;
    for (int octave = 0; octave < 3; octave++)
    {
        p += amount * sin(p.yzx / amount * 1.7);
        amount *= 0.45;
    }
    return pow(1.0 - abs(sin(2.2 * (p.x + p.y + 0.5 * p.z))), 5.0);
}

float3 albedo(Hit hit, float3 p)
{
    switch (hit.surface)
    {
    case Surface.Tiles:
        float blur = 0.01 + 0.0012 * hit.travelled * hit.travelled;
        return lerp(float3(0.03, 0.05, 0.08), float3(0.42, 0.38, 0.33), chequers(1.1 * p.xz, blur));
    case Surface.Marble:
        return lerp(float3(0.62, 0.6, 0.57), float3(0.14, 0.17, 0.22), veins(p));
    case Surface.Lacquer:
        return float3(0.5, 0.015, 0.01);
    default:
        return float3(0.0);
    }
}

/// Schlick's estimate of the part that is mirrored, from the part that is mirrored head on.
float3 fresnel(float3 headOn, float cosine)
{
    return lerp(headOn, float3(1.0), pow(1.0 - saturate(cosine), 5.0));
}

float3 trace(Ray first)
{
    Ray waiting[WAITING];
    int count = 0;
    Ray ray = first;
    float3 color = float3(0.0);
    for (int i = 0; i < RAYS; i++)
    {
        Hit hit = nearest(ray);
        float3 p = ray.at(hit.travelled);
        bool inside = dot(ray.direction, hit.normal) > 0.0;
        float3 normal = inside ? -hit.normal : hit.normal;
        float3 headOn = hit.surface == Surface.Gold ? float3(1.0, 0.68, 0.26) : float3(0.04);
        float3 mirrored = fresnel(headOn, -dot(ray.direction, normal));

        float haze = smoothstep(7.0, 40.0, hit.travelled);
        color += ray.weight * haze * sky(ray.direction);
        ray.weight *= 1.0 - haze;
        if (hit.surface == Surface.Glass)
        {
            if (inside)
                ray.weight *= pow(glassColor, float3(hit.travelled));
            float3 bent = refract(ray.direction, normal, inside ? refractiveIndex : 1.0 / refractiveIndex);
            if (all(bent == 0.0))
                mirrored = float3(1.0);
            else if (count < WAITING)
                waiting[count++] = Ray(p, bent, ray.weight * (1.0 - mirrored));
        }
        else if (hit.surface != Surface.Gold && haze < 1.0)
        {
            float3 light = sunlightAt(p) * saturate(dot(normal, SUN));
            light += 0.7 * sky(normal) * openness(p, normal);
            color += ray.weight * (1.0 - mirrored) * albedo(hit, p) * light;
        }

        ray = Ray(p, reflect(ray.direction, normal), ray.weight * mirrored);
        if (ray.weight.r > 0.02)
            continue;
        if (count == 0)
            break;
        ray = waiting[--count];
    }
    return color;
}

Ray fromCamera(float2 pixel, float2 size)
{
    float angle = 0.25 + 0.5 * sin(0.3 * time);
    float3 eye = float3(5.2 * sin(angle), 1.9, 5.2 * cos(angle));
    float3 forward = normalize(float3(0.0, 0.75, 0.0) - eye);
    float3 right = normalize(cross(forward, float3(0.0, 1.0, 0.0)));
    float2 p = (pixel + 0.5 - 0.5 * size) / size.y;
    return Ray(eye, normalize(1.6 * forward + p.x * right - p.y * cross(right, forward)), float3(1.0));
}

/// Fits any amount of light into what a screen shows, and darkens the corners as a lens does.
float3 develop(float3 light, float2 fromCenter)
{
    float3 exposed = 1.0 - exp(-1.3 * light * (1.0 - 0.9 * dot(fromCenter, fromCenter)));
    return pow(lerp(exposed, smoothstep(0.0, 1.0, exposed), 0.35), float3(1.0 / 2.2));
}

float4 shade(float2 pixel, float2 size)
{
    float3 light = trace(fromCamera(pixel, size));
    return float4(develop(light, pixel / size - 0.5), 1.0);
}

[shader("compute")]
[numthreads(16, 16, 1)]
[playground::CALL::SIZE_OF("outputTexture")]
void draw(uint2 pixel: SV_DispatchThreadID)
{
    drawPixel(pixel, (int2 size) => shade(float2(pixel), float2(size)));
}
