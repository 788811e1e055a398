// What the compiler's guard pass calls. A thread whose check fails ends, and the first failure is recorded.

// The line, the index, the count, the bytes accessed (0 for an index), the group, and the thread in it.
__device__ long long __slangpad_out_of_bounds[10];

static __device__ __forceinline__ void __slangpad_check(int line, long long at, long long count, int bytes)
{
    bool inside = (unsigned long long)at < (unsigned long long)count && (bytes == 0 || count - at >= bytes);
    if (__builtin_expect(inside, true)) return;
    long long* record = __slangpad_out_of_bounds;
    unsigned long long earlier;
    asm volatile("atom.cas.b64 %0, [%1], 0, %2;" : "=l"(earlier) : "l"(record), "l"((long long)line));
    if (earlier == 0)
    {
        record[1] = at, record[2] = count, record[3] = bytes;
        record[4] = blockIdx.x, record[5] = blockIdx.y, record[6] = blockIdx.z;
        record[7] = threadIdx.x, record[8] = threadIdx.y, record[9] = threadIdx.z;
    }
    asm volatile("exit;" ::: "memory");
}

#define SLANGPAD_CHECK_INDEX(index, count) __slangpad_check(__LINE__, (index), (count), 0)
#define SLANGPAD_CHECK_BYTES(offset, count, bytes) __slangpad_check(__LINE__, (offset), (count), (bytes))

// Shared memory starts as whatever the last kernel on that multiprocessor left.
static __device__ __forceinline__ void __slangpad_clear(void* start, unsigned size)
{
    unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
#pragma unroll 1
    for (unsigned at = thread; at < size; at += blockDim.x * blockDim.y * blockDim.z) ((char*)start)[at] = 0;
    __syncthreads();
}

#define SLANGPAD_CLEAR_SHARED(variable) __slangpad_clear(&(variable), sizeof(variable))
