// Shortest paths over a graph in buffers and over a maze in constants, in any semiring.
//TEST_INPUT: set roads.starts = ubuffer(data=[0 2 4 6 7 9 10 11 12], stride=4)
//TEST_INPUT: set roads.edges = ubuffer(data=[1 0.9 2 0.4  3 0.7 0 0.2  3 0.3 4 0.8  5 0.6  5 0.5 6 0.95  7 0.35  7 0.75  0 0.15], stride=8)
struct Edge
{
    uint to;
    float weight;
}

interface IGraph
{
    static const int NODES;
    uint degree(uint node);
    Optional<Edge> edge(uint node, uint index);
}

struct Sparse : IGraph
{
    static const int NODES = 8;
    StructuredBuffer<uint> starts;
    StructuredBuffer<Edge> edges;

    uint degree(uint node) { return starts[node + 1] - starts[node]; }

    Optional<Edge> edge(uint node, uint index) { return edges[starts[node] + index]; }
}

struct Maze : IGraph
{
    static const int NODES = 16;
    static const int2 MOVES[] = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } };
    uint16_t walls;

    uint degree(uint node) { return MOVES.getCount(); }

    Optional<Edge> edge(uint node, uint index)
    {
        int2 cell = int2(node % 4, node / 4) + MOVES[index];
        uint to = cell.x + 4 * cell.y;
        if (any(uint2(cell) >= 4) || (walls >> to & 1) != 0)
            return none;
        return Edge(to, 1);
    }
}

interface IMeasure
{
    static float start();
    static float unreachable();
    static float extend(float path, float edge);
    static bool better(float a, float b) { return a < b; }
}

struct Distance : IMeasure
{
    static float start() { return 0; }
    static float unreachable() { return 99; }
    static float extend(float path, float edge) { return path + edge; }
}

struct Bottleneck : IMeasure
{
    static float start() { return 1; }
    static float unreachable() { return 0; }
    static float extend(float path, float edge) { return min(path, edge); }
    override static bool better(float a, float b) { return a > b; }
}

float search<M : IMeasure, G : IGraph>(G graph, uint from, uint to)
{
    float best[G.NODES];
    bool settled[G.NODES] = {};
    for (int i = 0; i < G.NODES; i++)
        best[i] = i == from ? M.start() : M.unreachable();
    for (;;)
    {
        int node = -1;
        for (int i = 0; i < G.NODES; i++)
            if (!settled[i] && (node < 0 || M.better(best[i], best[node])))
                node = i;
        if (node == to)
            return best[node];
        settled[node] = true;
        for (uint i = 0; i < graph.degree(node); i++)
            if (let edge = graph.edge(node, i))
            {
                float path = M.extend(best[node], edge.weight);
                if (M.better(path, best[edge.to]))
                    best[edge.to] = path;
            }
    }
}

ConstantBuffer<Sparse> roads;

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    float shortest = search<Distance, Sparse>(roads, id, 7 - id);
    float widest = search<Bottleneck, Sparse>(roads, 0, id);
    result[id] = shortest + widest + 10 * search<Distance, Maze>(Maze(uint16_t(0x0262)), 0, 8 + id);
    // expect result: 22.65 993.25 61.3 73 32.1 41.5 52.2 60.55
}
