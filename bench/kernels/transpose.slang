// A 6,144 by 6,144 matrix, through padded tiles.
// flags: -compute-dispatch 192,192,1
//TEST_INPUT: set source = ubuffer(stride=4, count=37748736)
//TEST_INPUT: set target = out ubuffer(stride=4, count=37748736)
StructuredBuffer<float> source;
RWStructuredBuffer<float> target;
static const uint SIDE = 6144;
groupshared float tile[32][33];

[numthreads(32, 8, 1)]
void computeMain(uint3 group: SV_GroupID, uint3 local: SV_GroupThreadID)
{
    for (uint row = 0; row < 32; row += 8)
        tile[local.y + row][local.x] = source[(group.y * 32 + local.y + row) * SIDE + group.x * 32 + local.x];
    GroupMemoryBarrierWithGroupSync();
    for (uint row = 0; row < 32; row += 8)
        target[(group.x * 32 + local.y + row) * SIDE + group.y * 32 + local.x] = tile[local.x][local.y + row];
}
