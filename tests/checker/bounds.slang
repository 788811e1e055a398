// Each kind of index is checked, and an access that misses reads zero and writes nothing.
//TEST_INPUT: set input = ubuffer(data=[5 6 7], stride=4)
//TEST_INPUT: set bytes = ubuffer(data=[1 2])
//TEST_INPUT: set result = out ubuffer(stride=4, count=4)
StructuredBuffer<int> input;
ByteAddressBuffer bytes;
RWStructuredBuffer<int> result;
groupshared int tile[3];

[numthreads(4, 1, 1)]
void main(uint id: SV_DispatchThreadID)
{
    int value = input[id]; // fault: E90103 thread (3, 0, 0) of group (0, 0, 0) used index 3 where there are 3
    tile[id] = value;      // fault: E90103
    int3 lanes = int3(value, 1, 2);
    lanes[id] += 10;               // fault: E90103
    value += bytes.Load(4 * id);   // fault: E90103 byte 8 of `bytes`, which has 8 bytes
    result[id] = value + lanes.x;  // expect result: 21 14 14 0
    result[int(id) - 9] = 1;       // fault: E90103 index -9
}
