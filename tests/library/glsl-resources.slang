#version 450
// A resource is a parameter in a GLSL file too, with or without `uniform`. Plain data is private.
RWStructuredBuffer<int> result;
int step = 3;

[numthreads(1, 1, 1)]
void main()
{
    step += 4;
    result[0] = step; // expect result: 7
}
