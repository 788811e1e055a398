// Each attribute belongs on some kinds of declaration or statement, and takes arguments of some types.

[domain("tri")] static int patches; // error: E31002 a function
[vk::location(0)] void located() {} // error: E31002 a variable
[deprecated(1)] void old() {} // error: E33071 takes a string
[partitioning(2)] void split() {} // error: E31005 takes a string
[ForceInline(1)] void eager() {} // error: E39999 takes 0 arguments
[numthreads(4, int, 1)] void wide() {} // error: E30019 is a type
[vk::push_constant] static int pushed; // error: E31219
static namespace fixed {} // error: E31201

[raypayload] struct Payload { int depth : read(compute) : write(caller); } // error: E40001

cbuffer Packed
{
    int first : packoffset(t0); // error: E39007
    int second : packoffset(c1.q); // error: E39011
}

void statements(int n)
{
    [unroll] n++; // error: E31002 a loop
    [flatten] switch (n) { default: break; } // error: E31002 an `if`
    [branch] switch (n) { default: break; }
    [ForceInline] int local = n; // error: E31002 a function
    int bound : register(t0) = n; // error: E31201 a local variable
}
