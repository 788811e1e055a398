// Stands in for CUDA's printf, which writes to the process's own output and silently drops its oldest text when full.
// A call appends its format and arguments, each after a letter for its kind, and the host formats them.

__device__ unsigned long long __slangpad_printed_size;
__device__ char __slangpad_printed[8 << 20];

namespace __slangpad_printing
{
// Measures while `at` is null, and writes afterwards.
struct Writer
{
    char* at;
    unsigned long long size;

    __device__ void byte(char value) { at ? (void)(*at++ = value) : (void)size++; }

    __device__ __noinline__ void number(char kind, unsigned long long bits)
    {
        byte(kind);
#pragma unroll 1
        for (int i = 0; i < 8; i++) byte(bits >> 8 * i);
    }

    __device__ __noinline__ void put(const char* text)
    {
        byte('s');
#pragma unroll 1
        for (; text && *text; text++) byte(*text);
        byte(0);
    }

    __device__ void put(int value) { number('i', value); }
    __device__ void put(long value) { number('i', value); }
    __device__ void put(long long value) { number('i', value); }
    __device__ void put(unsigned value) { number('u', value); }
    __device__ void put(unsigned long value) { number('u', value); }
    __device__ void put(unsigned long long value) { number('u', value); }
    __device__ void put(const void* value) { number('u', (unsigned long long)value); }
    __device__ void put(double value) { number('f', __builtin_bit_cast(unsigned long long, value)); }
};

template <class... Values> __device__ __noinline__ int print(const char* format, Values... values)
{
    Writer writer = {nullptr, 0};
    writer.put(format), (writer.put(values), ...), writer.byte('\n');
    unsigned long long start = atomicAdd(&__slangpad_printed_size, writer.size);
    if (start + writer.size > sizeof __slangpad_printed) return -1;
    writer.at = __slangpad_printed + start;
    writer.put(format), (writer.put(values), ...), writer.byte('\n');
    return sizeof...(values);
}
}

#define printf(...) __slangpad_printing::print(__VA_ARGS__)
