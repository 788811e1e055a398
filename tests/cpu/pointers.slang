// A list that is linked through buffer addresses, and bytes of a word reached through a cast.
// targets: cuda
//TEST_INPUT: set head = ubuffer(data=[tail 3 0])
//TEST_INPUT: set tail = ubuffer(data=[0 0 0x01020304 0])
//TEST_INPUT: set result = out ubuffer(stride=4, count=4)
struct Node
{
    Node* next;
    int value;
}

uniform Node* head;
uniform Node* tail;
uniform int* result;

[numthreads(4, 1, 1)]
void main(uint id: SV_DispatchThreadID)
{
    int length = 0;
    for (Node* node = head; node != nullptr; node = node.next)
        length++;
    uint8_t* bytes = (uint8_t*)&head.next.value;
    *(result + 3 - id) = 10 * length + bytes[id]; // expect result: 21 22 23 24
}
