// glslang must not see a constant struct that holds a pointer.
// glsl has: Pointer(slang_null()), 7)
struct Link
{
    Link* next;
    int weight;
}

static Link first = { nullptr, 7 };

[shader("compute")]
[numthreads(1, 1, 1)]
void reset(uniform Link* links)
{
    links[0] = first;
    links[1] = { nullptr, 8 };
}
