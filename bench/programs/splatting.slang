// A trainer for 3D Gaussian splatting. One kernel holds every stage, and `stage` says which one a dispatch runs.
//
// Each step projects the Gaussians, bins them into tiles, sorts each tile by depth and renders. It then takes the
// gradient of the loss back through the image, the blending and the projection, and applies Adam.

static const int TILE = 16;
static const int TILE_CAPACITY = 64;
static const int HARMONICS = 16;
static const int WINDOW = 5;
static const float NEAR_PLANE = 0.2;
static const float MIN_ALPHA = 1.0 / 255.0;
static const float MAX_ALPHA = 0.99;
static const float MIN_TRANSMITTANCE = 1e-4;

enum Stage
{
    Initialize,
    ClearTiles,
    Project,
    SortTiles,
    Render,
    LossBackward,
    RenderBackward,
    ProjectBackward,
    Regularize,
    Optimize,
    Densify,
    MotionVectors,
}

// Where each group of numbers starts within one Gaussian's parameters.
static const int POSITION = 0;
static const int LOG_SCALE = 3;
static const int ROTATION = 6;
static const int OPACITY = 10;
static const int COEFFICIENTS = 11;
static const int GAUSSIAN_SIZE = COEFFICIENTS + 3 * HARMONICS;

// The same within one projected splat.
static const int CENTRE = 0;
static const int CONIC = 2;
static const int COLOUR = 5;
static const int ALPHA = 8;
static const int DEPTH = 9;
static const int SPLAT_SIZE = 10;

// And within the numbers that are learned for the camera.
static const int TWIST = 0;
static const int SHIFT = 3;
static const int DISTORTION = 6;
static const int EXPOSURE = 8;
static const int WHITE_BALANCE = 9;

struct Settings
{
    float4x4 worldToView;
    float2 focal;
    float2 principal;
    uint2 resolution;
    uint gaussianCount;
    uint step;
    float3 background;
    float structuralWeight;
    float3 cameraVelocity;
    float depthWeight;
    float4 learningRates;
    float splitThreshold;
    float pruneThreshold;
    uint penalty;
    uint toneCurve;
    int degree;
}

uniform Stage stage;
ConstantBuffer<Settings> settings;

RWStructuredBuffer<float> parameters;
RWStructuredBuffer<Atomic<float>> parameterGradients;
RWStructuredBuffer<float2> moments;
RWStructuredBuffer<float> splats;
RWStructuredBuffer<Atomic<float>> splatGradients;
RWStructuredBuffer<float> image;
RWStructuredBuffer<Atomic<float>> imageGradients;
StructuredBuffer<float4> photograph;
RWStructuredBuffer<Atomic<uint>> tileCounts;
RWStructuredBuffer<uint> tileEntries;
RWStructuredBuffer<float> screenGradientNorms;
RWStructuredBuffer<Atomic<uint>> nextFreeGaussian;
RWStructuredBuffer<Atomic<float>> totalLoss;
RWStructuredBuffer<float2> motion;

// Buffers that carry derivatives

interface IStore
{
    [Differentiable]
    static float load(int index);
}

struct Parameters : IStore
{
    [Differentiable]
    [BackwardDerivative(loadBackward)]
    static float load(int index)
    {
        return parameters[index];
    }

    static void loadBackward(int index, float gradient)
    {
        parameterGradients[index].add(gradient);
    }
}

struct Splats : IStore
{
    [Differentiable]
    [BackwardDerivative(loadBackward)]
    static float load(int index)
    {
        return splats[index];
    }

    static void loadBackward(int index, float gradient)
    {
        splatGradients[index].add(gradient);
    }
}

struct Image : IStore
{
    [Differentiable]
    [BackwardDerivative(loadBackward)]
    static float load(int index)
    {
        return image[index];
    }

    static void loadBackward(int index, float gradient)
    {
        imageGradients[index].add(gradient);
    }
}

[Differentiable]
vector<float, N> loadVector<S : IStore, let N : int>(int first)
{
    vector<float, N> value;
    [ForceUnroll]
    for (int i = 0; i < N; i++)
        value[i] = S.load(first + i);
    return value;
}

// Small maths

[Differentiable]
float sigmoid(float x)
{
    return 1.0 / (1.0 + exp(-x));
}

