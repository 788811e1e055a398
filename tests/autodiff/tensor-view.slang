// Loads from a `DiffTensorView` add to its gradient, and stores take their gradient from theirs.
// targets: cuda
RWStructuredBuffer<float> result;

TensorView<float> view(int first)
{
    TensorView<float> tensor = {};
    tensor.__data = Ptr<uint8_t>(&result[first]);
    tensor.__strides[0] = 4;
    tensor.__sizes[0] = 2;
    tensor.__dimensions = 1;
    return tensor;
}

DiffTensorView tracked(int first) { return { view(first), { view(first + 2) } }; }

[Differentiable]
void square(DiffTensorView input, DiffTensorView output, uint index) { output[index] = input[index] * input.load(index); }

[numthreads(2, 1, 1)]
void main(uint index: SV_DispatchThreadID)
{
    result[index] = float(index + 3);
    result[6 + index] = 0.5;
    square(tracked(0), tracked(4), index);
    bwd_diff(square)(tracked(0), tracked(4), index); // expect result: 3 4  3 4  9 16
}
