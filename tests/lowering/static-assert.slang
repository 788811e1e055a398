// An assertion fails only in an instance that reaches it.
// flags: -target cuda
RWStructuredBuffer<int> result;

int lanes<let N : int>()
{
    if (N == 1) static_assert(N > 1, "never reached");
    static_assert(N % 2 == 0, "an even width"); // error: E41400 an even width
    return N;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main() { result[0] = lanes<2>() + lanes<3>(); }
