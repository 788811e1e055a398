// Tiled matrix product
//
// Each group loads tiles into shared memory and reuses them. A cosine basis
// times its transpose is the identity.

import playground;

static const uint N = 64;
static const uint TILE = 16;

[playground::ZEROS(4096)]
RWStructuredBuffer<float> product;

[playground::ZEROS(4096)]
RWStructuredBuffer<float> basis;

groupshared float left[TILE][TILE];
groupshared float right[TILE][TILE];

[shader("compute")]
[numthreads(TILE, TILE, 1)]
[playground::CALL(64, 64, 1)]
void fillBasis(uint2 cell: SV_DispatchThreadID)
{
    float weight = sqrt((cell.y == 0 ? 1.0 : 2.0) / float(N));
    basis[cell.y * N + cell.x] = weight * cos(3.14159265 * (float(cell.x) + 0.5) * float(cell.y) / float(N));
}

[shader("compute")]
[numthreads(TILE, TILE, 1)]
[playground::CALL(64, 64, 1)]
void multiply(uint2 cell: SV_DispatchThreadID, uint2 thread: SV_GroupThreadID)
{
    float sum = 0.0;
    for (uint start = 0; start < N; start += TILE)
    {
        left[thread.y][thread.x] = basis[cell.y * N + start + thread.x];
        right[thread.y][thread.x] = basis[cell.x * N + start + thread.y];
        GroupMemoryBarrierWithGroupSync();

        for (uint k = 0; k < TILE; k++)
            sum += left[thread.y][k] * right[k][thread.x];
        GroupMemoryBarrierWithGroupSync();
    }
    product[cell.y * N + cell.x] = sum;
}
