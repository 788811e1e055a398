// Atomic operations, in HLSL's spelling and as `Atomic<T>`.

/// A type that can be loaded, stored and exchanged atomically.
[sealed] interface IAtomicable {}
/// A type that also has atomic addition, minimum and maximum.
[sealed] interface IArithmeticAtomicable : IAtomicable, IArithmetic {}
/// A type that also has the atomic bitwise operations.
[sealed] interface IBitAtomicable : IArithmeticAtomicable, IInteger {}

/// How an atomic operation is ordered with the accesses around it.
enum MemoryOrder { Relaxed, Acquire, Release, AcquireRelease, SeqCst }

/// Which threads an operation is made visible to.
enum MemoryScope { CrossDevice, Device, Workgroup, Subgroup, Invocation, QueueFamily, ShaderCall }

#table atomics OP; ROW; BOUND; DOC
# Add; add; IArithmeticAtomicable; Adds to
# Min; min; IArithmeticAtomicable; Keeps the lesser of the value and
# Max; max; IArithmeticAtomicable; Keeps the greater of the value and
# And; and; IBitAtomicable; Applies `&` to
# Or; or; IBitAtomicable; Applies `|` to
# Xor; xor; IBitAtomicable; Applies `^` to
# Exchange; exchange; IAtomicable; Replaces
#end

// The destination alone fixes `T`: the other operands convert to it or from it.
#each atomics
[__primitive("atomic_$ROW")] T __atomic_$ROW<T>(__ref T destination, T value);

[ForceInline] void __atomic_reduce_$ROW<T>(__ref T destination, T value) { __atomic_$ROW(destination, value); }

/// $DOC the destination, atomically.
[ForceInline] void Interlocked$OP<T : $BOUND, U>(__ref T destination, U value) { __atomic_$ROW(destination, __convert<T>(value)); }

/// $DOC the destination, atomically, and gives what it held before.
[ForceInline] void Interlocked$OP<T : $BOUND, U, V>(__ref T destination, U value, out V original)
{
    original = __convert<V>(__atomic_$ROW(destination, __convert<T>(value)));
}
#end
[ForceInline] void __atomic_reduce_add<T : IArithmeticAtomicable, let N : int>(__ref vector<T, N> destination, vector<T, N> value)
{
    [ForceUnroll] for (int i = 0; i < N; i++) __atomic_add(destination[i], value[i]);
}
[__primitive("atomic_compare_exchange")] T __atomic_compare_exchange<T>(__ref T destination, T expected, T value);

#for SUFFIX in , FloatBitwise
/// Stores the value if the destination holds `expected`, atomically, and gives what it held before.
[ForceInline]
void InterlockedCompareExchange$SUFFIX<T : IAtomicable, E, U, V>(__ref T destination, E expected, U value, out V original)
{
    original = __convert<V>(__atomic_compare_exchange(destination, __convert<T>(expected), __convert<T>(value)));
}

/// Stores the value if the destination holds `expected`, atomically.
[ForceInline] void InterlockedCompareStore$SUFFIX<T : IAtomicable, E, U>(__ref T destination, E expected, U value)
{
    __atomic_compare_exchange(destination, __convert<T>(expected), __convert<T>(value));
}
#end

#template byte_atomic NAME; ROW; TYPE
void $NAME(uint offset, $TYPE value, out $TYPE original) { original = __$ROW(offset, value); }
#end

// The members of a writable byte-address buffer.
#template byte_atomics
#each atomics
[__primitive("byte_atomic_$ROW")] T __$ROW<T>(uint offset, T value);
/// $DOC the word at a byte offset, atomically.
void Interlocked$OP(uint offset, uint value) { __$ROW(offset, value); }
#use byte_atomic Interlocked$OP; $ROW; uint
[__primitive("byte_atomic_$ROW")] uint64_t Interlocked${OP}U64(uint offset, uint64_t value);
void Interlocked${OP}64(uint offset, int64_t value) { __$ROW(offset, value); }
void Interlocked${OP}64(uint offset, uint64_t value) { __$ROW(offset, value); }
#use byte_atomic Interlocked${OP}64; $ROW; int64_t
#use byte_atomic Interlocked${OP}64; $ROW; uint64_t
#end
#for NAME; TYPE
# F32; float
# F64; double
# I64; int64_t
void InterlockedAdd$NAME(uint offset, $TYPE value) { __add(offset, value); }
#use byte_atomic InterlockedAdd$NAME; add; $TYPE
#end
#use byte_atomic InterlockedExchangeFloat; exchange; float
[__primitive("byte_atomic_compare_exchange")] T __compareExchange<T>(uint offset, T expected, T value);
#for SUFFIX; TYPE
# ; uint
# 64; uint64_t
# U64; uint64_t
# FloatBitwise; float
void InterlockedCompareStore$SUFFIX(uint offset, $TYPE expected, $TYPE value) { __compareExchange(offset, expected, value); }
void InterlockedCompareExchange$SUFFIX(uint offset, $TYPE expected, $TYPE value, out $TYPE original)
{
    original = __compareExchange(offset, expected, value);
}
#end
#for SUFFIX in , Emulated
void InterlockedAddF16$SUFFIX(uint offset, half value, out half original) { original = __atomicAddHalf(this, offset, value); }
#end
#end

