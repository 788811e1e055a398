// Programmable blending: Vulkan orders the fragments of a pixel by an interlock.
// targets: hlsl
// glsl has: coherent uniform image2D
// glsl has: beginInvocationInterlockARB();
// spirv-asm has: OpEndInvocationInterlockEXT
RasterizerOrderedTexture2D<float4> canvas;

[shader("fragment")]
void blend(float4 pixel : SV_Position, float4 colour : COLOR)
{
    if (colour.a == 0)
        return;
    canvas[uint2(pixel.xy)] = lerp(canvas[uint2(pixel.xy)], colour, colour.a);
}
