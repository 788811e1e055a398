// Parts of the language that are written as functions: casts, choices, tuples, and questions about types.

/// The same bits as a `T`, which must have the same size.
[__primitive("bit_cast")] T bit_cast<T, U>(U value);
/// The bytes of a value as a `T`, cut short or padded with zeros.
[__primitive("reinterpret")] T reinterpret<T, U>(U value);

// A numeric conversion that is checked only once the types are known.
[Differentiable] [__primitive("convert")] T __convert<T, U>(U value);
[Differentiable] [__primitive("convert")] T __slang_noop_cast<T, U>(U value);
[Differentiable] [__primitive("zero")] T __zero<T>();
[Differentiable] [__primitive("zero")] T __default<T>();
// The first M components.
[Differentiable] [__primitive("truncate")] vector<T, M> __truncate<let M : int, T, let N : int>(vector<T, N> value);

#for NAME; BOUND
# __realCast; __BuiltinRealType
# __intCast; __BuiltinIntegerType
# __int_cast; __BuiltinIntegerType
# __arithmetic_cast; __BuiltinArithmeticType
[Differentiable] [__primitive("convert")] T $NAME<T : $BOUND, U : __BuiltinType>(U value);
[Differentiable] [__primitive("convert")] vector<T, N> $NAME<T : $BOUND, U : __BuiltinType, let N : int>(vector<U, N> value);
#end

#for NAME; ROW
# __isFloat; is_float
# __isSignedInt; is_signed
# __isUnsignedInt; is_unsigned
# __isBool; is_bool
# __isVector; is_vector
[__primitive("$ROW")] bool $NAME<T>();
#end
bool __isInt<T>() { return __isSignedInt<T>() || __isUnsignedInt<T>(); }
[__primitive("same_type")] bool __type_equals<T, U>();
[__primitive("size_of")] int __sizeOf<T>();
[__primitive("align_of")] int __alignOf<T>();
[__primitive("offset_of")] int __offsetOf<T, F>(T whole, F field);
int __sizeOf<T>(T value) { return __sizeOf<T>(); }
int __alignOf<T>(T value) { return __alignOf<T>(); }

/// Chooses between two values, both of which are evaluated.
[Differentiable] [__primitive("select")] T select<T>(bool condition, T ifTrue, T ifFalse);
#for G; OPEN; CLOSE
# let N : int; vector<; , N>
# let R : int, let C : int; matrix<; , R, C>
/// Chooses each component from one of two values.
[Differentiable] [__primitive("select")]
${OPEN}T$CLOSE select<T, $G>(${OPEN}bool$CLOSE condition, ${OPEN}T$CLOSE ifTrue, ${OPEN}T$CLOSE ifFalse);
#end

#for NAME in and, or
/// Logical `$NAME` that evaluates both sides.
[__primitive("$NAME")] bool $NAME(bool left, bool right);
/// Logical `$NAME` of each component.
[__primitive("$NAME")] vector<bool, N> $NAME<let N : int>(vector<bool, N> left, vector<bool, N> right);
/// Logical `$NAME` of each component.
[__primitive("$NAME")] matrix<bool, R, C> $NAME<let R : int, let C : int>(matrix<bool, R, C> left, matrix<bool, R, C> right);
#end

/// A tuple of the arguments.
[Differentiable] [__primitive("aggregate")] Tuple<expand each T> makeTuple<each T>(expand each T values);

/// The elements of one tuple followed by those of another.
[Differentiable]
Tuple<expand each T, expand each U> concat<each T, each U>(Tuple<expand each T> first, Tuple<expand each U> second)
{
    return makeTuple(expand each first, expand each second);
}

/// An array with the same value in every element.
[Differentiable] Array<T, N> makeArrayFromElement<T, let N : int>(T element)
{
    Array<T, N> array;
    [MaxIters(N)] for (int i = 0; i < N; i++) array[i] = element;
    return array;
}

/// A `T` that exists only where `hasValue` is true, and takes no space otherwise.
struct Conditional<T, let hasValue : bool>
{
    T storage[int(hasValue)];

    __implicit_conversion(10) __init(T value) { if (hasValue) storage[0] = value; }
    __implicit_conversion(20) __init(Optional<T> value) { if (hasValue && value.hasValue) storage[0] = value.value; }

    /// The value, or `none` if there is no room for one.
    Optional<T> get()
    {
        if (hasValue) return storage[0];
        else return none;
    }
    /// Stores the value if there is room for one.
    [mutating] void set(T value) { if (hasValue) storage[0] = value; }
}

extension<T> Optional<T>
{
    __implicit_conversion(20) __init<let isPresent : bool>(Conditional<T, isPresent> conditional) { return conditional.get(); }
}

/// The value of interface `T` whose concrete type has this id and no fields.
[Differentiable] T createDynamicObject<T>(uint typeId) { return createDynamicObject<T, uint>(typeId, 0); }

/// The value of interface `T` whose concrete type has this id, and whose bytes are those of `value`.
[Differentiable] [__primitive("create_dynamic_object")] T createDynamicObject<T, U>(uint typeId, U value);

/// The hash by which reflection lists a string literal.
[__primitive("string_hash")] int getStringHash(String text);
[__primitive("require_prelude")] void __requirePrelude(String text);
[__primitive("require_extension")] void __requireGLSLExtension(String name);
[__primitive("require_extension")] void __requireTargetExtension(String name);

/// Tells the checker of initialised variables that these are left alone on purpose.
void unused<each T>(expand each T values) {}
/// Tells the checker of `out` parameters that this one is left alone on purpose.
[ForceInline] void unmodified<T>(__ref T value) {}

/// The value, marked as the same for all threads.
T asDynamicUniform<T>(T value) { return value; }

/// The entry point's `[numthreads]`.
[__primitive("workgroup_size")] int3 WorkgroupSize();
/// How many thread groups the dispatch has along each axis.
[__primitive("group_count")] uint3 WorkgroupCount();

/// Writes formatted text, as C's `printf` does.
[__primitive("printf")] void printf<each T>(NativeString format, expand each T values);

/// Stops the device with a message.
[require(abort)] [__primitive("abort")] void abort<each T>(NativeString format, expand each T values);

/// Stops in the debugger, if there is one.
[require(breakpoint)] [__primitive("debug_break")] void debugBreak() {}

/// The low and the high half of the device's clock.
uint2 getRealtimeClock() { return reinterpret<uint2>(__clock()); }
/// The low half of the device's clock.
uint getRealtimeClockLow() { return uint(__clock()); }
[__primitive("clock")] uint64_t __clock();

/// How a matrix is laid out in memory.
enum MatrixLayoutMode { Unknown, RowMajor, ColumnMajor }

typealias size_t = uintptr_t;
typealias usize_t = uintptr_t;
typealias ssize_t = intptr_t;
typealias string = String;
