// Indirect dispatch
//
// One kernel gathers the primes below 1,000 and decides, on the GPU, how many
// groups the next one needs.

import playground;

[playground::ZEROS(1)]
RWStructuredBuffer<Atomic<uint>> twinPairs;

[playground::ZEROS(1)]
RWStructuredBuffer<Atomic<uint>> found;

[playground::ZEROS(256)]
RWStructuredBuffer<uint> primes;

[playground::ZEROS(3)]
RWStructuredBuffer<uint> groupCounts;

bool isPrime(uint n)
{
    for (uint divisor = 2; divisor * divisor <= n; divisor++)
        if (n % divisor == 0)
            return false;
    return n >= 2;
}

[shader("compute")]
[numthreads(64, 1, 1)]
[playground::CALL(1000, 1, 1)]
[playground::CALL::ONCE]
void gather(uint n: SV_DispatchThreadID)
{
    // Threads arrive in no fixed order, so the list is not sorted.
    if (n < 1000 && isPrime(n))
        primes[found[0].add(1)] = n;
}

[shader("compute")]
[numthreads(1, 1, 1)]
[playground::CALL(1, 1, 1)]
[playground::CALL::ONCE]
void chooseSize()
{
    groupCounts[0] = (found[0].load() + 31) / 32;
    groupCounts[1] = 1;
    groupCounts[2] = 1;
}

[shader("compute")]
[numthreads(32, 1, 1)]
[playground::CALL_INDIRECT("groupCounts", 0)]
[playground::CALL::ONCE]
void countTwins(uint index: SV_DispatchThreadID)
{
    if (index < found[0].load() && isPrime(primes[index] + 2))
        twinPairs[0].add(1);
}
