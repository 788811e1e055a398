implementing materials;

static const float PI = 3.14159265;

public struct Surface
{
    public float3 diffuse;
    public float3 specular;
    public float roughness;
    public float3 normal;
    public float3 emission;

    public __init(float3 colour, float metalness, float roughness, float3 normal, float3 emission)
    {
        diffuse = colour * (1 - metalness);
        specular = lerp(0.04.xxx, colour, metalness);
        this.roughness = max(roughness, 0.05);
        this.normal = normalize(normal);
        this.emission = emission;
    }

    /// GGX with a height-correlated shadowing term, times the cosine.
    public float3 scatter(float3 toEye, float3 toLight)
    {
        let halfway = normalize(toEye + toLight);
        let cosines = saturate(mul(float3x3(toEye, toLight, halfway), normal));
        let width = pow(roughness, 4);
        let spread = cosines.z * cosines.z * (width - 1) + 1;
        let shadowing = dot(cosines.yx, sqrt(cosines.xy * cosines.xy * (1 - width) + width));
        let fresnel = lerp(specular, 1, pow(1 - saturate(dot(toEye, halfway)), 5));
        return (diffuse + fresnel * width / (2 * spread * spread * max(shadowing, 1e-5))) / PI * cosines.y;
    }
}
