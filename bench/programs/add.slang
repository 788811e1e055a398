StructuredBuffer<float> a, b;
RWStructuredBuffer<float> sum;
[numthreads(64, 1, 1)] void computeMain(uint id: SV_DispatchThreadID) { sum[id] = a[id] + b[id]; }
