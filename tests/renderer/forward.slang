// Skinned meshes, lit and shadowed, into two render targets.
// flags: -I renderer/support -profile sm_6_6
// targets: hlsl glsl
// hlsl has: Texture2D<float4> maps[] : register(t0, space3);
// glsl has: layout(set = 3, binding = 0) uniform texture2D maps[];
// glsl has: layout(location = 4) in uvec4
// glsl has: layout(constant_id = 1) const bool SKY_LIGHT = true;
// glsl has: nonuniformEXT(
import scene;
import materials;
import lighting;
import skinning;

ParameterBlock<Scene> world;
ParameterBlock<Lighting> lights;
ParameterBlock<Materials> library;

struct Draw
{
    uint firstInstance;
    float fade;
};

[[vk::push_constant]] ConstantBuffer<Draw> draw;

struct Interpolated
{
    Varyings varyings;
    nointerpolation uint material : MATERIAL;
    float aboveWater : SV_ClipDistance0;
};

[shader("vertex")]
Interpolated vertexMain(SkinnedVertex vertex, uint instanceId : SV_InstanceID)
{
    let instance = world.instances[draw.firstInstance + instanceId];
    var varyings = skin(vertex, instance, world.camera.viewProjection);
    varyings.clip.xy += world.camera.jitter * varyings.clip.w;
    return { varyings, instance.material, varyings.position.y };
}

struct Targets
{
    float4 colour : SV_Target0;
    float4 normalAndRoughness : SV_Target1;
};

/// Bends the normal in a frame that is worked out from the derivatives of the position.
float3 bend(Varyings at, float3 bent)
{
    let slopes = float2x2(ddx(at.uv), ddy(at.uv));
    let tangent = normalize(ddx(at.position) * slopes._m11 - ddy(at.position) * slopes._m01);
    return mul(bent, float3x3(tangent, cross(at.normal, tangent), at.normal));
}

[shader("fragment")]
Targets fragmentMain(Interpolated input, bool isFront : SV_IsFrontFace)
{
    let at = input.varyings;
    let material = library.table[input.material];
    var normal = bend(at, library.read(ByDerivatives(), material.normalMap, at.uv, float4(0.5, 0.5, 1, 0)).xyz * 2 - 1);
    if (material.has(Features.DoubleSided) && !isFront)
        normal = -normal;

    let surface = library.surface(ByDerivatives(), input.material, normal, at.uv);
    if (!surface.hasValue)
        discard;
    let eye = world.camera.position;
    let sunlight = lights.sunlight(at.position, distance(eye, at.position));

    Targets targets;
    targets.colour = float4(lights.shade(surface.value, at.position, eye, sunlight), draw.fade);
    targets.normalAndRoughness = float4(surface.value.normal, surface.value.roughness);
    return targets;
}
