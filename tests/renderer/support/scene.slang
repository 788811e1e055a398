// What every pass knows about the frame, and the meshes in it.
module scene;

public static const uint CASCADES = 4;

public struct Camera
{
    public float4x4 viewProjection;
    public float4x4 inverseViewProjection;
    public float4 planes[6];
    public float3 position;
    public float exposure;
    public float2 jitter;

    public bool sees(float3 centre, float radius)
    {
        [ForceUnroll]
        for (int side = 0; side < 6; side++)
        {
            if (dot(planes[side], float4(centre, 1)) < -radius)
                return false;
        }
        return true;
    }

    public float3 unproject(float2 uv, float depth)
    {
        let point = mul(inverseViewProjection, float4(uv * 2 - 1, depth, 1));
        return point.xyz / point.w;
    }
}

public struct Instance
{
    public row_major float3x4 toWorld;
    public float4 bounds;
    public uint material;
    public uint firstJoint;
    public uint firstVertex;
    public uint firstIndex;

    public float3 place(float3 position) { return mul(toWorld, float4(position, 1)); }
    public float3 turn(float3 direction) { return normalize(mul((float3x3)toWorld, direction)); }
}

public struct PackedVertex
{
    public float3 position;
    public uint normal;
    public uint uv;

    public float3 unpackNormal() { return unpackSnorm4x8ToFloat(normal).xyz; }
    public float2 unpackUv() { return f16tof32(uint2(uv, uv >> 16)); }
}

public struct Scene
{
    public Camera camera;
    public float time;
    public StructuredBuffer<Instance> instances;
    public StructuredBuffer<PackedVertex> vertices;
    public ByteAddressBuffer indices;
}

/// What the rasterised passes hand to their fragment shaders.
public struct Varyings
{
    public float4 clip : SV_Position;
    public float3 position : POSITION;
    public float3 normal : NORMAL;
    public centroid float2 uv : TEXCOORD0;
}
