// Division truncates, a remainder takes the sign of the dividend, and narrow integers wrap.
// targets: cuda hlsl glsl wgsl
//TEST_INPUT: set input = ubuffer(data=[-7 2 200], stride=4)
//TEST_INPUT: set result = out ubuffer(count=11, stride=4)
StructuredBuffer<int> input;
RWStructuredBuffer<int> result;

[numthreads(1, 1, 1)]
void main()
{
    int a = input[0], b = input[1];
    result[0] = a / b; // expect result: -3 -1 1
    result[1] = a % b;
    result[2] = -a % -b;
    result[3] = a >> b; // expect result: -2 1073741822 -28
    result[4] = uint(a) >> b;
    result[5] = a << b;
    result[6] = int(float(a) % 2.5 * 10); // expect result: -20
    result[7] = -uint(b); // expect result: -2

    uint8_t small = uint8_t(input[2]);
    result[8] = small + small; // expect result: 144 -56
    result[9] = int8_t(small);
    result[10] = (int2(a, 9) % b).x; // expect result: -1
}
