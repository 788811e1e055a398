// The built-in interfaces, and the operators that they give to generic code.

/// A type that can be made with no arguments.
interface IDefaultInitializable
{
    __init();
}

/// A type with a least and a greatest value.
interface IRangedValue
{
    static const This maxValue;
    static const This minValue;
}

/// A type with `==`, `!=`, `<`, `<=`, `>` and `>=`.
interface IComparable
{
    bool equals(This other);
    bool lessThan(This other);
    bool lessThanOrEquals(This other);
}

/// A type with `+`, `-`, `*`, `/` and `%`.
interface IArithmetic : IComparable
{
    This add(This other);
    This sub(This other);
    This mul(This other);
    This div(This other);
    This mod(This other);
    This neg();
    __init(int value);
    __init(This value);
}

/// A type with the bitwise and logical operators.
interface ILogical : IComparable
{
    This shl(int amount);
    This shr(int amount);
    This bitAnd(This other);
    This bitOr(This other);
    This bitXor(This other);
    This bitNot();
    This and(This other);
    This or(This other);
    This not();
    __init(int value);
}

/// An integer, or a vector of integers.
interface IInteger : IArithmetic, ILogical
{
    int toInt();
    int64_t toInt64();
    uint toUInt();
    uint64_t toUInt64();
    __init(int64_t value);
}

/// A floating-point number, or a vector or matrix of them.
interface IFloat : IArithmetic, IDifferentiable
{
    __init(float value);
    float toFloat();
    This scale<T : __BuiltinFloatingPointType>(T factor);
}

/// Something that can be indexed and knows its length.
interface IArray<T>
{
    int getCount();
    __subscript(int index) -> T { get; }
}

/// An `IArray` whose elements can be assigned.
interface IRWArray<T> : IArray<T>
{
    __subscript(int index) -> T { get; set; }
}

/// Something that can be called, and may change as a result.
interface IMutatingFunc<TR, each TP>
{
    [mutating] TR operator()(expand each TP arguments);
}

/// Something that can be called: a lambda, or a struct with `operator()`.
interface IFunc<TR, each TP> : IMutatingFunc<TR, expand each TP>
{
    TR operator()(expand each TP arguments);
}

/// An `IMutatingFunc` that can be differentiated.
interface IDifferentiableMutatingFunc<TR : IDifferentiable, each TP : IDifferentiable> : IMutatingFunc<TR, expand each TP>
{
    [Differentiable] [mutating] TR operator()(expand each TP arguments);
}

/// An `IFunc` that can be differentiated.
interface IDifferentiableFunc<TR : IDifferentiable, each TP : IDifferentiable>
    : IFunc<TR, expand each TP>, IDifferentiableMutatingFunc<TR, expand each TP>
{
    [Differentiable] TR operator()(expand each TP arguments);
}

/// What every enum conforms to.
interface __EnumType
{
    associatedtype __Tag;
}

/// A built-in scalar type.
[sealed] interface __BuiltinType {}
/// A built-in integer or floating-point type.
[sealed] interface __BuiltinArithmeticType : __BuiltinType, IArithmetic, IRangedValue {}
/// A built-in signed integer or floating-point type.
[sealed] interface __BuiltinSignedArithmeticType : __BuiltinArithmeticType {}
/// A built-in integer type, or `bool`.
[sealed] interface __BuiltinLogicalType : __BuiltinType, ILogical {}
/// A built-in integer type.
[sealed] interface __BuiltinIntegerType : __BuiltinArithmeticType, __BuiltinLogicalType, IInteger {}
/// A built-in type that stands for real numbers.
[sealed] interface __BuiltinRealType : __BuiltinSignedArithmeticType {}
/// `half`, `float` or `double`.
[sealed] interface __BuiltinFloatingPointType : __BuiltinRealType, IFloat {}

#for OPERATOR; METHOD
# +; add
# -; sub
# *; mul
# /; div
# %; mod
[Differentiable] [OverloadRank(-10)] T operator$OPERATOR<T : IArithmetic>(T left, T right) { return left.$METHOD(right); }
#end
[Differentiable] [OverloadRank(-10)] __prefix T operator-<T : IArithmetic>(T value) { return value.neg(); }
[Differentiable] [OverloadRank(-10)] __prefix T operator+<T : IArithmetic>(T value) { return value; }

#for OPERATOR; VALUE
# ==; left.equals(right)
# !=; !left.equals(right)
# <; left.lessThan(right)
# <=; left.lessThanOrEquals(right)
# >; right.lessThan(left)
# >=; right.lessThanOrEquals(left)
[OverloadRank(-10)] bool operator$OPERATOR <T : IComparable>(T left, T right) { return $VALUE; }
#end

#for OPERATOR; METHOD; RIGHT
# &; bitAnd; T
# |; bitOr; T
# ^; bitXor; T
# &&; and; T
# ||; or; T
# <<; shl; int
# >>; shr; int
[OverloadRank(-10)] T operator$OPERATOR <T : ILogical>(T left, $RIGHT right) { return left.$METHOD(right); }
#end
[OverloadRank(-10)] __prefix T operator~<T : ILogical>(T value) { return value.bitNot(); }
[OverloadRank(-10)] __prefix T operator!<T : ILogical>(T value) { return value.not(); }

// What `where To(From)` asks of `To`.
interface __IConvertibleFrom<T>
{
    __init(T value);
}
