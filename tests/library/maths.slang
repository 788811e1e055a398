// Elementary functions on scalars, vectors and matrices. `zero` keeps the constant folder out of it.
// targets: cuda cpp hlsl glsl wgsl
RWStructuredBuffer<float> real;
RWStructuredBuffer<int> whole;

[numthreads(1, 1, 1)]
void main(uint id: SV_DispatchThreadID)
{
    float zero = id;
    real[0] = sin(zero + 0.5);                          // expect real: 0.479426
    real[1] = log10(zero + 1000);                       // expect real: 3
    real[2] = fmod(zero - 7.5, 2.0);                    // expect real: -1.5
    real[3] = frac(zero - 0.25);                        // expect real: 0.75
    real[4] = smoothstep(1.0, 3.0, zero + 1.5);         // expect real: 0.15625
    real[5] = lerp(float2(0, 10), float2(4, 20), zero + 0.25).y; // expect real: 12.5
    real[6] = sqrt(float2x2(1, 4, 9, 16) + zero)[1][0]; // expect real: 3
    real[7] = copysign(zero + 2, -0.0);                 // expect real: -2
    real[8] = ldexp(zero + 3, 4);                       // expect real: 48
    real[9] = median3(zero + 9, 1.0, 5.0);              // expect real: 5

    int exponent;
    real[10] = frexp(zero - 24, exponent);              // expect real: -0.75
    whole[0] = exponent;                                // expect whole: 5
    whole[1] = sign(zero - 3);                          // expect whole: -1
    whole[2] = clamp(int3(-4, 2, 9) + int(id), 0, 5).z; // expect whole: 5
    whole[3] = int(isnan(asfloat(0x7FC00000 + id)));    // expect whole: 1
    whole[4] = int(isfinite(asfloat(0x7F800000 + id))); // expect whole: 0
    whole[5] = int(abs(id + 7u));                       // expect whole: 7
    whole[6] = asint(nextafter(-zero, 1.0));            // expect whole: 1
    whole[7] = asint(nextafter(zero + 1, 0.0));         // expect whole: 0x3F7FFFFF
}
