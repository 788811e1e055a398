// The derivative code keeps the user's names, saves only what changes, and needs no arithmetic on zeros.
// targets: cuda cpp hlsl glsl wgsl
// snapshot: hlsl
RWStructuredBuffer<float> result;

[Differentiable]
float wave(float x, float speed)
{
    float phase = x * speed;
    return sin(phase) * x;
}

[Differentiable]
float power(float x)
{
    float product = 1.0;
    for (int i = 0; i < 4; i++)
        product *= x;
    return product;
}

[numthreads(1, 1, 1)]
void main()
{
    result[0] = fwd_diff(wave)(diffPair(2.0, 1.0), diffPair(0.25, 0.0)).d; // expect result: 0.91822

    var x = diffPair(2.0);
    var speed = diffPair(0.25);
    bwd_diff(wave)(x, speed, 1.0);
    result[1] = x.d;     // expect result: 0.91822
    result[2] = speed.d; // expect result: 3.51033

    bwd_diff(power)(x, 1.0);
    result[3] = x.d; // expect result: 32
}
