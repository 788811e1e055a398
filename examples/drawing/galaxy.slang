// Galaxy
//
// A kernel moves 30,000 stars, and a vertex shader turns each into a spark.
// The arms appear where their oval orbits crowd together.

import playground;

static const int COUNT = 30000;

uniform float4x4 view;
uniform float4x4 projection;

[playground::TIME]
uniform float time;

[playground::SLIDER(4.2, 0.0, 9.0)]
uniform float twist;

struct Star
{
    float3 position;
    float size;
    float3 light;
};

[playground::RAND(COUNT)]
StructuredBuffer<float4> chance;

[playground::ZEROS(COUNT)]
RWStructuredBuffer<Star> stars;

// A vertex shader may not have a writable buffer, so it gets a read-only view.
[playground::VIEW_OF("stars")]
StructuredBuffer<Star> movedStars;

[shader("compute")]
[numthreads(64, 1, 1)]
[playground::CALL::SIZE_OF("stars")]
void orbit(uint index: SV_DispatchThreadID)
{
    if (index >= COUNT)
        return;
    float4 dice = chance[index];
    float radius = 0.02 + 1.75 * pow(dice.x, 1.1);
    float phase = 6.283 * dice.y + 0.25 * time / (0.25 + radius);
    float2 oval = radius * float2(cos(phase), 0.7 * sin(phase));
    float s, c;
    sincos(twist * radius, s, c);
    float height = (dice.z - 0.5) * (0.04 + 0.3 * exp(-5.0 * radius));

    // One in twelve is a faint, wide cloud.
    bool isCloud = index % 12 == 0;
    float3 tint = lerp(float3(1.0, 0.62, 0.3), float3(0.3, 0.5, 1.0), smoothstep(0.1, 0.9, radius));
    if (index % 97 == 0 && radius > 0.5)
        tint = float3(1.6, 0.4, 0.8);

    Star star;
    star.position = float3(c * oval.x - s * oval.y, height, s * oval.x + c * oval.y);
    star.size = isCloud ? 0.11 : 0.005 + 0.012 * pow(dice.w, 6.0);
    star.light = tint * (isCloud ? 0.045 : 0.5) * smoothstep(1.8, 1.2, radius);
    stars[index] = star;
}

struct Spark
{
    float4 position : SV_Position;
    float2 offset : TEXCOORD;
    float3 light : COLOR;
};

[shader("vertex")]
[playground::VERTICES(3 * COUNT)]
Spark place(uint vertex: SV_VertexID)
{
    Star star = movedStars[vertex / 3];
    float angle = 2.094 * (vertex % 3);
    float2 offset = 2.0 * float2(cos(angle), sin(angle));
    float4 seen = mul(view, float4(star.position + float3(0.0, 0.15, 0.0), 1.0));
    return { mul(projection, seen + float4(star.size * offset, 0.0, 0.0)), offset, star.light };
}

[shader("fragment")]
[playground::BLEND("add")]
float4 shine(Spark spark) : SV_Target
{
    return float4(spark.light, smoothstep(1.0, 0.0, length(spark.offset)));
}
