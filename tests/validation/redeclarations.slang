// Only functions, and the parts of a namespace, share a name.

struct Point {}
int Point() { return 1; } // error: E30200
typedef int Index;
typedef uint Index; // error: E30200
[UnscopedEnum] enum Side { left }
static int left; // error: E30200

void twice<T : IFloat>(T value) {}
void twice<U : IFloat>(U value) {} // error: E30201
void twice<T : IInteger>(T value) {}
void sized<let N : int>() {}
void sized<let N : uint>() {}
