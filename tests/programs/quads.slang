// Screen-space derivatives, mip selection and tile culling from quad and wave operations.
struct Fragment
{
    uint2 pixel;
    float2 uv;
    float depth;
    uint material;

    // Four lanes in a row make a square of pixels, and 32 make a tile of 8 by 4.
    __init(uint lane)
    {
        pixel = uint2(lane & 1 | lane >> 1 & 6, lane >> 1 & 1 | lane >> 3 & 2);
        depth = 1 + 0.4 * pixel.y + 0.1 * pixel.x;
        uv = float2(pixel) * depth / 16;
        material = (pixel.x / 3 + pixel.y) % 3;
    }
}

struct Gradient<T : __BuiltinFloatingPointType, let N : int>
{
    vector<T, N> alongX;
    vector<T, N> alongY;

    __init(vector<T, N> value, uint2 pixel)
    {
        alongX = (QuadReadAcrossX(value) - value) * T(pixel.x % 2 == 0 ? 1 : -1);
        alongY = (QuadReadAcrossY(value) - value) * T(pixel.y % 2 == 0 ? 1 : -1);
    }

    T longest() { return max(length(alongX), length(alongY)); }
}

interface IPattern
{
    float shade(float2 uv, float footprint);
}

struct Stripes : IPattern
{
    float frequency;

    float shade(float2 uv, float footprint) { return 0.5 + 0.5 * sin(frequency * uv.x) * exp(-footprint * frequency); }
}

struct Levels : IPattern
{
    int size;

    float shade(float2 uv, float footprint) { return clamp(log2(footprint * size), 0, log2(float(size))); }
}

IPattern patternOf(uint material)
{
    if (material == 0)
        return Levels(64);
    return Stripes(3.0 * material);
}

// Shades one material at a time, so that all active lanes take the same path.
float shadeCoherently(Fragment fragment, float footprint, out uint company)
{
    float shade = 0;
    company = 0;
    for (uint material = 0; material < 3; material++)
    {
        uint count = WaveActiveCountBits(fragment.material == material);
        if (fragment.material == material)
        {
            shade = patternOf(material).shade(fragment.uv, footprint);
            company = count;
        }
    }
    return shade;
}

struct Tile
{
    float2 depths;
    uint materials;
    bool flat;

    __init(Fragment fragment)
    {
        depths = float2(WaveActiveMin(fragment.depth), WaveActiveMax(fragment.depth));
        materials = WaveActiveBitOr(1u << fragment.material);
        flat = WaveActiveAllEqual(fragment.depth);
    }

    // Each lane tests one light.
    uint visibleLights(uint lane)
    {
        float center = 0.31 * lane, radius = 0.1 * (lane % 5);
        return WaveActiveBallot(center + radius > depths.x && center - radius < depths.y).x;
    }
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(32, 1, 1)]
void computeMain(uint lane: SV_DispatchThreadID)
{
    let fragment = Fragment(lane);
    let tile = Tile(fragment);
    uint lights = countbits(tile.visibleLights(lane)), company;
    float shade = shadeCoherently(fragment, Gradient<float, 2>(fragment.uv, fragment.pixel).longest(), company);
    float diagonal = QuadReadAcrossDiagonal(shade), last = QuadReadLaneAt(shade, 3);
    if (lane % 4 == 1)
        result[lane / 4] = shade + 2 * diagonal + 3 * last + company + lights + tile.materials + float(tile.flat);
    // expect result: 30.4457 29.2689 28.2494 43.0786 42.7037 38.5217 32.3741 28.2298
}
