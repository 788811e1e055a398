// How scalars, vectors, matrices, arrays and tuples meet the built-in interfaces. Their constructors and operators are
// the checker's own.

#template arithmetic_methods
[Differentiable] This add(This other) { return this + other; }
[Differentiable] This sub(This other) { return this - other; }
[Differentiable] This mul(This other) { return this * other; }
[Differentiable] This div(This other) { return this / other; }
[Differentiable] This mod(This other) { return this % other; }
[Differentiable] This neg() { return -this; }
#end

// TRUTH is the type of the same shape with `bool` components.
#template logical_methods TRUTH
This shl(int amount) { return this << amount; }
This shr(int amount) { return this >> amount; }
This bitAnd(This other) { return this & other; }
This bitOr(This other) { return this | other; }
This bitXor(This other) { return this ^ other; }
This bitNot() { return ~this; }
This and(This other) { return __convert<This>(__convert<$TRUTH>(this) & __convert<$TRUTH>(other)); }
This or(This other) { return __convert<This>(__convert<$TRUTH>(this) | __convert<$TRUTH>(other)); }
This not() { return __convert<This>(!__convert<$TRUTH>(this)); }
#end

// FIRST is the component that stands for the whole.
#template integer_methods FIRST
int toInt() { return __convert<int>($FIRST); }
int64_t toInt64() { return __convert<int64_t>($FIRST); }
uint toUInt() { return __convert<uint>($FIRST); }
uint64_t toUInt64() { return __convert<uint64_t>($FIRST); }
#end

#template float_methods FIRST; SCALAR
typealias Differential = This;
[Differentiable] static This dzero() { return __zero<This>(); }
[Differentiable] static This dadd(This left, This right) { return left + right; }
[Differentiable] static This dmul<U : __BuiltinRealType>(U factor, This value) { return __convert<$SCALAR>(factor) * value; }
[Differentiable] This scale<U : __BuiltinFloatingPointType>(U factor) { return this * __convert<$SCALAR>(factor); }
[Differentiable] float toFloat() { return __convert<float>($FIRST); }
#end

extension __BuiltinArithmeticType
{
    bool equals(This other) { return this == other; }
    bool lessThan(This other) { return this < other; }
    bool lessThanOrEquals(This other) { return this <= other; }
    #use arithmetic_methods
}

extension __BuiltinIntegerType
{
    #use logical_methods bool
    #use integer_methods this
}

extension __BuiltinFloatingPointType
{
    static This getPi() { return __convert<This>(3.14159265358979323846l); }
}

extension bool : __BuiltinLogicalType, IRangedValue, IDefaultInitializable
{
    static const bool maxValue = true;
    static const bool minValue = false;
    bool equals(bool other) { return this == other; }
    bool lessThan(bool other) { return !this && other; }
    bool lessThanOrEquals(bool other) { return !this || other; }
    bool shl(int amount) { return (int(this) << amount) != 0; }
    bool shr(int amount) { return (int(this) >> amount) != 0; }
    bool bitAnd(bool other) { return this & other; }
    bool bitOr(bool other) { return this | other; }
    bool bitXor(bool other) { return this != other; }
    bool bitNot() { return !this; }
    bool and(bool other) { return this && other; }
    bool or(bool other) { return this || other; }
    bool not() { return !this; }
}

#for TYPE; MORE; LEAST; GREATEST
# int8_t; , __BuiltinSignedArithmeticType; -128; 127
# int16_t; , __BuiltinSignedArithmeticType; -32768; 32767
# int; , __BuiltinSignedArithmeticType, IBitAtomicable; -2147483647 - 1; 2147483647
# int64_t; , __BuiltinSignedArithmeticType, IBitAtomicable; -9223372036854775807ll - 1; 9223372036854775807ll
# intptr_t; , __BuiltinSignedArithmeticType; -9223372036854775807ll - 1; 9223372036854775807ll
# uint8_t; ; 0; 255
# uint16_t; ; 0; 65535
# uint; , IBitAtomicable; 0; 4294967295u
# uint64_t; , IBitAtomicable; 0; 18446744073709551615ull
# uintptr_t; ; 0; 18446744073709551615ull
extension $TYPE : __BuiltinIntegerType, IDefaultInitializable, ITexelElement, ICoopElement$MORE
{
    static const $TYPE maxValue = $TYPE($GREATEST);
    static const $TYPE minValue = $TYPE($LEAST);
    typealias Element = $TYPE;
    static const int elementCount = 1;
}
#end

#for TYPE; GREATEST
# half; 65504.0h
# float; 3.402823466e38f
# double; 1.7976931348623157e308l
extension $TYPE : __BuiltinFloatingPointType, IDefaultInitializable, ITexelElement, ICoopElement, IArithmeticAtomicable
{
    static const $TYPE maxValue = $GREATEST;
    static const $TYPE minValue = -$GREATEST;
    typealias Element = $TYPE;
    static const int elementCount = 1;
    #use float_methods this; $TYPE
}
#end

// Vectors and matrices are equal if all their components are, and are ordered by their first.
#for G; SELF; TRUTH; FIRST; PART; COUNT
# let N : int; vector<T, N>; vector<bool, N>; [0]; T; N
# let R : int, let C : int, let L : int; matrix<T, R, C, L>; matrix<bool, R, C, L>; [0][0]; vector<T, C>; R
extension<T, $G> $SELF : IRWArray<$PART>, IDefaultInitializable
{
    int getCount() { return $COUNT; }
}

extension<T : __BuiltinType, $G> $SELF : IComparable
{
    bool equals(This other) { return all(this == other); }
    bool lessThan(This other) { return this$FIRST < other$FIRST; }
    bool lessThanOrEquals(This other) { return this$FIRST <= other$FIRST; }
}

extension<T : __BuiltinArithmeticType, $G> $SELF : IArithmetic
{
    #use arithmetic_methods
}

extension<T : __BuiltinLogicalType, $G> $SELF : ILogical
{
    #use logical_methods $TRUTH
}

extension<T : __BuiltinIntegerType, $G> $SELF : IInteger
{
    #use integer_methods this$FIRST
}

extension<T : __BuiltinFloatingPointType, $G> $SELF : IFloat
{
    #use float_methods this$FIRST; T
}
#end

extension<T : __BuiltinArithmeticType, let N : int> vector<T, N> : ITexelElement
{
    typealias Element = T;
    static const int elementCount = N;
}

extension<T, let N : int> Array<T, N> : IRWArray<T>
{
    /// The number of elements.
    [__primitive("array_length")] int getCount();
}

extension<T> T[]
{
    /// The number of elements.
    [__primitive("array_length")] int getCount();
}

extension<each T : IComparable> Tuple<expand each T> : IComparable
{
    bool equals(This other)
    {
        bool same = true;
        expand same = same && (each this).equals(each other);
        return same;
    }
    bool lessThan(This other) { return __order(other) < 0; }
    bool lessThanOrEquals(This other) { return __order(other) <= 0; }

    // The first pair of elements that differ decides.
    int __order(This other)
    {
        int order = 0;
        expand order = order != 0 ? order : (each this).lessThan(each other) ? -1 : (each this).equals(each other) ? 0 : 1;
        return order;
    }
}

extension String
{
    /// The number of bytes.
    [__primitive("string_length")] int getLength();
    property int length { get { return getLength(); } }
}
