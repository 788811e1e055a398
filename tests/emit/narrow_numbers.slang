// C++ computes with small integers as `int`, and CUDA has no `half` without a header.
// cuda lacks: #include
RWStructuredBuffer<int> whole;
RWStructuredBuffer<float> real;

[numthreads(1, 1, 1)]
void main(uint id: SV_DispatchThreadID)
{
    uint8_t byte = uint8_t(200 + id);
    whole[0] = (byte + byte) / uint8_t(2);                 // expect whole: 72
    int16_t2 pair = int16_t2(30000, -3) + int16_t(id);
    whole[1] = (pair * int16_t(2)).x;                      // expect whole: -5536
    whole[2] = ~byte;                                      // expect whole: 55
    whole[3] = int(id) + int(0x80000000);                  // expect whole: -2147483648

    half4 h = half4(0.5, 1.5, 2048, -2) + half(id);
    h += 1.0h;
    real[0] = h.z;                                         // expect real: 2048
    real[1] = dot(h.xy, abs(h.ww)) % 3.0h;                 // expect real: 1
    real[2] = sqrt(h.y + h.x);                             // expect real: 2
}