// No target has an atomic on 16 bits of a byte-address buffer, so this swaps the whole word.
half __atomicAddHalf<B>(B buffer, uint offset, half value)
{
    let shift = (offset & 2) * 8;
    uint expected = 0;
    for (;;)
    {
        let original = f16tof32(expected >> shift);
        let sum = expected & ~(0xFFFFu << shift) | f32tof16(original + value) << shift;
        let found = __compareExchangeWord(buffer, offset & ~3u, expected, sum);
        if (found == expected) return half(original);
        expected = found;
    }
}
[__primitive("byte_atomic_compare_exchange")] uint __compareExchangeWord<B>(B buffer, uint offset, uint expected, uint value);

// The rows are relaxed. A fence before the operation releases, and one after it acquires.
[ForceInline] void __release(MemoryOrder order) { if (order >= MemoryOrder.Release) AllMemoryBarrier(); }
[ForceInline] T __acquire<T>(T value, MemoryOrder order)
{
    if (order != MemoryOrder.Relaxed && order != MemoryOrder.Release) AllMemoryBarrier();
    return value;
}

#template atomic_method NAME; ROW; OPERAND
[__ref] [ForceInline] T $NAME(T value, MemoryOrder order = MemoryOrder.Relaxed)
{
    __release(order);
    return __acquire(__$ROW($OPERAND), order);
}
#end

/// A value in a buffer or in group-shared memory that threads may use at the same time. The operations that change it
/// return what it held before.
[__builtin_type("atomic")] struct Atomic<T : IAtomicable>
{
    #each atomics
    [__ref] [__primitive("atomic_$ROW")] T __$ROW(T value);
    #end
    [__ref] [__primitive("atomic_load")] T __load();
    [__ref] [__primitive("atomic_store")] void __store(T value);
    [__ref] [__primitive("atomic_compare_exchange")] T __compareExchange(T expected, T value);

    [__ref] [ForceInline] T load(MemoryOrder order = MemoryOrder.Relaxed) { return __acquire(__load(), order); }
    [__ref] [ForceInline] void store(T value, MemoryOrder order = MemoryOrder.Relaxed)
    {
        __release(order);
        __store(value);
    }
    #use atomic_method exchange; exchange; value
    /// Stores the value if this holds `expected`.
    [__ref] [ForceInline] T compareExchange(
        T expected, T value, MemoryOrder success = MemoryOrder.Relaxed, MemoryOrder failure = MemoryOrder.Relaxed)
    {
        __release(success);
        return __acquire(__compareExchange(expected, value), success == MemoryOrder.Relaxed ? failure : MemoryOrder.Acquire);
    }
}

#template atomic_update NAME; REDUCE; ROW; OPERAND
#use atomic_method $NAME; $ROW; $OPERAND
[__ref] [ForceInline] void reduce$REDUCE(T value, MemoryOrder order = MemoryOrder.Relaxed) { $NAME(value, order); }
#end

extension<T : IArithmeticAtomicable> Atomic<T>
{
    #use atomic_update add; Add; add; value
    #use atomic_update sub; Sub; add; value.neg()
    #use atomic_update min; Min; min; value
    #use atomic_update max; Max; max; value
}

extension<T : IBitAtomicable> Atomic<T>
{
    #use atomic_update and; And; and; value
    #use atomic_update or; Or; or; value
    #use atomic_update xor; Xor; xor; value
    #for NAME; REDUCE; METHOD
    # increment; Inc; add
    # decrement; Dec; sub
    [__ref] [ForceInline] T $NAME(MemoryOrder order = MemoryOrder.Relaxed) { return $METHOD(T(1), order); }
    [__ref] [ForceInline] void reduce$REDUCE(MemoryOrder order = MemoryOrder.Relaxed) { $METHOD(T(1), order); }
    #end
}

#for OPERATOR; METHOD; BOUND
# +; add; IArithmeticAtomicable
# -; sub; IArithmeticAtomicable
# &; and; IBitAtomicable
# |; or; IBitAtomicable
# ^; xor; IBitAtomicable
[ForceInline] T operator$OPERATOR=<T : $BOUND>(__ref Atomic<T> target, T value) { return target.$METHOD(value) $OPERATOR value; }
#end
#for OPERATOR; METHOD
# +; increment
# -; decrement
[ForceInline] __prefix T operator$OPERATOR$OPERATOR<T : IBitAtomicable>(__ref Atomic<T> target) { return target.$METHOD() $OPERATOR T(1); }
[ForceInline] __postfix T operator$OPERATOR$OPERATOR<T : IBitAtomicable>(__ref Atomic<T> target) { return target.$METHOD(); }
#end
[ForceInline] void operator=<T : IAtomicable>(__ref Atomic<T> target, T value) { target.store(value); }