float logit(float p)
{
    return log(p / (1.0 - p));
}

[Differentiable]
float softplus(float x)
{
    if (x > 15.0)
        return x;
    return log(1.0 + exp(x));
}

[Differentiable]
float luminance(float3 colour)
{
    return dot(colour, float3(0.2126, 0.7152, 0.0722));
}

uint hash(uint x)
{
    x = (x ^ (x >> 16)) * 0x45d9f3bu;
    x = (x ^ (x >> 16)) * 0x45d9f3bu;
    return x ^ (x >> 16);
}

struct Random
{
    uint state;

    [mutating]
    float next()
    {
        state = hash(state + 0x9e3779b9u);
        return (float(state >> 8) + 0.5) / 16777216.0;
    }

    [mutating]
    float normal()
    {
        float radius = sqrt(-2.0 * log(next()));
        return radius * cos(6.2831853 * next());
    }

    [mutating]
    float3 normal3()
    {
        float x = normal();
        float y = normal();
        return float3(x, y, normal());
    }
}

struct Quaternion : IDifferentiable
{
    float3 axis;
    float real;

    [Differentiable]
    __init(float4 numbers)
    {
        float4 unit = normalize(numbers);
        axis = unit.xyz;
        real = unit.w;
    }

    [Differentiable]
    float3 rotate(float3 v)
    {
        float3 twice = 2.0 * cross(axis, v);
        return v + real * twice + cross(axis, twice);
    }

    [Differentiable]
    float3x3 toMatrix()
    {
        float3 square = axis * axis;
        float3 mixed = axis.yzx * axis.zxy;
        float3 turned = axis * real;
        return float3x3(
            1.0 - 2.0 * (square.y + square.z), 2.0 * (mixed.z - turned.z), 2.0 * (mixed.y + turned.y),
            2.0 * (mixed.z + turned.z), 1.0 - 2.0 * (square.x + square.z), 2.0 * (mixed.x - turned.x),
            2.0 * (mixed.y - turned.y), 2.0 * (mixed.x + turned.x), 1.0 - 2.0 * (square.x + square.y));
    }
}

// Spherical harmonics

struct Harmonics : IDifferentiable
{
    float3 coefficients[HARMONICS];

    [Differentiable]
    float3 firstBand(float3 d)
    {
        return 0.4886025 * (-d.y * coefficients[1] + d.z * coefficients[2] - d.x * coefficients[3]);
    }

    [Differentiable]
    float3 secondBand(float3 d)
    {
        float3 square = d * d;
        return 1.0925484 * d.x * d.y * coefficients[4]
            - 1.0925484 * d.y * d.z * coefficients[5]
            + 0.3153916 * (2.0 * square.z - square.x - square.y) * coefficients[6]
            - 1.0925484 * d.x * d.z * coefficients[7]
            + 0.5462742 * (square.x - square.y) * coefficients[8];
    }

    [Differentiable]
    float3 thirdBand(float3 d)
    {
        float3 square = d * d;
        float ring = 4.0 * square.z - square.x - square.y;
        return -0.5900436 * d.y * (3.0 * square.x - square.y) * coefficients[9]
            + 2.8906114 * d.x * d.y * d.z * coefficients[10]
            - 0.4570458 * d.y * ring * coefficients[11]
            + 0.3731763 * d.z * (2.0 * square.z - 3.0 * square.x - 3.0 * square.y) * coefficients[12]
            - 0.4570458 * d.x * ring * coefficients[13]
            + 1.4453057 * d.z * (square.x - square.y) * coefficients[14]
            - 0.5900436 * d.x * (square.x - 3.0 * square.y) * coefficients[15];
    }

    [Differentiable]
    float3 evaluate(float3 direction, int degree)
    {
        float3 colour = 0.5 + 0.2820948 * coefficients[0];
        if (degree >= 1)
        {
            colour += firstBand(direction);
            if (degree >= 2)
            {
                colour += secondBand(direction);
                if (degree >= 3)
                    colour += thirdBand(direction);
            }
        }
        return max(colour, float3(0.0));
    }

