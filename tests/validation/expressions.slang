// Expressions and statements that have types, and still make no sense.

[NoDiscard] int claim() { return 1; }
void scale(out float value) { value = 1.0; }
void greet(int times = 1) {}
void greet() {}
[__NonCopyableType] struct Lock { int owner; }
enum Mode { fast, exact }
StructuredBuffer<int> input;

void misuse(int n, bool flag, Mode mode, Tuple<int, int> pair, float2x2 m, Lock lock)
{
    n = n / 0; // error: E30002
    claim(); // error: E30059
    (void)claim();
    scale(n); // error: E30047 writes a `float`
    greet(); // error: E39999 equally well
    flag++; // error: E39999
    n = try claim(); // error: E30091
    n = pair._2; // error: E30052
    let mixed = m._m00_11; // error: E30027
    let pointer = &input[0]; // error: E30079
    let owner = () => lock.owner; // error: E30112
    let either = (int a) => { if (a > 0) return 1; return 0.5; }; // error: E30111
    switch (mode) { case 0: break; } // error: E30019
    block: { break block; } // error: E30054
    if (n > 8) n = 1 / 0;
    n == 1; // warning: E30058
    fwd_diff(n)(1); // error: E33070
    Ref<int> alias; // error: E90001 `Ref<T>`
}
