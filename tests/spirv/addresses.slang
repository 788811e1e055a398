// What a pointer refers to is packed naturally, and a push constant by std430.
// spirv-asm has: OpMemoryModel PhysicalStorageBuffer64
// spirv-asm has: OpMemberDecorate %Node 1 Offset 4
// spirv-asm has: OpMemberDecorate %Node 2 Offset 16
// spirv-asm has: OpMemberDecorate %walkParameters 1 Offset 16
// spirv-asm has: Aligned 8
struct Node
{
    float weight;
    float3 position;
    Node* next;
}

[numthreads(1, 1, 1)]
void walk(uniform Node* first, uniform float3 shift)
{
    for (Node* node = first; node != nullptr; node = node->next)
        node->position += shift * ConstBufferPointer<float>(uint64_t(node)).get();
}
