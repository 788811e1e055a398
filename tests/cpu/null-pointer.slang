// targets: cuda
//TEST_INPUT: set result = out ubuffer(data=[0])
RWStructuredBuffer<int> result;
uniform int* missing;

[numthreads(1, 1, 1)]
void main()
{
    result[0] = *missing; // fault: E90102 followed a null pointer
}
