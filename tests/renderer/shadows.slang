// All the cascades of the shadow map in one draw.
// flags: -I renderer/support -profile sm_6_6
// targets: hlsl glsl
// glsl has: layout(triangles, invocations = 4) in;
// glsl has: gl_Layer
import scene;
import materials;
import lighting;
import skinning;

ParameterBlock<Scene> world;
ParameterBlock<Lighting> lights;
ParameterBlock<Materials> library;

struct Caster
{
    float3 position;
    float2 uv;
    nointerpolation uint material;
};

struct Layered
{
    float4 clip : SV_Position;
    float2 uv;
    nointerpolation uint material;
    uint layer : SV_RenderTargetArrayIndex;
};

[shader("vertex")]
Caster vertexMain(SkinnedVertex vertex, uniform uint instanceIndex)
{
    let instance = world.instances[instanceIndex];
    return { skin(vertex, instance, world.camera.viewProjection).position, vertex.uv, instance.material };
}

[shader("geometry")]
[instance(CASCADES)]
[maxvertexcount(3)]
void geometryMain(triangle Caster corners[3], uint cascade : SV_GSInstanceID, inout TriangleStream<Layered> stream)
{
    for (int i = 0; i < 3; i++)
    {
        Layered corner;
        corner.clip = mul(lights.sun.cascades[cascade], float4(corners[i].position, 1));
        corner.uv = corners[i].uv;
        corner.material = corners[i].material;
        corner.layer = cascade;
        stream.Append(corner);
    }
    stream.RestartStrip();
}

[shader("fragment")]
void fragmentMain(Layered input)
{
    let material = library.table[input.material];
    clip(library.read(ByDerivatives(), material.colourMap, input.uv, 1).a - material.cutoff);
}