    [Differentiable]
    float roughness()
    {
        float sum = 0.0;
        for (int i = 1; i < HARMONICS; i++)
            sum += dot(coefficients[i], coefficients[i]) * (i < 4 ? 1.0 : i < 9 ? 2.0 : 4.0);
        return sum;
    }
}

// Gaussians

struct Gaussian : IDifferentiable
{
    float3 position;
    float3 scale;
    Quaternion rotation;
    float opacity;

    [Differentiable]
    float3x3 covariance()
    {
        float3x3 axes = rotation.toMatrix();
        float3x3 scaled = float3x3(axes[0] * scale, axes[1] * scale, axes[2] * scale);
        return mul(scaled, transpose(scaled));
    }

    [Differentiable]
    float elongation()
    {
        float longest = max(scale.x, max(scale.y, scale.z));
        float shortest = min(scale.x, min(scale.y, scale.z));
        return longest / shortest;
    }
}

[Differentiable]
Gaussian loadGaussian(int index)
{
    int first = index * GAUSSIAN_SIZE;
    Gaussian gaussian;
    gaussian.position = loadVector<Parameters, 3>(first + POSITION);
    gaussian.scale = exp(loadVector<Parameters, 3>(first + LOG_SCALE));
    gaussian.rotation = Quaternion(loadVector<Parameters, 4>(first + ROTATION));
    gaussian.opacity = sigmoid(Parameters.load(first + OPACITY));
    return gaussian;
}

[Differentiable]
Harmonics loadHarmonics(int index)
{
    Harmonics harmonics;
    for (int i = 0; i < HARMONICS; i++)
        harmonics.coefficients[i] = loadVector<Parameters, 3>(index * GAUSSIAN_SIZE + COEFFICIENTS + 3 * i);
    return harmonics;
}

void storeVector<let N : int>(int first, vector<float, N> value)
{
    for (int i = 0; i < N; i++)
        parameters[first + i] = value[i];
}

// The camera, whose pose and lens are refined along with the scene

struct Camera : IDifferentiable
{
    Quaternion twist;
    float3 shift;
    float2 distortion;

    [Differentiable]
    float3 toView(float3 world)
    {
        return twist.rotate(mul(settings.worldToView, float4(world, 1.0)).xyz) + shift;
    }

    [Differentiable]
    float3x3 orientation()
    {
        return mul(twist.toMatrix(), float3x3(settings.worldToView));
    }

    [Differentiable]
    float2 toScreen(float3 view)
    {
        float2 plane = view.xy / view.z;
        float square = dot(plane, plane);
        float bend = 1.0 + square * (distortion.x + square * distortion.y);
        return plane * bend * settings.focal + settings.principal;
    }

    /// How the screen position moves with the view position, ignoring the lens.
    [Differentiable]
    float2x3 jacobian(float3 view)
    {
        float2 limit = 1.3 * settings.principal / settings.focal;
        float2 plane = clamp(view.xy / view.z, -limit, limit);
        float2 scale = settings.focal / view.z;
        return float2x3(scale.x, 0.0, -scale.x * plane.x, 0.0, scale.y, -scale.y * plane.y);
    }
}

int cameraStart()
{
    return int(settings.gaussianCount) * GAUSSIAN_SIZE;
}

[Differentiable]
Camera loadCamera()
{
    int first = cameraStart();
    Camera camera;
    camera.twist = Quaternion(float4(loadVector<Parameters, 3>(first + TWIST), 1.0));
    camera.shift = loadVector<Parameters, 3>(first + SHIFT);
    camera.distortion = loadVector<Parameters, 2>(first + DISTORTION);
    return camera;
}

// Projection

struct Splat : IDifferentiable
{
    float2 centre;
    /// The inverse of the covariance on the screen: xx, xy and yy.
    float3 conic;
    float3 colour;
    float alpha;
    float depth;

    [Differentiable]
    float coverage(no_diff float2 pixel)
    {
        float2 offset = pixel - centre;
        float power = 0.5 * (conic.x * offset.x * offset.x + conic.z * offset.y * offset.y)
            + conic.y * offset.x * offset.y;
        if (power < 0.0)
            return 0.0;
        return min(alpha * exp(-power), MAX_ALPHA);
    }

