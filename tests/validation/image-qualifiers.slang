// A GLSL image keeps its memory qualifiers.
// flags: -allow-glsl

layout(rgba8) uniform readonly image2D source;
void blur(image2D image) {}
void look(readonly image2D image) {}

void use()
{
    imageLoad(source, ivec2(0));
    look(source);
    imageStore(source, ivec2(0), vec4(0)); // error: E30048 readonly
    blur(source); // error: E30048
}
