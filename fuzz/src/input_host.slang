interface IShape { float area(); }
struct Square : IShape { float side; float area() { return side * side; } }
struct Layer { float4 tint; Texture2D image; }
struct Material { Layer base; Layer detail; }
struct Light { float3 color; half2x2 turn; bool isOn; }
struct Scene { Light lights[2]; IShape shape; }
struct Node { Node* next; int value; }

RWStructuredBuffer<int> result;
StructuredBuffer<double2> input;
AppendStructuredBuffer<uint8_t> stream;
RWByteAddressBuffer stored;
RWTexture2D<float> image;
Texture2DArray layers;
Texture3D fog;
TextureCube sky;
SamplerState linearSampler;
ParameterBlock<Material> material;
ConstantBuffer<Scene> scene;
cbuffer Tuning { int count; float gain; }
uniform Node* head;

[numthreads(1, 1, 1)]
void main(uniform float scale, uniform int64_t offset)
{
    result[0] = int(scale * scene.shape.area() + material.base.image.SampleLevel(linearSampler, 0.5, 0).x);
}
