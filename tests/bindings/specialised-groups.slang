// The size of a group follows the value that the host gives the constant.
// glsl has: local_size_x_id = 3
// glsl has: int(WIDTH)
// wgsl has: @workgroup_size(WIDTH, 2, 1)
[vk::constant_id(3)] const uint WIDTH = 8;
RWStructuredBuffer<int> result;

[shader("compute")]
[numthreads(WIDTH, 2, 1)]
void measure()
{
    result[0] = WorkgroupSize().x * WorkgroupSize().y;
}
