// flags: -target hlsl
interface IFilter { int apply(int x); }

StructuredBuffer<IFilter> filters;
RWStructuredBuffer<int> result;

[shader("compute")] [numthreads(1, 1, 1)]
void main() { result[0] = filters[0].apply(1); } // error: E50100 -conformance
