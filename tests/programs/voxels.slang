// Rays through a grid whose storage is dense, packed into bits, or a texture.
//TEST_INPUT: set fog = Texture3D(size=4, content=one)
import support.geometry;

static const int SIDE = 4;

Texture3D<float4> fog;

interface IGrid
{
    __subscript(int3 cell) -> float { get; }
}

interface IWritableGrid : IGrid
{
    [mutating] void put(int3 cell, float density);
}

struct DenseGrid : IWritableGrid
{
    half densities[SIDE][SIDE][SIDE];

    __subscript(int3 cell) -> float { get { return densities[cell.z][cell.y][cell.x]; } }

    [mutating] void put(int3 cell, float density) { densities[cell.z][cell.y][cell.x] = half(density); }
}

struct BitGrid : IWritableGrid
{
    uint64_t bits;

    static uint64_t bitOf(int3 cell) { return 1ull << (cell.x + SIDE * (cell.y + SIDE * cell.z)); }

    __subscript(int3 cell) -> float { get { return (bits & bitOf(cell)) != 0 ? 1 : 0; } }

    [mutating] void put(int3 cell, float density) { bits = density > 0.5 ? bits | bitOf(cell) : bits & ~bitOf(cell); }
}

struct TextureGrid : IGrid
{
    Texture3D<float4> texture;
    float scale;

    __subscript(int3 cell) -> float { get { return scale * texture.Load(int4(cell, 0)).g; } }
}

void sculpt<G : IWritableGrid>(inout G grid)
{
    for (int i = 0; i < SIDE * SIDE * SIDE; i++)
    {
        int3 cell = int3(i, i / SIDE, i / (SIDE * SIDE)) % SIDE;
        grid.put(cell, 0.125 * (dot(cell, int3(3, 5, 1)) % 8));
    }
}

struct Walk
{
    int3 cell;
    int3 step;
    float3 crossings;
    float3 spacing;
    float time;

    __init(Ray ray, float entry)
    {
        cell = clamp(int3(floor(ray.at(entry + 1e-3))), 0, SIDE - 1);
        step = sign(ray.direction);
        spacing = abs(1 / ray.direction);
        crossings = (float3(cell + max(step, 0)) - ray.origin) / ray.direction;
        time = entry;
    }

    property bool inside { get { return all(cell >= 0) && all(cell < SIDE); } }

    // Gives the length of the ray in the cell that it leaves.
    [mutating] float advance()
    {
        int axis = crossings.x < crossings.y ? (crossings.x < crossings.z ? 0 : 2) : (crossings.y < crossings.z ? 1 : 2);
        float before = time;
        time = crossings[axis];
        crossings[axis] += spacing[axis];
        cell[axis] += step[axis];
        return time - before;
    }
}

float transmittance(IGrid grid, Ray ray)
{
    let span = Box(float3(0), float3(SIDE)).clip(ray);
    if (!span.hasValue)
        return 1;
    float depth = 0;
    for (var walk = Walk(ray, span.value.x); walk.inside;)
    {
        float density = grid[walk.cell];
        depth += density * walk.advance();
    }
    return exp(-depth);
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    DenseGrid dense;
    BitGrid sparse = {};
    sculpt(dense);
    sculpt(sparse);
    let ray = Ray(float3(-1, 0.3 + 0.4 * id, 0.7), normalize(float3(1, 0.13 - 0.05 * id, 0.41)));
    result[id] = transmittance(dense, ray) + 2 * transmittance(sparse, ray) + transmittance(TextureGrid(fog, 0.1), ray);
    // expect result: 2.59394 2.28065 1.12779 1.12804 1.12583 1.33293 1.44421 0.976354
}
