// A texel is clamped and rounded to its format, and one outside the texture reads as zero.
// targets: cuda
import playground;

[playground::BLACK(2, 2)]
[format("rg8")]
RWTexture2D<float2> canvas;

[playground::ZEROS(3)]
RWStructuredBuffer<float2> result;

[shader("compute")]
[numthreads(2, 1, 1)]
[playground::CALL::SIZE_OF("canvas")]
void draw(uint2 pixel: SV_DispatchThreadID)
{
    canvas[pixel] = float2(pixel.x * 0.2, pixel.y * 3.0);
}

[shader("compute")]
[numthreads(1, 1, 1)]
[playground::CALL(3, 1, 1)]
void read(uint id: SV_DispatchThreadID)
{
    result[id] = canvas[uint2(id, id)]; // fault: E90103 texel [2, 2] of level 0 of `canvas`, whose size is [2, 2]
    // expect result: 0 0 0.2 1 0 0
}
