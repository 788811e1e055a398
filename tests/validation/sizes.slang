// Whatever is kept or passed must have a size.

struct Samples { int count; float values[]; } // error: E31215 constant buffer
ConstantBuffer<Samples> constants;

struct Early { Samples samples; int after; } // error: E30070
static Samples kept; // error: E30071
groupshared int shared[]; // error: E30071
void take(Samples samples) {} // error: E30072
void point(Samples* samples) {}
struct Hollow { void nothing; } // error: E30009
struct Spread<each T> { T values; } // error: E30106 Tuple
