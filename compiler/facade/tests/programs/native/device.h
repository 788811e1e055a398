// Enough of a GPU to run generated CUDA on the host: each thread is a coroutine, and a wave operation waits for exactly
// the lanes that its mask names. A mask that names a lane that never comes is reported, where a GPU would hang.

#include <math.h>
#include <ucontext.h>

#define __device__
#define __global__
#define __constant__
#define __shared__
#define __forceinline__
#define __noinline__
#define __launch_bounds__(...)
#define __CUDA_PREC_DIV 1
#define __CUDA_PREC_SQRT 1
// Without `half` and textures, the only PTX is `rcp` or `rsqrt` of a variable `x`.
#define asm(...) x = 1 / (#__VA_ARGS__[2] == 's' ? sqrt(x) : x)

#define VECTORS(name, T)                                   \
    struct name##1 { T x; };                               \
    struct alignas(2 * sizeof(T)) name##2 { T x, y; };     \
    struct name##3 { T x, y, z; };                         \
    struct alignas(sizeof(T) > 4 ? 16 : 4 * sizeof(T)) name##4 { T x, y, z, w; };
VECTORS(char, signed char) VECTORS(uchar, unsigned char) VECTORS(short, short) VECTORS(ushort, unsigned short)
VECTORS(int, int) VECTORS(uint, unsigned) VECTORS(longlong, long long) VECTORS(ulonglong, unsigned long long)
VECTORS(float, float) VECTORS(double, double)

static uint3 threadIdx, blockIdx, blockDim;

namespace device {

enum State { Ready, AtBarrier, InWave, Done };

struct Thread {
    ucontext_t context;
    State state;
    unsigned mask;
    unsigned long long offered, received[32];
};

static Thread threads[1024];
static ucontext_t scheduler;
static unsigned current, count;
static void (*kernel)();

static void wait(State state) {
    threads[current].state = state;
    swapcontext(&threads[current].context, &scheduler);
}

// What each lane of the mask offers.
static const unsigned long long* exchange(unsigned mask, unsigned long long value) {
    if (!(mask >> current % 32 & 1)) host::fail("a lane is missing from its own mask");
    threads[current].mask = mask;
    threads[current].offered = value;
    wait(InWave);
    return threads[current].received;
}

static bool release_wave(unsigned index) {
    unsigned first = index / 32 * 32, mask = threads[index].mask;
    unsigned long long offers[32] = {};
    for (unsigned lane = 0; lane < 32 && first + lane < count; lane++) {
        Thread& other = threads[first + lane];
        if (!(mask >> lane & 1) || other.state == Done) continue;
        if (other.state != InWave || other.mask != mask) return false;
        offers[lane] = other.offered;
    }
    for (unsigned lane = 0; lane < 32 && first + lane < count; lane++) {
        Thread& other = threads[first + lane];
        if (!(mask >> lane & 1) || other.state == Done) continue;
        __builtin_memcpy(other.received, offers, sizeof offers);
        other.state = Ready;
    }
    return true;
}

static void run_block() {
    const size_t stack = 1 << 20;
    count = blockDim.x * blockDim.y * blockDim.z;
    static char* stacks = (char*)malloc(stack * 1024);
    for (unsigned index = 0; index < count; index++) {
        ucontext_t& context = threads[index].context;
        getcontext(&context);
        context.uc_stack = {stacks + index * stack, 0, stack};
        makecontext(&context, [] { kernel(), wait(Done); }, 0);
        threads[index].state = Ready;
    }
    for (;;) {
        unsigned done = 0, at_barrier = 0, released = 0;
        for (current = 0; current < count; current++) {
            threadIdx = {current % blockDim.x, current / blockDim.x % blockDim.y, current / blockDim.x / blockDim.y};
            if (threads[current].state == Ready) swapcontext(&scheduler, &threads[current].context);
        }
        for (unsigned index = 0; index < count; index++) {
            done += threads[index].state == Done;
            at_barrier += threads[index].state == AtBarrier;
            released += threads[index].state == InWave && release_wave(index);
        }
        if (done == count) return;
        if (released) continue;
        if (done + at_barrier < count) host::fail("lanes wait for one another for ever");
        for (unsigned index = 0; index < count; index++) {
            if (threads[index].state == AtBarrier) threads[index].state = Ready;
        }
    }
}

static void dispatch(void (*body)(), uint3 size, uint3 groups) {
    kernel = body, blockDim = size;
    for (unsigned index = 0; index < groups.x * groups.y * groups.z; index++) {
        blockIdx = {index % groups.x, index / groups.x % groups.y, index / groups.x / groups.y};
        run_block();
    }
}

// Calls a kernel with the arguments that lie at these addresses.
template <typename... T> void call(void (*function)(T...), unsigned char* const* addresses) {
    struct Call {
        Call(void (*function)(T...), T... arguments) { function(arguments...); }
    };
    Call{function, *(T*)*addresses++...};
}

} // namespace device

static void __syncthreads() { device::wait(device::AtBarrier); }
static void __syncwarp(unsigned mask) { device::exchange(mask, 0); }
static void __threadfence() {}
static void __threadfence_block() {}

static unsigned __match_any_sync(unsigned mask, unsigned long long value) {
    const unsigned long long* offers = device::exchange(mask, value);
    unsigned same = 0;
    for (unsigned lane = 0; lane < 32; lane++) same |= unsigned(offers[lane] == value) << lane;
    return same & mask;
}

static unsigned __ballot_sync(unsigned mask, bool vote) {
    const unsigned long long* offers = device::exchange(mask, vote);
    unsigned votes = 0;
    for (unsigned lane = 0; lane < 32; lane++) votes |= offers[lane] << lane;
    return votes;
}

template <typename T> T __shfl_sync(unsigned mask, T value, int lane) {
    unsigned long long bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    __builtin_memcpy(&value, &device::exchange(mask, bits)[lane & 31], sizeof value);
    return value;
}

#define ATOMIC(name, next)                                      \
    template <typename T, typename U> T name(T* place, U with) { \
        T old = *place, value = with;                           \
        *place = next;                                          \
        return old;                                             \
    }
ATOMIC(atomicAdd, old + value) ATOMIC(atomicExch, value) ATOMIC(atomicAnd, old & value) ATOMIC(atomicOr, old | value)
ATOMIC(atomicXor, old ^ value) ATOMIC(atomicMin, value < old ? value : old) ATOMIC(atomicMax, value > old ? value : old)

template <typename T> T atomicCAS(T* place, T expected, T value) {
    return atomicExch(place, *place == expected ? value : *place);
}

template <typename T> T __ldg(const T* place) { return *place; }
template <typename T> T min(T a, T b) { return b < a ? b : a; }
template <typename T> T max(T a, T b) { return b > a ? b : a; }
template <typename T> T rsqrt(T x) { return 1 / sqrt(x); }
static int __popc(unsigned x) { return __builtin_popcount(x); }
static int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
static int __clz(unsigned x) { return x ? __builtin_clz(x) : 32; }
static int __ffs(unsigned x) { return __builtin_ffs(x); }
static int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
static unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
static float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
static float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }

static unsigned __brev(unsigned x) {
    unsigned reversed = 0;
    for (int bit = 0; bit < 32; bit++) reversed |= (x >> bit & 1) << (31 - bit);
    return reversed;
}
