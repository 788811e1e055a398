// Bitonic sort
//
// A sorting network: the comparisons are fixed in advance, so every thread
// always has one to make.

import playground;

static const uint COUNT = 512;

[playground::RAND(512)]
RWStructuredBuffer<float> values;

groupshared float keys[COUNT];

[shader("compute")]
[numthreads(COUNT / 2, 1, 1)]
[playground::CALL(256, 1, 1)]
void sortValues(uint thread: SV_GroupThreadID)
{
    keys[2 * thread] = values[2 * thread];
    keys[2 * thread + 1] = values[2 * thread + 1];

    for (uint run = 2; run <= COUNT; run *= 2)
    {
        for (uint gap = run / 2; gap > 0; gap /= 2)
        {
            GroupMemoryBarrierWithGroupSync();
            uint low = 2 * thread - thread % gap;
            float a = keys[low];
            float b = keys[low + gap];
            bool rising = (low & run) == 0;
            keys[low] = rising ? min(a, b) : max(a, b);
            keys[low + gap] = rising ? max(a, b) : min(a, b);
        }
    }

    GroupMemoryBarrierWithGroupSync();
    values[2 * thread] = keys[2 * thread];
    values[2 * thread + 1] = keys[2 * thread + 1];
}
