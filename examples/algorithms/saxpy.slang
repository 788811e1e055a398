// Scale and add
//
// One thread for each element. Edit the code and watch the output follow, then
// press Run.

import playground;

[playground::RAND(256)]
StructuredBuffer<float> noise;

[playground::ZEROS(256)]
RWStructuredBuffer<float> result;

[playground::SLIDER(0.25, 0.0, 1.0)]
uniform float scale;

float signal(uint index)
{
    return sin(float(index) * 0.05);
}

[shader("compute")]
[numthreads(64, 1, 1)]
[playground::CALL::SIZE_OF("result")]
void scaleAndAdd(uint index: SV_DispatchThreadID)
{
    result[index] = scale * noise[index] + signal(index);
}
