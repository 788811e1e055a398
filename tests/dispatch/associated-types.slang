// A value whose type depends on what an interface value holds goes back to the same implementation.
RWStructuredBuffer<float> result;

interface ICodec
{
    associatedtype Code;
    Code encode(float x);
    float decode(Code code);
}

struct Rounding : ICodec
{
    typealias Code = int;
    int encode(float x) { return int(x); }
    float decode(int code) { return float(code); }
}

struct Splitting : ICodec
{
    typealias Code = float2;
    float scale;
    float2 encode(float x) { return float2(floor(x), frac(x)); }
    float decode(float2 code) { return code.x + code.y * scale; }
}

ICodec pick(uint which)
{
    if (which == 0) return Rounding();
    return Splitting(0.5);
}

float twice<C : ICodec>(C codec, float x) { return codec.decode(codec.encode(codec.decode(codec.encode(x)))); }

[numthreads(2, 1, 1)]
void main(uint id: SV_DispatchThreadID)
{
    let codec = pick(id);
    let code = codec.encode(2.5);
    result[id] = codec.decode(code);   // expect result: 2 2.25
    result[2 + id] = twice(codec, 2.5); // expect result: 2 2.125
}
