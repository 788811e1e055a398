// Reduction
//
// Estimates pi by adding 4,096 thin strips: each group halves its work in
// shared memory, then one group adds the rest.

import playground;

static const uint GROUP = 64;
static const uint STRIPS = GROUP * GROUP;

[playground::ZEROS(1)]
RWStructuredBuffer<float> pi;

[playground::ZEROS(64)]
RWStructuredBuffer<float> partialSums;

groupshared float scratch[GROUP];

/// The sum of `value` over the group. Every thread must call it.
float groupSum(float value, uint thread)
{
    scratch[thread] = value;
    GroupMemoryBarrierWithGroupSync();
    for (uint reach = GROUP / 2; reach > 0; reach /= 2)
    {
        if (thread < reach)
            scratch[thread] += scratch[thread + reach];
        GroupMemoryBarrierWithGroupSync();
    }
    return scratch[0];
}

[shader("compute")]
[numthreads(GROUP, 1, 1)]
[playground::CALL(4096, 1, 1)]
void addStrips(uint strip: SV_DispatchThreadID, uint thread: SV_GroupThreadID, uint group: SV_GroupID)
{
    float x = (float(strip) + 0.5) / float(STRIPS);
    float sum = groupSum(4.0 / (1.0 + x * x), thread);
    if (thread == 0)
        partialSums[group] = sum / float(STRIPS);
}

[shader("compute")]
[numthreads(GROUP, 1, 1)]
[playground::CALL(64, 1, 1)]
void addGroups(uint thread: SV_GroupThreadID)
{
    float sum = groupSum(partialSums[thread], thread);
    if (thread == 0)
        pi[0] = sum;
}
