// GLSL and WGSL cannot declare a struct with no fields.
// targets: cuda hlsl glsl wgsl
// glsl lacks: Marker
// wgsl lacks: Marker
RWStructuredBuffer<int> result;

struct Marker {}

struct Tagged
{
    Marker before;
    int value;
    Marker after[2];
}

Marker touch(Marker marker, inout Tagged tagged)
{
    tagged.value += 2;
    return marker;
}

[numthreads(1, 1, 1)]
void main()
{
    Tagged tagged = { {}, 40, {} };
    tagged.after[1] = touch(tagged.before, tagged);
    result[0] = tagged.value; // expect result: 42
}
