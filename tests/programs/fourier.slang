// A fast Fourier transform in shared memory, checked against the definition, under several windows.
static const uint SIZE = 16;
static const float TAU = 6.28318530718;

struct Complex
{
    float2 parts;

    static Complex turn(float fraction) { return { float2(cos(TAU * fraction), sin(TAU * fraction)) }; }

    property float magnitude { get { return length(parts); } }
}

Complex operator +(Complex a, Complex b) { return { a.parts + b.parts }; }
Complex operator -(Complex a) { return { -a.parts }; }

Complex operator *(Complex a, Complex b)
{
    return { a.parts.x * b.parts + a.parts.y * float2(-b.parts.y, b.parts.x) };
}

interface ISignal
{
    __subscript(uint index) -> Complex { get; }
}

struct Chord<let N : int> : ISignal
{
    vector<float, N> pitches;

    __subscript(uint index) -> Complex
    {
        get
        {
            Complex sum = {};
            for (int i = 0; i < N; i++)
                sum = sum + Complex.turn(pitches[i] * index / SIZE);
            return sum;
        }
    }
}

enum class Window
{
    Rectangle,
    Hann,
    Blackman,
}

extension Window
{
    float weight(float t)
    {
        switch (this)
        {
        case Window::Hann:
            return 0.5 - 0.5 * cos(TAU * t);
        case Window::Blackman:
            return 0.42 - 0.5 * cos(TAU * t) + 0.08 * cos(2 * TAU * t);
        }
        return 1;
    }
}

struct Windowed<S> : ISignal where S : ISignal
{
    S signal;
    Window window;

    __subscript(uint index) -> Complex
    {
        get { return signal[index] * Complex(float2(window.weight(float(index) / SIZE), 0)); }
    }
}

groupshared Complex bins[SIZE];

void transform<S : ISignal>(S signal, uint id)
{
    for (uint i = id; i < SIZE; i += SIZE / 2)
        bins[reversebits(i) >> (32 - firstbithigh(SIZE))] = signal[i];
    for (uint gap = 1; gap < SIZE; gap *= 2)
    {
        GroupMemoryBarrierWithGroupSync();
        uint low = id / gap * 2 * gap + id % gap;
        Complex even = bins[low], odd = bins[low + gap] * Complex.turn(-float(id % gap) / (2 * gap));
        bins[low] = even + odd;
        bins[low + gap] = even + -odd;
    }
    GroupMemoryBarrierWithGroupSync();
}

Complex byDefinition(ISignal signal, uint bin)
{
    Complex sum = {};
    for (uint i = 0; i < SIZE; i++)
        sum = sum + signal[i] * Complex.turn(-float(i * bin % SIZE) / SIZE);
    return sum;
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(SIZE / 2, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    float total = 0;
    for (int window = 0; window < 3; window++)
    {
        let signal = Windowed<Chord<2>>(Chord<2>(float2(2, 5.3)), Window(window));
        transform(signal, id);
        total += bins[id].magnitude + (bins[id] + -byDefinition(signal, id)).magnitude;
        GroupMemoryBarrierWithGroupSync();
    }
    result[id] = total;
    // expect result: 1.58847 9.10123 31.9677 9.84581 7.9162 27.7109 16.9097 4.44992
}
