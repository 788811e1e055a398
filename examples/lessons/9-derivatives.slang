// Derivatives
//
// Mark a function `[Differentiable]`, and the compiler can write its derivative. `fwd_diff` follows a change in the
// inputs through to the result. `bwd_diff` starts from the result, and gives the slope by every input in one pass.
// Find `height_fwd` and `height_bwd` in the output, and plot the buffers.
//
// Try it: add drag, `- 0.1 * t * t * t`, and see the velocity follow. Wrap one `t` in `detach(t)`, and see it go wrong.

/// How high a ball is, `t` seconds after it was thrown upward at `speed`.
[Differentiable]
float height(float t, float speed)
{
    return speed * t - 4.9 * t * t;
}

RWStructuredBuffer<float> heights;
RWStructuredBuffer<float> velocities;
RWStructuredBuffer<float2> gradients;

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint index: SV_DispatchThreadID)
{
    float t = float(index) / 32.0;

    // A pair is a value `p` and a derivative `d`. Here time moves at a rate of 1, and the speed stays as it is.
    let moving = fwd_diff(height)(diffPair(t, 1.0), diffPair(10.0, 0.0));
    heights[index] = moving.p;
    velocities[index] = moving.d;

    // Going backward, the last argument is the derivative of the result, and the pairs receive theirs.
    var time = diffPair(t);
    var speed = diffPair(10.0);
    bwd_diff(height)(time, speed, 1.0);
    gradients[index] = float2(time.d, speed.d);
}
