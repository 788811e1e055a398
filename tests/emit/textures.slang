// Each texture operation is one PTX instruction, and a surface converts to and from its declared format.
// targets: cuda
// cuda has: tex.level.a2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}], %8, {%9, %10};
// cuda has: tld4.g.2d.v4.f32.f32
// cuda has: surf2Dread<uchar4>(texture, at.x * 4, at.y, cudaBoundaryModeZero)
// cuda has: surf1DLayeredwrite(texel, texture, at.x * 4, at.y, cudaBoundaryModeZero)
Texture1D<float> ramp;
Texture2D<half4> photo;
Texture2DArray layers;
Texture3D<uint2> volume;
TextureCubeArray skies;
Buffer<int> table;
SamplerState linear;
[format("rgba8")] RWTexture2D<float4> picture;
RWTexture1DArray<half2> strips;
RWTexture3D<int> cells;

[numthreads(1, 1, 1)]
void main(uint3 id: SV_DispatchThreadID)
{
    float3 at = float3(id) / 4;
    float4 color = layers.SampleLevel(linear, at, 1, int2(1, -1)) + skies.SampleLevel(linear, at.xyzx, 0);
    color += photo.GatherGreen(linear, at.xy) + photo.Sample(linear, at.xy) + ramp.SampleLevel(linear, at.x, 2);
    color.xy += volume.Load(int4(id, 1)) + layers.Load(int4(id, 0)).xy + table[id.x] + ramp.Load(int2(id.x, 0));

    uint width, height, count, levels;
    layers.GetDimensions(1, width, height, count, levels);
    color.z += width + height + count + levels;
    cells.GetDimensions(width, height, count);

    picture[id.xy] = picture[id.yx] + color;
    strips[id.xy] = strips[id.yx] * 2;
    cells[id] = cells[id.zyx] + width + height + count;
}
