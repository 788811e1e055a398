// `inout` copies in and out through swizzles, properties, subscripts and conversions.
RWStructuredBuffer<int> result;

static int gets = 0;

struct Scaled
{
    int2 raw;
    property int2 doubled
    {
        get { gets++; return raw * 2; }
        set { raw = newValue / 2; }
    }
    __subscript(int i) -> int
    {
        get { return raw[1 - i]; }
        set { raw[1 - i] = newValue; }
    }
}

void rotate(inout int2 v) { v = int2(v.y, v.x + 10); }
void addBoth(inout int a, inout int b) { a += 1; b += a; }

[numthreads(1, 1, 1)]
void main()
{
    int4 v = int4(1, 2, 3, 4);
    rotate(v.wy);
    for (int i = 0; i < 4; i++) result[i] = v[i]; // expect result: 1 14 3 2

    Scaled s = { int2(1, 2) };
    s.doubled.y += 6;
    result[4] = s.raw.y; // expect result: 5
    result[5] = gets;    // expect result: 1
    addBoth(s[0], s[1]);
    result[6] = s.raw.x; // expect result: 7
    result[7] = s.raw.y; // expect result: 6

    int2x2 m = int2x2(1, 2, 3, 4);
    m._m00_m11 = m._m11_m00;
    result[8] = m[0][0] * 10 + m[1][1]; // expect result: 41

    v.zyx.xz = int2(8, 9);
    result[9] = v.z * 10 + v.x; // expect result: 89
}
