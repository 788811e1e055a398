// glsl has: #version 450
// glsl lacks: #extension
// wgsl lacks: enable
// snapshot: hlsl glsl wgsl
StructuredBuffer<float> a;
StructuredBuffer<float> b;
RWStructuredBuffer<float> sum;
RWStructuredBuffer<half> unused;

[shader("compute")]
[numthreads(64, 1, 1)]
void add(uint3 threadId: SV_DispatchThreadID, uniform float scale)
{
    sum[threadId.x] = a[threadId.x] * scale + b[threadId.x];
}