    float radius()
    {
        float middle = 0.5 * (conic.x + conic.z);
        float spread = sqrt(max(middle * middle - (conic.x * conic.z - conic.y * conic.y), 0.0));
        return 3.0 * rsqrt(max(middle - spread, 1e-6));
    }
}

/// Widens a covariance to at least a pixel, and gives the factor that keeps its integral the same.
[Differentiable]
float antialias(inout float2x2 covariance)
{
    float before = determinant(covariance);
    covariance[0][0] += 0.3;
    covariance[1][1] += 0.3;
    return sqrt(max(before / determinant(covariance), 1e-5));
}

[Differentiable]
Splat project(int index)
{
    Gaussian gaussian = loadGaussian(index);
    Camera camera = loadCamera();
    float3 view = camera.toView(gaussian.position);

    Splat splat = { float2(0.0), float3(1.0, 0.0, 1.0), float3(0.0), 0.0, view.z };
    if (view.z < NEAR_PLANE)
        return splat;

    float3x3 orientation = camera.orientation();
    float2x3 toScreen = mul(camera.jacobian(view), orientation);
    float2x2 covariance = mul(mul(toScreen, gaussian.covariance()), transpose(toScreen));
    float compensation = antialias(covariance);

    splat.centre = camera.toScreen(view);
    splat.conic = float3(covariance[1][1], -covariance[0][1], covariance[0][0]) / determinant(covariance);
    splat.colour = loadHarmonics(index).evaluate(normalize(mul(view, orientation)), settings.degree);
    splat.alpha = gaussian.opacity * compensation;
    return splat;
}

[Differentiable]
Splat loadSplat(int index)
{
    int first = index * SPLAT_SIZE;
    Splat splat;
    splat.centre = loadVector<Splats, 2>(first + CENTRE);
    splat.conic = loadVector<Splats, 3>(first + CONIC);
    splat.colour = loadVector<Splats, 3>(first + COLOUR);
    splat.alpha = Splats.load(first + ALPHA);
    splat.depth = Splats.load(first + DEPTH);
    return splat;
}

void storeSplat(int index, Splat splat)
{
    int first = index * SPLAT_SIZE;
    for (int i = 0; i < 2; i++)
        splats[first + CENTRE + i] = splat.centre[i];
    for (int i = 0; i < 3; i++)
    {
        splats[first + CONIC + i] = splat.conic[i];
        splats[first + COLOUR + i] = splat.colour[i];
    }
    splats[first + ALPHA] = splat.alpha;
    splats[first + DEPTH] = splat.depth;
}

Splat takeSplatGradient(int index)
{
    float numbers[SPLAT_SIZE];
    for (int i = 0; i < SPLAT_SIZE; i++)
        numbers[i] = splatGradients[index * SPLAT_SIZE + i].exchange(0.0);
    Splat gradient;
    gradient.centre = float2(numbers[CENTRE], numbers[CENTRE + 1]);
    gradient.conic = float3(numbers[CONIC], numbers[CONIC + 1], numbers[CONIC + 2]);
    gradient.colour = float3(numbers[COLOUR], numbers[COLOUR + 1], numbers[COLOUR + 2]);
    gradient.alpha = numbers[ALPHA];
    gradient.depth = numbers[DEPTH];
    return gradient;
}

// Tiles

int2 tileGrid()
{
    return (int2(settings.resolution) + TILE - 1) / TILE;
}

int tileOf(int2 pixel)
{
    return pixel.y / TILE * tileGrid().x + pixel.x / TILE;
}

int tileLength(int tile)
{
    return min(int(tileCounts[tile].load()), TILE_CAPACITY);
}

void bin(int index, Splat splat)
{
    if (splat.alpha < MIN_ALPHA)
        return;
    float radius = splat.radius();
    int2 low = max(int2(floor((splat.centre - radius) / TILE)), int2(0));
    int2 high = min(int2(floor((splat.centre + radius) / TILE)), tileGrid() - 1);
    for (int y = low.y; y <= high.y; y++)
    {
        for (int x = low.x; x <= high.x; x++)
        {
            int tile = y * tileGrid().x + x;
            uint slot = tileCounts[tile].add(1);
            if (slot < TILE_CAPACITY)
                tileEntries[tile * TILE_CAPACITY + slot] = uint(index);
        }
    }
}

