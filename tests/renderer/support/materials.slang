// Metallic-roughness materials over one bindless table of textures.
module materials;

__include materials_brdf;

[Flags]
public enum Features : uint { Masked, NormalMapped, DoubleSided }

public struct Material
{
    public float4 colour;
    public float3 emission;
    public float cutoff;
    public float metalness;
    public float roughness;
    public Features features;
    public int colourMap;
    public int normalMap;

    public bool has(Features feature) { return uint(features & feature) != 0; }
}

/// How a stage picks a mip level: only fragments have derivatives.
public interface IFilter
{
    float4 read(Texture2D map, SamplerState state, float2 uv);
}

public struct ByDerivatives : IFilter
{
    public float4 read(Texture2D map, SamplerState state, float2 uv) { return map.Sample(state, uv); }
}

public struct AtLevel : IFilter
{
    public float level;
    public float4 read(Texture2D map, SamplerState state, float2 uv) { return map.SampleLevel(state, uv, level); }
}

[[vk::binding(0, 3)]] Texture2D maps[] : register(t0, space3);

public struct Materials
{
    public StructuredBuffer<Material> table;
    public SamplerState repeating;

    public float4 read<F : IFilter>(F filter, int map, float2 uv, float4 otherwise)
    {
        return map < 0 ? otherwise : filter.read(maps[NonUniformResourceIndex(map)], repeating, uv);
    }

    public Optional<Surface> surface<F : IFilter>(F filter, uint index, float3 normal, float2 uv)
    {
        let material = table[index];
        let colour = material.colour * read(filter, material.colourMap, uv, 1);
        if (material.has(Features.Masked) && colour.a < material.cutoff)
            return none;
        return Surface(colour.rgb, material.metalness, material.roughness, normal, material.emission);
    }
}
