// Values reach uniforms, blocks and arguments by path, and are converted to the type that they land in.
// targets: cuda
//TEST_INPUT: set scale = 2
//TEST_INPUT: set scene = new{ lights: [{ {1, 2, 3}, true }], weights: ubuffer(data=[0.5 0.25]) }
//TEST_INPUT: set scene.lights[1].color.y = 9;
//TEST_INPUT: cbuffer(data=[7 1.5]):name=Tuning
//TEST_INPUT: set offset = -4
//TEST_INPUT: ubuffer(data=[8.0], stride=4, count=7):out,name result
struct Light
{
    float3 color;
    bool on;
}

struct Scene
{
    Light lights[2];
    StructuredBuffer<float> weights;
}

uniform float scale;
ParameterBlock<Scene> scene;
cbuffer Tuning
{
    int steps;
    float gain;
}

[numthreads(1, 1, 1)]
void main(uniform int offset, uniform RWStructuredBuffer<float> result)
{
    result[0] *= scale;                                 // expect result: 16
    result[1] = scene.lights[0].color.z;                // expect result: 3
    result[2] = scene.lights[1].color.y;                // expect result: 9
    result[3] = scene.lights[0].on && !scene.lights[1].on ? 1 : 0; // expect result: 1
    result[4] = scene.weights[1];                       // expect result: 0.25
    result[5] = steps * gain;                           // expect result: 10.5
    result[6] = offset;                                 // expect result: -4
}
