// Iridescent knot
//
// A thin film on a built-in mesh, under studio lights. Drag the picture to turn
// it, or try "torus", "sphere" or "cube" as the mesh.

import playground;

// The camera finds these two by their names.
uniform float4x4 viewProjection;
uniform float3 cameraPosition;

[playground::SLIDER(1.1, 0.2, 3.0)]
uniform float thickness;

[playground::SLIDER(0.3, 0.0, 1.0)]
uniform float ribs;

struct Backdrop
{
    float4 position : SV_Position;
    float2 point : TEXCOORD;
};

[shader("vertex")]
[playground::MESH("screen")]
Backdrop placeBackdrop(float2 point: POSITION)
{
    return { float4(point, 1.0, 1.0), point };
}

[shader("fragment")]
float4 shadeBackdrop(Backdrop backdrop) : SV_Target
{
    float glow = exp(-1.1 * dot(backdrop.point, backdrop.point));
    return float4(float3(0.03, 0.03, 0.07) + glow * float3(0.14, 0.11, 0.23), 1.0);
}

struct Vertex
{
    float3 position : POSITION;
    float3 normal : NORMAL;
    float3 tangent : TANGENT;
    float2 uv : TEXCOORD;
};

struct Surface
{
    float4 position : SV_Position;
    float3 world : POSITION;
    float3 normal : NORMAL;
    float3 tangent : TANGENT;
    float2 uv : TEXCOORD;
};

[shader("vertex")]
[playground::MESH("knot")]
Surface placeKnot(Vertex vertex)
{
    // The mesh lies flat, so this tips it up.
    float3x3 tip = float3x3(1.0, 0.0, 0.0, 0.0, 0.6, -0.8, 0.0, 0.8, 0.6);

    Surface surface;
    surface.world = mul(tip, vertex.position);
    surface.position = mul(viewProjection, float4(surface.world, 1.0));
    surface.normal = mul(tip, vertex.normal);
    surface.tangent = mul(tip, vertex.tangent);
    surface.uv = vertex.uv;
    return surface;
}

float3 studio(float3 direction)
{
    float key = smoothstep(0.82, 0.9, dot(direction, normalize(float3(0.5, 0.8, 0.3))));
    float rim = smoothstep(0.6, 0.95, dot(direction, normalize(float3(-0.8, 0.1, -0.5))));
    float horizon = exp(-30.0 * direction.y * direction.y);
    float sky = 0.5 + 0.5 * direction.y;
    return 0.04 + 0.7 * sky * sky + 0.5 * horizon + 6.0 * key + float3(1.5, 2.0, 3.0) * rim;
}

[shader("fragment")]
float4 shadeKnot(Surface surface) : SV_Target
{
    float ripple = 0.2 * ribs * sin(6.283 * 90.0 * surface.uv.x);
    float3 normal = normalize(surface.normal + ripple * surface.tangent);
    float3 toEye = normalize(cameraPosition - surface.world);
    float facing = saturate(dot(normal, toEye));

    // Light from the film's two faces interferes, at a phase set by its colour.
    float path = thickness * (facing + 0.6 + 0.2 * sin(6.283 * 3.0 * surface.uv.x));
    float3 film = 0.52 + 0.48 * cos(6.283 * path / float3(1.22, 1.0, 0.84));
    float3 reflectance = lerp(film, 1.0, pow(1.0 - facing, 5.0));

    float3 light = reflectance * studio(reflect(-toEye, normal));
    return float4(pow(1.0 - exp(-1.3 * light), 0.6), 1.0);
}
