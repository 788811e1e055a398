// GLSL's matrices are made of columns, `*` is their product, and `==` has one answer.
import glsl;

RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main()
{
    mat2 shear = mat2(1, 0, 3, 1);
    result[0] = (shear * vec2(1, 2)).x;                        // expect result: 7
    result[1] = (vec2(1, 2) * shear).y;                        // expect result: 5
    result[2] = (shear * mat2(2, 0, 0, 5))[1][0];              // expect result: 15
    result[3] = inverse(shear)[1][0];                          // expect result: -3
    result[4] = mod(-1.0, 3.0);                                // expect result: 2
    result[5] = float(vec2(1, 2) != vec2(1, 3));               // expect result: 1
    result[6] = mix(vec2(1), vec2(9), lessThan(vec2(0, 5), vec2(1))).x; // expect result: 9
}
