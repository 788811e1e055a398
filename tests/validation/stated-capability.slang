// `__requireCapability` counts against the flags, from any function that an entry point reaches.
// flags: -target hlsl -profile sm_5_0 -restrictive-capability-check

void modern() { __requireCapability(sm_6_0); }
void classic() { __requireCapability(sm_5_0); }

[numthreads(1, 1, 1)] void needsMore() { modern(); } // error: E41013 sm_6_0
[numthreads(1, 1, 1)] void fits() { classic(); }
