// Floats that are all small take a shorter way to integers. It cuts towards zero as the general one does.
// targets: cuda
//TEST_INPUT: set values = ubuffer(data=[0.5 1.5 2.5 -0.5 -1.5 -2.75 0.99999994 8388607.5], stride=4)
//TEST_INPUT: set result = out ubuffer(stride=4, count=16)
StructuredBuffer<float> values;
RWStructuredBuffer<int> result;

[numthreads(8, 1, 1)]
void main(uint id: SV_DispatchThreadID)
{
    result[id] = int(values[id]); // expect result: 0 1 2 0 -1 -2 0 8388607
    result[8 + id] = int(uint(max(values[id], -0.5))); // expect result: 0 1 2 0 0 0 0 8388607
}
