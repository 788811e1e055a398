// A chain of joints, posed with quaternions and with matrices, which must agree.
namespace rigid
{

struct Quaternion
{
    float3 imaginary = 0;
    float scalar = 1;

    static Quaternion around(float3 axis, float angle) { return { normalize(axis) * sin(angle / 2), cos(angle / 2) }; }

    property float4 components
    {
        get { return float4(imaginary, scalar); }
        set
        {
            imaginary = newValue.xyz;
            scalar = newValue.w;
        }
    }

    float3 rotate(float3 v) { return v + 2 * cross(imaginary, cross(imaginary, v) + scalar * v); }
}

Quaternion operator *(Quaternion a, Quaternion b)
{
    float3 v = a.scalar * b.imaginary + b.scalar * a.imaginary + cross(a.imaginary, b.imaginary);
    return { v, a.scalar * b.scalar - dot(a.imaginary, b.imaginary) };
}

Quaternion slerp(Quaternion from, Quaternion to, float t)
{
    float angle = acos(clamp(dot(from.components, to.components), -1, 1));
    from.components = (sin((1 - t) * angle) * from.components + sin(t * angle) * to.components) / sin(angle);
    return from;
}

interface ITransform
{
    __init(Quaternion rotation, float3 translation);
    This after(This first);
    float3 apply(float3 point);
}

struct Pose : ITransform
{
    Quaternion rotation;
    float3 translation;

    __init(Quaternion rotation, float3 translation)
    {
        this.rotation = rotation;
        this.translation = translation;
    }

    Pose after(Pose first) { return Pose(rotation * first.rotation, apply(first.translation)); }

    float3 apply(float3 point) { return rotation.rotate(point) + translation; }
}

struct Homogeneous : ITransform
{
    float4x4 m;

    __init(Quaternion rotation, float3 translation)
    {
        float4x4 columns = 0;
        for (int axis = 0; axis < 3; axis++)
            columns[axis].xyz = rotation.rotate(float3(int3(0, 1, 2) == axis));
        m = transpose(columns);
        m._m03_m13_m23 = translation;
        m._44 = 1;
    }

    Homogeneous after(Homogeneous first)
    {
        first.m = mul(m, first.m);
        return first;
    }

    float3 apply(float3 point) { return mul(m, float4(point, 1)).xyz; }
}

}

using namespace rigid;

T chain<T : ITransform>(float time)
{
    T world = T(Quaternion(), float3(0));
    for (int joint = 1; joint <= 4; joint++)
    {
        let rest = Quaternion::around(float3(1, joint, 0), 0.2);
        let bent = Quaternion::around(float3(0, 1, joint), 0.4 * joint);
        world = world.after(T(slerp(rest, bent, time), float3(0, 1.0 / joint, 0.1)));
    }
    return world;
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    let pose = chain<Pose>(id / 7.0);
    let matrices = chain<rigid::Homogeneous>(id / 7.0);
    float3 tip = pose.apply(float3(0.5, 0, 0));
    float disagreement = distance(tip, matrices.apply(float3(0.5, 0, 0)));
    result[id] = dot(tip, float3(1, 2, 3)) + determinant((float3x3)matrices.m) + 10 * disagreement;
    // expect result: 6.46651 6.8245 6.98709 6.93208 6.69678 6.36103 6.01952 5.75224
}
