// Ray marcher
//
// Shapes are structs behind one interface, and generics combine them. The
// compiler flattens it all: see the CUDA.

import playground;
import rendering;

[playground::TIME]
uniform float time;

[playground::COLOR_PICK(0.95, 0.35, 0.25)]
uniform float3 paint;

interface IShape
{
    /// How far `p` is from the surface; negative inside.
    float distanceTo(float3 p);
}

struct Ball : IShape
{
    float3 center;
    float radius;

    float distanceTo(float3 p) { return length(p - center) - radius; }
}

struct Ring : IShape
{
    float radius;
    float thickness;

    float distanceTo(float3 p) { return length(float2(length(p.xz) - radius, p.y)) - thickness; }
}

/// Two shapes that melt together where they come close.
struct Blend<A : IShape, B : IShape> : IShape
{
    A first;
    B second;

    float distanceTo(float3 p)
    {
        float a = first.distanceTo(p);
        float b = second.distanceTo(p);
        float overlap = max(0.6 - abs(a - b), 0.0);
        return min(a, b) - overlap * overlap / 2.4;
    }
}

float3 normalAt<S : IShape>(S shape, float3 p)
{
    float2 e = float2(0.002, 0.0);
    float3 beside = float3(shape.distanceTo(p + e.xyy), shape.distanceTo(p + e.yxy), shape.distanceTo(p + e.yyx));
    return normalize(beside - shape.distanceTo(p));
}

/// The distance along a ray to the shape, if the ray meets it.
Optional<float> march<S : IShape>(S shape, float3 origin, float3 direction)
{
    float travelled = 1.5;
    for (int step = 0; step < 48 && travelled < 6.0; step++)
    {
        float gap = shape.distanceTo(origin + travelled * direction);
        if (gap < 0.004)
            return travelled;
        travelled += gap;
    }
    return none;
}

float3 backdrop(float3 direction)
{
    return lerp(float3(0.02, 0.03, 0.08), float3(0.45, 0.65, 0.95), smoothstep(-0.9, 0.9, direction.y));
}

float4 shade(float2 pixel, float2 size)
{
    let ball = Ball(float3(0.55 * sin(time + 0.9), 0.25 + 0.3 * cos(1.3 * time), 0.0), 0.45);
    let scene = Blend<Ball, Ring>(ball, Ring(0.95, 0.22));

    float2 p = (pixel - 0.5 * size) / size.y;
    float3 origin = float3(0.0, 2.0, 3.0);
    float3 forward = normalize(-origin);
    float3 right = float3(1.0, 0.0, 0.0);
    float3 direction = normalize(1.5 * forward + p.x * right - p.y * cross(right, forward));

    float3 color = 0.4 * backdrop(direction);
    if (let travelled = march(scene, origin, direction))
    {
        float3 normal = normalAt(scene, origin + travelled * direction);
        float3 sun = normalize(float3(-0.6, 0.8, 0.4));
        float3 bounce = reflect(direction, normal);
        float rim = pow(saturate(1.0 + dot(direction, normal)), 3.0);
        color = paint * paint * (0.06 + 0.9 * saturate(dot(normal, sun)));
        color += (0.06 + 0.8 * rim) * backdrop(bounce) + pow(saturate(dot(bounce, sun)), 60.0);
    }
    return float4(sqrt(color), 1.0);
}

[shader("compute")]
[numthreads(16, 16, 1)]
[playground::CALL::SIZE_OF("outputTexture")]
void draw(uint2 pixel: SV_DispatchThreadID)
{
    drawPixel(pixel, (int2 size) => shade(float2(pixel), float2(size)));
}
