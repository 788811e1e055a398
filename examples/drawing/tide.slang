// Tide of pillars
//
// One cube, drawn 1,600 times. The vertex shader moves each instance to its
// place and stretches it to the height of a wave.

import playground;

uniform float4x4 viewProjection;

[playground::TIME]
uniform float time;

[playground::SLIDER(0.3, 0.0, 0.6)]
uniform float swell;

[playground::COLOR_PICK(1.0, 0.55, 0.3)]
uniform float3 crest;

static const int SIDE = 40;

float wave(float2 p)
{
    float rings = sin(5.0 * length(p - float2(0.5, 0.2)) - 1.6 * time);
    return 0.5 + 0.3 * rings + 0.2 * sin(3.0 * p.x + 2.0 * p.y + time);
}

struct Pillar
{
    float4 position : SV_Position;
    float3 normal : NORMAL;
    float3 color : COLOR;
};

[shader("vertex")]
[playground::MESH("cube")]
[playground::INSTANCES(SIDE * SIDE)]
Pillar place(float3 corner: POSITION, float3 normal: NORMAL, int id: SV_InstanceID)
{
    float2 centre = 3.2 * ((float2(id % SIDE, id / SIDE) + 0.5) / SIDE - 0.5);
    float width = 2.3 / SIDE * smoothstep(1.62, 1.3, length(centre));
    float height = wave(centre);
    float rise = corner.y > 0.0 ? 1.0 : 0.0;
    float3 world = float3(centre.x, 0.0, centre.y) + width * corner;
    world.y = 2.0 * swell * height - 0.6 * (1.0 - rise) * width * SIDE / 2.3 + 0.05;

    float3 top = lerp(float3(0.02, 0.16, 0.5), crest, height * height) + pow(height, 8.0) * 0.5;
    float3 color = lerp(float3(0.0, 0.0, 0.01), top, rise);
    return { mul(viewProjection, float4(world, 1.0)), normal, color };
}

[shader("fragment")]
float4 shade(Pillar pillar) : SV_Target
{
    float light = 0.3 + 0.85 * saturate(dot(pillar.normal, normalize(float3(0.45, 0.85, 0.1))));
    return float4(pow(light * pillar.color, 0.8) + float3(0.04, 0.04, 0.06), 1.0);
}
