// The host may specialise the size of a thread group.
// spirv-asm has: LocalSizeId %width %uint_2 %uint_1
// spirv-asm has: OpDecorate %width SpecId 5
[vk::constant_id(5)] const uint width = 8;
RWStructuredBuffer<uint> result;

[numthreads(width, 2, 1)]
void main(uint id: SV_GroupIndex)
{
    result[id] = id % width;
}
