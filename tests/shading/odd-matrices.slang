// GLSL and WGSL have no matrices of integers or booleans, and no vectors of one component.
// targets: hlsl glsl wgsl
//TEST_INPUT: set result = out ubuffer(data=[3 0 0 0 0], stride=4)
RWStructuredBuffer<int> result;

[numthreads(1, 1, 1)]
void main()
{
    int seed = result[0];
    int2x3 m = int2x3(1, 2, 3, 4, 5, 6) * seed;
    bool2x3 large = m > 8;
    int2 product = mul(m, int3(1, 1, 1));
    vector<int, 1> lone = seed;
    result[0] = m[1][2]; // expect result: 18 1 0 27 4
    result[1] = large[0][2];
    result[2] = large[0][1];
    result[3] = product.y - product.x;
    result[4] = (lone + 1).x;
}
