// A group builds a tree of boxes in shared memory, and each thread walks it with a stack.
import support.containers;
import support.geometry;
import support.random;

static const int LEAVES = 8;

struct Node
{
    float3 low;
    float3 high;

    property Box bounds
    {
        get { return Box(low, high); }
        set
        {
            low = newValue.low;
            high = newValue.high;
        }
    }
}

groupshared Node nodes[2 * LEAVES];

interface IQuery
{
    bool wants(Box bounds);
    [mutating] void visit(int leaf, Box bounds);
}

struct NearestHit : IQuery
{
    Ray ray;
    float distance = 100;
    int leaf = -1;

    bool wants(Box bounds)
    {
        if (let span = bounds.clip(ray))
            return span.x < distance;
        return false;
    }

    [mutating] void visit(int leaf, Box bounds)
    {
        this.leaf = leaf;
        distance = bounds.clip(ray).value.x;
    }
}

struct CountWithin : IQuery
{
    float3 center;
    float radius;
    int count = 0;

    bool wants(Box bounds) { return distance(clamp(center, bounds.low, bounds.high), center) < radius; }

    [mutating] void visit(int leaf, Box bounds) { count++; }
}

// Gives how many nodes were looked at.
int traverse<Q : IQuery>(inout Q query)
{
    var pending = Stack<int, 8>();
    int steps = 0;
    pending.push(1);
    while (pending.count > 0)
    {
        int node = pending.pop().value;
        steps++;
        if (!query.wants(nodes[node].bounds))
            continue;
        if (node >= LEAVES)
        {
            query.visit(node - LEAVES, nodes[node].bounds);
            continue;
        }
        pending.push(2 * node + 1);
        pending.push(2 * node);
    }
    return steps;
}

void build(uint id)
{
    var random = XorShift(id + 1);
    float3 center = float3(id, 0, 5) + uniformVector<3>(random);
    nodes[LEAVES + id].bounds = Box(center - 0.6, center + 0.6);
    for (uint width = LEAVES / 2; width > 0; width /= 2)
    {
        GroupMemoryBarrierWithGroupSync();
        if (id < width)
        {
            Box both = nodes[2 * (width + id)].bounds;
            both.grow(nodes[2 * (width + id) + 1].bounds);
            nodes[width + id].bounds = both;
        }
    }
    GroupMemoryBarrierWithGroupSync();
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(LEAVES, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    build(id);
    var nearest = NearestHit(Ray(float3(3, 0.4, 0), normalize(float3(0.21 * id - 0.5, 0.01, 1))));
    var within = CountWithin(nodes[1].bounds.center, 0.5 * id + 0.1);
    int steps = traverse(nearest) + traverse(within);
    result[id] = nearest.distance + 10 * nearest.leaf + within.count + 0.25 * steps;
    // expect result: 10.3885 22.8054 32.2996 43.5066 55.2791 66.9206 79.7251 90.1085
}