void sortTile(int tile)
{
    int first = tile * TILE_CAPACITY;
    int length = tileLength(tile);
    for (int sorted = 1; sorted < length; sorted++)
    {
        uint entry = tileEntries[first + sorted];
        float depth = splats[entry * SPLAT_SIZE + DEPTH];
        int slot = sorted;
        while (slot > 0 && splats[tileEntries[first + slot - 1] * SPLAT_SIZE + DEPTH] > depth)
        {
            tileEntries[first + slot] = tileEntries[first + slot - 1];
            slot--;
        }
        tileEntries[first + slot] = entry;
    }
}

// Blending

struct Fragment : IDifferentiable
{
    float3 colour;
    float depth;
    float transmittance;

    [mutating]
    [Differentiable]
    void cover(Splat splat, float alpha)
    {
        float weight = alpha * transmittance;
        colour += weight * splat.colour;
        depth += weight * splat.depth;
        transmittance *= 1.0 - alpha;
    }
}

[Differentiable]
Fragment blend(int2 pixel)
{
    int tile = tileOf(pixel);
    int length = tileLength(tile);
    Fragment fragment = { float3(0.0), 0.0, 1.0 };
    [MaxIters(TILE_CAPACITY)]
    for (int slot = 0; slot < length; slot++)
    {
        Splat splat = loadSplat(int(tileEntries[tile * TILE_CAPACITY + slot]));
        float alpha = splat.coverage(float2(pixel) + 0.5);
        if (alpha < MIN_ALPHA)
            continue;
        fragment.cover(splat, alpha);
        if (fragment.transmittance < MIN_TRANSMITTANCE)
            break;
    }
    return fragment;
}

// From radiance to the photograph's colours

interface IToneCurve
{
    [Differentiable]
    float3 apply(float3 radiance);
}

struct Linear : IToneCurve
{
    [Differentiable]
    float3 apply(float3 radiance)
    {
        return radiance;
    }
}

struct Reinhard : IToneCurve
{
    float white;

    [Differentiable]
    [NoDiffThis]
    float3 apply(float3 radiance)
    {
        float level = luminance(radiance);
        return radiance * (1.0 + level / (white * white)) / (1.0 + level);
    }
}

struct Gamma : IToneCurve
{
    float exponent;

    [Differentiable]
    [NoDiffThis]
    float3 apply(float3 radiance)
    {
        return pow(radiance + 1e-3, float3(1.0 / exponent));
    }
}

IToneCurve toneCurve()
{
    switch (settings.toneCurve)
    {
    case 1:
        return Reinhard(4.0);
    case 2:
        return Gamma(2.2);
    default:
        return Linear();
    }
}

/// The colour of a pixel, and its depth.
[Differentiable]
float4 render(int2 pixel)
{
    Fragment fragment = blend(pixel);
    float3 radiance = fragment.colour + fragment.transmittance * settings.background;
    float exposure = exp2(Parameters.load(cameraStart() + EXPOSURE));
    float3 balance = 1.0 + loadVector<Parameters, 3>(cameraStart() + WHITE_BALANCE);
    float depth = fragment.depth / max(1.0 - fragment.transmittance, 1e-3);
    return float4(toneCurve().apply(radiance * exposure * balance), depth);
}

int pixelIndex(int2 pixel)
{
    int2 inside = clamp(pixel, int2(0), int2(settings.resolution) - 1);
    return inside.y * int(settings.resolution.x) + inside.x;
}

// The loss

[Differentiable]
float penalize(float error)
{
    switch (settings.penalty)
    {
    case 0:
        return abs(error);
    case 1:
        return error * error;
    case 2:
        return abs(error) < 0.1 ? 5.0 * error * error : abs(error) - 0.05;
    default:
        return sqrt(error * error + 1e-6);
    }
}

/// Weighted sums over a window of the rendered image `a` and the photograph `b`.
struct Window : IDifferentiable
{
    float3 meanA;
    float3 meanB;
    float3 squareA;
    float3 squareB;
    float3 product;

    [mutating]
    [Differentiable]
    void include(float3 a, float3 b, no_diff float weight)
    {
        meanA += weight * a;
        meanB += weight * b;
        squareA += weight * a * a;
        squareB += weight * b * b;
        product += weight * a * b;
    }

