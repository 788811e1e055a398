// flags: -target cuda
RWStructuredBuffer<int> result;

int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); } // error: E55201 recursive

[shader("compute")] [numthreads(1, 1, 1)]
void main() { result[0] = depth(result[1]); }
