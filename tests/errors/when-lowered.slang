// Errors that show only once generics are instantiated for a target.
// flags: -target glsl

interface IShape { int sides(); }
RWStructuredBuffer<int> result;

Optional<T> nothing<T>() { return none; } // error: E56004

[numthreads(1, 1, 1)]
void main()
{
    [ForceUnroll] for (int i = 0; i < result[0]; i++) result[i + 1] = i; // error: E40020
    result[0] = int(nothing<Texture2D>().hasValue);
}
