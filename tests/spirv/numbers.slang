// The text keeps every bit of a constant, and `precise` stops contraction.
// spirv-asm has: OpConstant %float !0x7f800000
// spirv-asm has: OpConstant %int16 -3
// spirv-asm has: NoContraction
// spirv-asm has: OpString "a \"quoted\" %d
RWStructuredBuffer<float> floats;
RWStructuredBuffer<double> doubles;
RWStructuredBuffer<half> halves;
RWStructuredBuffer<int16_t> shorts;

[numthreads(1, 1, 1)]
void main()
{
    precise float exact = floats[0] * floats[1] + floats[2];
    floats[0] = exact;
    floats[1] = asfloat(0x7f800000);
    floats[2] = asfloat(1);
    floats[3] = 0.1;
    doubles[0] = 0.1l;
    doubles[1] = 4.9e-324l;
    halves[0] = 0.1h;
    halves[1] = 65504.0h;
    halves[2] = 0.0000001h;
    shorts[0] = -3;
    printf("a \"quoted\" %d\n", 1);
}