    [Differentiable]
    float similarity()
    {
        float3 means = meanA * meanB;
        float3 squaredMeans = meanA * meanA + meanB * meanB;
        float3 brightness = (2.0 * means + 1e-4) / (squaredMeans + 1e-4);
        float3 structure = (2.0 * (product - means) + 9e-4) / (squareA + squareB - squaredMeans + 9e-4);
        return dot(brightness * structure, float3(1.0 / 3.0));
    }
}

static const float WINDOW_WEIGHTS[WINDOW] = { 0.0625, 0.25, 0.375, 0.25, 0.0625 };

[Differentiable]
float structuralLoss(int2 pixel)
{
    Window window = { float3(0.0), float3(0.0), float3(0.0), float3(0.0), float3(0.0) };
    for (int y = 0; y < WINDOW; y++)
    {
        for (int x = 0; x < WINDOW; x++)
        {
            int index = pixelIndex(pixel + int2(x, y) - WINDOW / 2);
            float3 photographed = photograph[index].rgb;
            window.include(loadVector<Image, 3>(4 * index), photographed, WINDOW_WEIGHTS[x] * WINDOW_WEIGHTS[y]);
        }
    }
    return 1.0 - window.similarity();
}

/// Depth should be smooth, except where the photograph has an edge.
[Differentiable]
float depthLoss(int2 pixel)
{
    int here = pixelIndex(pixel);
    float sum = 0.0;
    [ForceUnroll]
    for (int axis = 0; axis < 2; axis++)
    {
        int neighbour = pixelIndex(pixel + int2(1 - axis, axis));
        float edge = length(photograph[here].rgb - photograph[neighbour].rgb);
        sum += exp(-10.0 * edge) * penalize(Image.load(4 * here + 3) - Image.load(4 * neighbour + 3));
    }
    return sum;
}

[Differentiable]
float pixelLoss(int2 pixel)
{
    int index = pixelIndex(pixel);
    float3 error = loadVector<Image, 3>(4 * index) - photograph[index].rgb;
    float photometric = (penalize(error.r) + penalize(error.g) + penalize(error.b)) / 3.0;
    float loss = lerp(photometric, structuralLoss(pixel), settings.structuralWeight);
    return loss + settings.depthWeight * depthLoss(pixel);
}

/// Prefers Gaussians that are clearly opaque or clear, not needles, and not too glossy.
[Differentiable]
float prior(int index)
{
    Gaussian gaussian = loadGaussian(index);
    float opacity = clamp(gaussian.opacity, 1e-4, 1.0 - 1e-4);
    float entropy = -opacity * log(opacity) - (1.0 - opacity) * log(1.0 - opacity);
    float needle = softplus(gaussian.elongation() - 10.0);
    return 1e-3 * entropy + 1e-2 * needle + 1e-4 * loadHarmonics(index).roughness();
}

// Forward mode gives how fast a point crosses the screen as the camera moves.

[Differentiable]
float2 screenPosition(no_diff Camera camera, float3 world)
{
    return camera.toScreen(camera.toView(world));
}

float2 screenVelocity(int index)
{
    let moving = diffPair(loadGaussian(index).position, -settings.cameraVelocity);
    return fwd_diff(screenPosition)(loadCamera(), moving).d;
}

// Optimisation

float learningRate(int index)
{
    if (index >= cameraStart())
        return 0.1 * settings.learningRates.x;
    int field = index % GAUSSIAN_SIZE;
    if (field < LOG_SCALE)
        return settings.learningRates.x * exp(-float(settings.step) / 7000.0);
    if (field < OPACITY)
        return settings.learningRates.y;
    if (field == OPACITY)
        return settings.learningRates.z;
    return field < COEFFICIENTS + 3 ? settings.learningRates.w : settings.learningRates.w / 20.0;
}

void adam(int index)
{
    float gradient = parameterGradients[index].exchange(0.0);
    float2 decay = float2(0.9, 0.999);
    float2 moment = lerp(float2(gradient, gradient * gradient), moments[index], decay);
    moments[index] = moment;
    float2 unbiased = moment / (1.0 - pow(decay, float2(float(settings.step + 1))));
    parameters[index] -= learningRate(index) * unbiased.x / (sqrt(unbiased.y) + 1e-15);
}

