// GLSL source keeps its payloads in globals, and names them by location.
// flags: -stage closesthit
// glsl has: layout(location = 0) rayPayloadInEXT vec3 colour;
// glsl has: layout(location = 2) rayPayloadEXT bool isLit;
// glsl has: hitAttributeEXT vec2 at;
// spirv-asm has: OpTraceRayKHR
#version 460
#extension GL_EXT_ray_tracing : require

layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadInEXT vec3 colour;
layout(location = 2) rayPayloadEXT bool isLit;
hitAttributeEXT vec2 at;

void main()
{
    isLit = false;
    traceRayEXT(scene, gl_RayFlagsOpaqueEXT, 0xFF, 0, 0, 1, gl_WorldRayOriginEXT, 0.01, vec3(0, 1, 0), 100.0, 2);
    colour = vec3(at, isLit ? 1.0 : 0.0);
}
