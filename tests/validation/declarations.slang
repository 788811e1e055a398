// Declarations and modifiers where they may not stand.
interface IShape
{
    float area;                  // error: E31400 property
    struct Bounds {}             // error: E30102 associatedtype
    static const int sides = 3;  // error: E30623
}

struct Packed
{
    uint8_t tag : 9;             // error: E31300
    float weights[];             // error: E30070
    inout int count;             // error: E31201
};

static uniform float gain;       // error: E31202
private int secret() { return 1; } // error: E30603
void pad(int left = 0, int right) {} // error: E30704

[Flags] struct NotAnEnum {};     // error: E31002
[WaveSize(24)] void odd() {}     // error: E31103
