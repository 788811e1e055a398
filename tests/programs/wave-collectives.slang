// Reductions, scans and compaction over a group of two waves, for any monoid.
static const uint THREADS = 64;

interface IMonoid
{
    static This identity();
    This then(This later);
    This fromLane(uint lane);
}

// x -> scale x + shift. Composition does not commute, so a scan must keep the order.
struct Affine : IMonoid
{
    float scale;
    float shift;

    static Affine identity() { return { 1, 0 }; }

    Affine then(Affine later) { return { scale * later.scale, shift * later.scale + later.shift }; }

    Affine fromLane(uint lane) { return { WaveReadLaneAt(scale, lane), WaveReadLaneAt(shift, lane) }; }
}

struct Largest : IMonoid
{
    int value;
    uint position;

    static Largest identity() { return { int.minValue, 0 }; }

    Largest then(Largest later) { return later.value > value ? later : this; }

    Largest fromLane(uint lane)
    {
        int2 both = WaveReadLaneAt(int2(value, int(position)), lane);
        return { both.x, uint(both.y) };
    }
}

struct Paired<A : IMonoid, B : IMonoid> : IMonoid
{
    A first;
    B second;

    static This identity() { return { A.identity(), B.identity() }; }

    This then(This later) { return { first.then(later.first), second.then(later.second) }; }

    This fromLane(uint lane) { return { first.fromLane(lane), second.fromLane(lane) }; }
}

M scanWave<M : IMonoid>(M value)
{
    uint lane = WaveGetLaneIndex();
    for (uint distance = 1; distance < WaveGetLaneCount(); distance *= 2)
    {
        M below = value.fromLane(max(lane, distance) - distance);
        value = (lane >= distance ? below : M.identity()).then(value);
    }
    return value;
}

typealias Summary = Paired<Affine, Largest>;

groupshared Summary firstWave;
groupshared uint kept[THREADS];
groupshared uint keptByFirstWave;

Summary scanGroup(Summary value, uint id)
{
    value = scanWave(value);
    if (id == 31)
        firstWave = value;
    GroupMemoryBarrierWithGroupSync();
    return id < 32 ? value : firstWave.then(value);
}

// Packs the ids of the threads that keep theirs, in order.
void compact(bool keep, uint id)
{
    uint before = WavePrefixCountBits(keep), total = WaveActiveCountBits(keep);
    if (id == 0)
        keptByFirstWave = total;
    GroupMemoryBarrierWithGroupSync();
    if (keep)
        kept[before + (id < 32 ? 0 : keptByFirstWave)] = id;
    GroupMemoryBarrierWithGroupSync();
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(THREADS, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    int value = int(id * 37 % 61) - 20;
    Summary own = { Affine(0.9 + 0.002 * id, 0.1 * value), Largest(value, id) };
    let prefix = scanGroup(own, id);
    compact(value % 3 == 0, id);
    float spread = WaveActiveMax(value) - WaveActiveMin(value) + countbits(WaveActiveBallot(value > 5).x);
    if (id % 8 == 7)
        result[id / 8] = prefix.first.shift + prefix.second.position + kept[2 * (id / 8)] + spread;
    // expect result: 86.7621 102.955 127.758 145.351 149.011 163.779 179.38 194.578
}
