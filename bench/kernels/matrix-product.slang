// 2,048 by 2,048, in tiles of 64 by 64 with a 4 by 4 block for each thread.
// flags: -compute-dispatch 32,32,1
//TEST_INPUT: set a = ubuffer(stride=4, count=4194304)
//TEST_INPUT: set b = ubuffer(stride=4, count=4194304)
//TEST_INPUT: set c = out ubuffer(stride=4, count=4194304)
StructuredBuffer<float> a;
StructuredBuffer<float> b;
RWStructuredBuffer<float> c;
static const uint SIDE = 2048;
groupshared float left[64][17];
groupshared float right[16][64];

[numthreads(16, 16, 1)]
void computeMain(uint3 group: SV_GroupID, uint3 local: SV_GroupThreadID)
{
    float sums[4][4] = {};
    for (uint base = 0; base < SIDE; base += 16)
    {
        for (uint i = 0; i < 4; i++)
        {
            left[local.y + 16 * i][local.x] = a[(group.y * 64 + local.y + 16 * i) * SIDE + base + local.x];
            right[local.y][local.x + 16 * i] = b[(base + local.y) * SIDE + group.x * 64 + local.x + 16 * i];
        }
        GroupMemoryBarrierWithGroupSync();
        for (uint k = 0; k < 16; k++)
            for (uint i = 0; i < 4; i++)
                for (uint j = 0; j < 4; j++)
                    sums[i][j] += left[local.y + 16 * i][k] * right[k][local.x + 16 * j];
        GroupMemoryBarrierWithGroupSync();
    }
    for (uint i = 0; i < 4; i++)
        for (uint j = 0; j < 4; j++)
            c[(group.y * 64 + local.y + 16 * i) * SIDE + group.x * 64 + local.x + 16 * j] = sums[i][j];
}
