// A first kernel
//
// A kernel is a function that many threads run at once. `numthreads` asks for 64 of them, and each gets its own
// `index`. There is no loop: every thread writes one element.
//
// Try it: press Run, then change the kernel to write cubes. The pane beside the code shows the same kernel in CUDA.

RWStructuredBuffer<uint> squares;

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint index: SV_DispatchThreadID)
{
    squares[index] = index * index;
}
