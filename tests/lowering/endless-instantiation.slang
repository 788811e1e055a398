// flags: -target cuda
RWStructuredBuffer<int> result;

int climb<let N : int>() { return climb<N + 1>(); } // error: E55207 512

[shader("compute")] [numthreads(1, 1, 1)]
void main() { result[0] = climb<0>(); }
