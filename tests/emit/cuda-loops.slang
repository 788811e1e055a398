// A short loop up to a bound that differs between threads is unrolled under a test, and a long one in part.
// cuda has: for (uint below = 0u; below < 3u; below++) {
// cuda has: if (below < lane / 32u) {
// cuda has: #pragma unroll 32
// cuda has: __launch_bounds__(128, 1)
// These must stay as they are: the first one's counter is read afterwards, and the second's limit moves.
// cuda has: reached < lane % 4u; reached++
// cuda has: moving < (limit & 3u); moving++
RWStructuredBuffer<uint> result;
groupshared uint values[128];

[numthreads(128, 1, 1)]
void main(uint lane: SV_GroupIndex)
{
    values[lane] = lane + 1;
    GroupMemoryBarrierWithGroupSync();
    uint4 sums = 0;
    for (uint below = 0; below < lane / 32; below++)
        sums.x += values[below];
    for (uint other = 0; other < 128; other++)
        sums.y += values[other];
    uint reached = 0;
    for (; reached < lane % 4; reached++)
        sums.z += values[reached];
    uint limit = 3;
    for (uint moving = 0; moving < (limit & 3); moving++)
        limit = values[moving];
    if (lane != 65) return;
    result[0] = sums.x;
    result[1] = sums.y;
    result[2] = 10 * sums.z + reached;
    result[3] = limit; // expect result: 3 8256 11 1
}