void initialize(int index)
{
    Random random = { hash(uint(index)) };
    int first = index * GAUSSIAN_SIZE;
    storeVector(first + POSITION, random.normal3());
    storeVector(first + LOG_SCALE, float3(log(0.05)) + 0.2 * random.normal3());
    storeVector(first + ROTATION, float4(0.1 * random.normal3(), 1.0));
    parameters[first + OPACITY] = logit(0.1);
    storeVector(first + COEFFICIENTS, 0.5 * random.normal3());
    for (int i = COEFFICIENTS + 3; i < GAUSSIAN_SIZE; i++)
        parameters[first + i] = 0.0;
}

/// Hides a Gaussian that hardly shows, and splits one that the loss keeps pulling across the screen.
void densify(int index)
{
    Gaussian gaussian = loadGaussian(index);
    int first = index * GAUSSIAN_SIZE;
    float pull = screenGradientNorms[index];
    screenGradientNorms[index] = 0.0;
    if (gaussian.opacity < settings.pruneThreshold)
    {
        parameters[first + OPACITY] = logit(1e-6);
        return;
    }
    if (pull < settings.splitThreshold)
        return;
    uint twin = nextFreeGaussian[0].add(1);
    if (twin >= settings.gaussianCount)
        return;

    int second = int(twin) * GAUSSIAN_SIZE;
    Random random = { hash(uint(index)) ^ settings.step };
    float3 offset = gaussian.rotation.rotate(gaussian.scale * random.normal3());
    storeVector(first + LOG_SCALE, log(gaussian.scale / 1.6));
    for (int i = 0; i < GAUSSIAN_SIZE; i++)
    {
        parameters[second + i] = parameters[first + i];
        moments[first + i] = moments[second + i] = float2(0.0);
    }
    storeVector(first + POSITION, gaussian.position - offset);
    storeVector(second + POSITION, gaussian.position + offset);
}

// The stages

void perGaussian(int index)
{
    switch (stage)
    {
    case Stage.Initialize:
        initialize(index);
        break;
    case Stage.Project:
        {
            Splat splat = project(index);
            storeSplat(index, splat);
            bin(index, splat);
            break;
        }
    case Stage.ProjectBackward:
        {
            Splat gradient = takeSplatGradient(index);
            screenGradientNorms[index] += length(gradient.centre);
            bwd_diff(project)(index, gradient);
            break;
        }
    case Stage.Regularize:
        bwd_diff(prior)(index, 1.0 / float(settings.gaussianCount));
        break;
    case Stage.Densify:
        densify(index);
        break;
    default:
        motion[index] = screenVelocity(index);
        break;
    }
}

void perPixel(int index)
{
    int2 pixel = int2(index % int(settings.resolution.x), index / int(settings.resolution.x));
    if (stage == Stage.Render)
    {
        float4 colour = render(pixel);
        for (int i = 0; i < 4; i++)
            image[4 * index + i] = colour[i];
    }
    else if (stage == Stage.LossBackward)
    {
        float share = 1.0 / float(settings.resolution.x * settings.resolution.y);
        totalLoss[0].add(share * pixelLoss(pixel));
        bwd_diff(pixelLoss)(pixel, share);
    }
    else
    {
        float4 gradient;
        for (int i = 0; i < 4; i++)
            gradient[i] = imageGradients[4 * index + i].exchange(0.0);
        bwd_diff(render)(pixel, gradient);
    }
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(int index: SV_DispatchThreadID)
{
    int tiles = tileGrid().x * tileGrid().y;
    switch (stage)
    {
    case Stage.ClearTiles:
        if (index < tiles)
            tileCounts[index].store(0);
        break;
    case Stage.SortTiles:
        if (index < tiles)
            sortTile(index);
        break;
    case Stage.Render:
    case Stage.LossBackward:
    case Stage.RenderBackward:
        if (index < int(settings.resolution.x * settings.resolution.y))
            perPixel(index);
        break;
    case Stage.Optimize:
        if (index < cameraStart() + WHITE_BALANCE + 3)
            adam(index);
        break;
    default:
        if (index < int(settings.gaussianCount))
            perGaussian(index);
        break;
    }
}
