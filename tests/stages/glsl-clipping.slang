// Only the clip distances that are written are declared.
// flags: -stage vertex
// glsl has: gl_ClipDistance[0] =
// glsl has: invariant out float height;
// glsl lacks: gl_ClipDistance[1]
#version 450

layout(location = 0) in vec4 position;
layout(location = 0) invariant out float height;

void main()
{
    gl_Position = position;
    height = position.y;
    gl_ClipDistance[0] = position.y;
}
