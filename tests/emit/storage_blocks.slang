// A GLSL buffer block is passed as a structured buffer: of its elements if it is one unsized array, or else of itself.
// flags: -allow-glsl -entry main -stage compute
// targets: cuda cpp glsl
// cuda has: Buffer<uint> squares;
#version 450
//TEST_INPUT: set settings = ubuffer(data=[100 1 2], stride=12)
buffer Settings { uint base; uint steps[2]; } settings;
//TEST_INPUT: set squares = out ubuffer(count=4, stride=4)
buffer Squares { uint values[]; } squares;

layout(local_size_x = 4) in;
void main()
{
    uint id = gl_GlobalInvocationID.x;
    squares.values[id] = settings.base + id * id * settings.steps[id % 2]; // expect squares: 100 102 104 118
}
