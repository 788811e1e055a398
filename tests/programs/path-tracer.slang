// Paths through a few shapes, with materials chosen at run time.
import support.geometry;
import support.random;

struct Hit
{
    float distance;
    float3 normal;
    int material;
}

interface IShape
{
    Optional<Hit> intersect(Ray ray);
}

struct Sphere : IShape
{
    float3 center;
    float radius;
    int material;

    Optional<Hit> intersect(Ray ray)
    {
        float3 offset = ray.origin - center;
        float b = dot(offset, ray.direction);
        float discriminant = b * b - dot(offset, offset) + radius * radius;
        if (discriminant < 0)
            return none;
        float t = -b - sqrt(discriminant);
        if (t < 1e-2)
            return none;
        return Hit(t, (ray.at(t) - center) / radius, material);
    }
}

struct Floor : IShape
{
    float height;

    Optional<Hit> intersect(Ray ray)
    {
        if (ray.direction.y > -1e-4)
            return none;
        return Hit((height - ray.origin.y) / ray.direction.y, float3(0, 1, 0), 0);
    }
}

struct Both<A : IShape, B : IShape> : IShape
{
    A first;
    B second;

    Optional<Hit> intersect(Ray ray)
    {
        let a = first.intersect(ray);
        let b = second.intersect(ray);
        if (!a.hasValue || b.hasValue && b.value.distance < a.value.distance)
            return b;
        return a;
    }
}

interface IMaterial
{
    Tuple<float3, float3> scatter<R : IRandom>(float3 incoming, float3 normal, inout R random);
}

struct Diffuse : IMaterial
{
    float3 albedo;

    Tuple<float3, float3> scatter<R : IRandom>(float3 incoming, float3 normal, inout R random)
    {
        return makeTuple(normalize(normal + uniformVector<3, R>(random) - 0.5), albedo);
    }
}

struct Mirror : IMaterial
{
    float loss;

    Tuple<float3, float3> scatter<R : IRandom>(float3 incoming, float3 normal, inout R random)
    {
        return makeTuple(reflect(incoming, normal), float3(1 - loss));
    }
}

IMaterial materialOf(int index)
{
    if (index == 1)
        return Mirror(0.1);
    return Diffuse(index == 0 ? float3(0.7) : float3(0.8, 0.3, 0.2));
}

float3 radiance<S : IShape, R : IRandom>(S scene, Ray ray, inout R random)
{
    float3 throughput = 1;
    for (int bounce = 0; bounce < 3; bounce++)
    {
        if (let hit = scene.intersect(ray))
        {
            let scattered = materialOf(hit.material).scatter(ray.direction, hit.normal, random);
            ray = Ray(ray.at(hit.distance), scattered._0);
            throughput *= scattered._1;
        }
        else
            return throughput * lerp(float3(1), float3(0.4, 0.6, 1), ray.direction.y * 0.5 + 0.5);
    }
    return 0;
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    let spheres = Both<Sphere, Sphere>(Sphere(float3(-1, 0, 4), 1, 1), Sphere(float3(1.2, 0, 4), 1, 2));
    let scene = Both<Floor, Both<Sphere, Sphere>>(Floor(-1), spheres);
    var random = Lehmer(id);
    float3 sum = 0;
    for (int i = 0; i < 4; i++)
        sum += radiance(scene, Ray(float3(0), normalize(float3(0.17 * id - 0.6, 0.08 * i - 0.2, 1))), random);
    result[id] = luminance(sum / 4);
    // expect result: 0.511087 0.358726 0.354196 0.231227 0.183815 0.222916 0.151223 0.512086
}
