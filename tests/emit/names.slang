// The user's names are kept unless C++ or CUDA has them.
// cuda has: float y0 =
// cuda has: void __launch_bounds__(1) main_0(
struct Array { int class_; int delete; };
struct Node { Node* next; Pair* owner; int value; };
struct Pair { Node first; };

RWStructuredBuffer<float> result;
uniform Node* unused;

float sinf(float template) { return template + 1; }
float3 load(float threadIdx) { return threadIdx; }

[numthreads(1, 1, 1)]
void main(uint blockIdx: SV_GroupID)
{
    Array union[2] = { { 1, 2 }, { 3, 4 } };
    float y0 = sinf(union[blockIdx].delete);
    result[0] = y0 + load(y0).z; // expect result: 6
}
// targets: cuda cpp
