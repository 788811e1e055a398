// Light gathered along rays through a field of glowing shapes, at 2,048 by 1,024.
// flags: -compute-dispatch 128,128,1
//TEST_INPUT: set pixels = out ubuffer(stride=16, count=2097152)
RWStructuredBuffer<float4> pixels;

float smoothUnion(float a, float b, float radius)
{
    float h = saturate(0.5 + 0.5 * (b - a) / radius);
    return lerp(b, a, h) - radius * h * (1 - h);
}

float scene(float3 p)
{
    float3 cell = frac(p * 0.25) * 4 - 2;
    float box = length(max(abs(cell) - 0.5, 0)) - 0.1;
    float ring = length(float2(length(cell.xz) - 1.1, cell.y)) - 0.15;
    return smoothUnion(smoothUnion(box, ring, 0.4), p.y + 3 + 0.2 * sin(p.x) * cos(p.z), 0.5);
}

[numthreads(16, 8, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    float3 direction = normalize(float3((float2(id.xy) - float2(1024, 512)) / 1024, 1));
    float3 light = 0;
    for (int step = 0; step < 64; step++)
    {
        float3 p = float3(0.3, 0.1, 0) + direction * (0.2 * step);
        float distance = scene(p);
        light += exp(-4 * abs(distance) - 0.02 * step) * smoothstep(0, 1, normalize(p + 1) * 0.5 + 0.5);
    }
    pixels[id.y * 2048 + id.x] = float4(light / 16, 1);
}
