// Rows of group-shared arrays get the length with the fewest bank conflicts, where every column is known to exist.
// cuda has: Array<Array<int, 33>, 32> transposed;
// cuda has: Array<Array<int, 8>, 32> trimmed;
// cuda has: Array<Array<int, 32>, 32> byRow;
// cuda has: Array<Array<int, 32>, 32> unbounded;
// cuda has: Array<Array<int, 32>, 32> copied;
//TEST_INPUT: set result = out ubuffer(data=[0 0 0 0 0 3], stride=4)
RWStructuredBuffer<int> result;
groupshared int transposed[32][32];
groupshared int trimmed[32][9];
groupshared int byRow[32][32];
groupshared int unbounded[32][32];
groupshared int copied[32][32];

int last(int row[32]) { return row[31]; }

[numthreads(32, 1, 1)]
void main(uint lane: SV_GroupIndex)
{
    for (uint i = 0; i < 32; i++)
        transposed[lane][i] = byRow[i][lane] = unbounded[lane][i] = copied[lane][i] = 100 * lane + i;
    for (uint i = 0; i < 8; i++)
        trimmed[lane][i] = lane;
    GroupMemoryBarrierWithGroupSync();
    int sum = 0;
    for (uint row = 0; row < 32; row++)
        for (uint i = 0; i < 8; i++)
            sum += trimmed[row][i];
    if (lane != 2) return;
    result[0] = transposed[5][lane];
    result[1] = sum;
    result[2] = byRow[5][lane];
    result[3] = unbounded[lane][result[5]];
    result[4] = last(copied[lane]); // expect result: 502 3968 205 203 231 3
}
