// No type conforms, so the value's tag has no case to choose.
// flags: -target hlsl

interface IShape { int sides(); }
RWStructuredBuffer<int> result;

[numthreads(1, 1, 1)]
void main()
{
    let shape = bit_cast<IShape>(1); // error: E41204
    result[0] = shape.sides(); // error: E50100
}
