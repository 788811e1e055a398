// A search tree in an arena, linked by pointers.
// targets: cuda
//TEST_INPUT: set heap = ubuffer(stride=24, count=128)
import support.containers;
import support.random;

// The links are addresses, because slangc cannot write CUDA for a struct that points to its own type.
struct Node
{
    uint64_t links[2];
    int key;
    int size;
}

Node* childOf(Node* node, bool right)
{
    return (Node*)node.links[int(right)];
}

uniform Node* heap;

struct Arena
{
    Node* next;

    [mutating] Node* make(int key)
    {
        Node* node = next;
        next = next + 1;
        node->links[0] = 0;
        node->links[1] = 0;
        node.key = key;
        (*node).size = 1;
        return node;
    }
}

int sizeOf(Node* node)
{
    return node == nullptr ? 0 : node.size;
}

struct Tree
{
    Node* root;

    [mutating] void insert(Node* fresh)
    {
        if (root == nullptr)
        {
            root = fresh;
            return;
        }
        Node* at = root;
        for (;;)
        {
            at.size++;
            uint64_t* link = &at.links[int(fresh.key >= at.key)];
            if (*link == 0)
            {
                *link = uint64_t(fresh);
                break;
            }
            at = (Node*)*link;
        }
    }

    // The key that has this many before it.
    __subscript(int rank) -> int
    {
        get
        {
            Node* at = root;
            while (rank != sizeOf(childOf(at, false)))
            {
                bool right = rank > sizeOf(childOf(at, false));
                rank -= right ? sizeOf(childOf(at, false)) + 1 : 0;
                at = childOf(at, right);
            }
            return at.key;
        }
    }

    T fold<T>(T value, IFunc<T, T, int> combine)
    {
        var path = Stack<Node*, 16>();
        Node* at = root;
        while (at != nullptr || path.count > 0)
        {
            for (; at != nullptr; at = childOf(at, false))
                path.push(at);
            at = path.pop().value;
            value = combine(value, at.key);
            at = childOf(at, true);
        }
        return value;
    }
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    var random = XorShift(id + 11);
    Arena arena = { heap + 16 * id };
    Tree tree = { nullptr };
    for (int i = 0; i < 9 + id / 2; i++)
        tree.insert(arena.make(int(random.next() % 100)));
    float smoothed = tree.fold<float>(0, (float sum, int key) => 0.5 * sum + key);
    uint64_t used = uint64_t(arena.next) - uint64_t(tree.root);
    result[id] = tree[4] + smoothed + float(used / sizeof(Node));
    // expect result: 213.668 244.465 231.068 240.678 231.812 132.06 241.575 200.67
}
