// Vertex attributes packed into a byte buffer by codecs, and read back.
//TEST_INPUT: set stream = ubuffer(stride=4, count=64)
RWByteAddressBuffer stream;

interface ICodec
{
    associatedtype Value;
    static uint encode(Value value);
    static Value decode(uint bits);
}

struct Halves : ICodec
{
    typealias Value = float2;

    static uint encode(float2 value) { return f32tof16(value.x) | f32tof16(value.y) << 16; }

    static float2 decode(uint bits) { return f16tof32(uint2(bits & 0xFFFF, bits >> 16)); }
}

struct Normalized<let BITS : int, let N : int> : ICodec
{
    typealias Value = vector<float, N>;
    static const uint ONE = (1u << BITS) - 1;

    static uint encode(Value value)
    {
        uint bits = 0;
        for (int i = 0; i < N; i++)
            bits |= uint(saturate(value[i]) * ONE + 0.5) << (i * BITS);
        return bits;
    }

    static Value decode(uint bits)
    {
        Value value;
        for (int i = 0; i < N; i++)
            value[i] = float(bits >> (i * BITS) & ONE) / ONE;
        return value;
    }
}

struct Octahedral : ICodec
{
    typealias Value = float3;

    static float2 fold(float2 v) { return (1 - abs(v.yx)) * select(v >= 0, float2(1), float2(-1)); }

    static uint encode(float3 normal)
    {
        normal /= dot(abs(normal), float3(1));
        return Normalized<16, 2>.encode((normal.z < 0 ? fold(normal.xy) : normal.xy) * 0.5 + 0.5);
    }

    static float3 decode(uint bits)
    {
        float2 v = Normalized<16, 2>.decode(bits) * 2 - 1;
        float z = 1 - abs(v.x) - abs(v.y);
        return normalize(float3(z < 0 ? fold(v) : v, z));
    }
}

struct Attribute<C : ICodec>
{
    uint offset;

    __subscript(uint vertex) -> C.Value
    {
        get { return C.decode(stream.Load(32 * vertex + offset)); }
        [nonmutating] set { stream.Store(32 * vertex + offset, C.encode(newValue)); }
    }
}

struct Skin
{
    int16_t joints[2];
    float weight;
    uint2 flags;
}

struct Mesh
{
    Attribute<Halves> uv;
    Attribute<Normalized<10, 3>> color;
    Attribute<Octahedral> normal;

    Skin skinOf(uint vertex) { return stream.Load<Skin>(32 * vertex + 16); }
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    Mesh mesh = { { 0 }, { 4 }, { 8 } };
    mesh.uv[id] = float2(0.25 * id, -1.5);
    mesh.color[id] = float3(0.1 * id, 0.3, 2);
    mesh.color[id].g += 0.2;
    mesh.normal[id] = normalize(float3(1, -2, 3.5 - id));
    Skin skin = { { int16_t(id), int16_t(-3) }, 0.75, uint2(1u << id, 0xF0) };
    stream.Store(32 * id + 16, skin);
    AllMemoryBarrierWithGroupSync();

    uint other = (id + 3) % 8;
    skin = mesh.skinOf(other);
    float skinned = skin.joints[0] * skin.joints[1] * skin.weight + firstbithigh(skin.flags.x) + firstbitlow(skin.flags.y);
    result[id] = dot(mesh.uv[other], float2(1)) + dot(mesh.color[other], mesh.normal[other]) + skinned;
    // expect result: -0.587697 -1.98061 -3.24295 -4.36484 -5.4152 3.10167 1.97665 0.759749
}
