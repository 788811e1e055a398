// A literal is rounded once, straight to its type, and an escape is a byte unless it names a character.
RWStructuredBuffer<uint> result;

[numthreads(1, 1, 1)]
void main()
{
    result[0] = uint(16777217.00000000000000001f) - 16777216; // expect result: 2
    result[1] = uint(2049.000000000000000001h);               // expect result: 2050
    result[2] = uint(2049.0h);                                // expect result: 2048
    result[3] = '\xE9';                                       // expect result: 233
    result[4] = getStringHash("\xC3\xA9") == getStringHash("\u00E9"); // expect result: 1
    result[5] = uint(2049.00001h);                            // expect result: 2050
}
