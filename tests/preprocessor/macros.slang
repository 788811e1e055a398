// flags: -DBRIGHTNESS=2
#include "support/palette.slangh"
#include "../preprocessor/support/palette.slangh"

#define DECLARE(name, value) static const int name##Level = value;
#define ADD(name, value) + name##Level

COLOURS(DECLARE)

RWStructuredBuffer<int> result;

[numthreads(1, 1, 1)]
void main()
{
    result[0] = brighten(0 COLOURS(ADD)); // expect result: 642
#if defined(BRIGHTNESS) && BRIGHTNESS > 1
    result[1] = __LINE__; // expect result: 17
#endif
    printf("green = %d\n", greenLevel); // prints: green = 20
}
