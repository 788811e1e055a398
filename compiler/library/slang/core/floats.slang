// Functions that look at how a floating-point number is encoded, and casts that keep the bits.

// `half` widens to `float` exactly, so only two encodings need reading.
#for NAME; DOC; NARROW; WIDE
# isnan; Whether `x` is not a number.; (asuint(float(x)) & 0x7FFFFFFF) > 0x7F800000; (bit_cast<uint64_t>(double(x)) << 1) > 0xFFE0000000000000ull
# isinf; Whether `x` is infinite.; (asuint(float(x)) & 0x7FFFFFFF) == 0x7F800000; abs(x) > T.maxValue
# isfinite; Whether `x` is a number and not infinite.; (asuint(float(x)) & 0x7FFFFFFF) < 0x7F800000; abs(x) <= T.maxValue
/// $DOC
[__primitive("$NAME")] bool $NAME<T : __BuiltinFloatingPointType>(T x)
{
    if (sizeof(T) == 8) return $WIDE;
    else return $NARROW;
}
#use lift [__primitive("$NAME")]; bool; $NAME; __BuiltinFloatingPointType; $X x; x[i]
#end

// Unlike `x < 0`, this is true of negative zero.
bool __isNegative<T : __BuiltinFloatingPointType>(T x) { return asint(float(x)) < 0; }
#use lift ; bool; __isNegative; __BuiltinFloatingPointType; $X x; x[i]

// The ends of a type's range, infinities included.
T __highest<T : __BuiltinArithmeticType>() { return __isFloat<T>() ? T(asfloat(0x7F800000)) : T.maxValue; }
T __lowest<T : __BuiltinArithmeticType>() { return __isFloat<T>() ? T(asfloat(0xFF800000)) : T.minValue; }

/// Splits `x` into a power of two and the fraction that it returns, whose magnitude is at least 0.5 and below 1.
T frexp<T : __BuiltinFloatingPointType>(T x, out int exponent)
{
    exponent = 0;
    if (x == T(0) || !isfinite(x)) return x;
    // A subnormal number is scaled up first, so that its exponent field means what it says.
    if (sizeof(T) == 8)
    {
        let isTiny = abs(double(x)) < 1e-300l;
        let words = reinterpret<uint2>(isTiny ? double(x) * 18446744073709551616.0l : double(x));
        exponent = int(words.y >> 20 & 0x7FF) - (isTiny ? 1086 : 1022);
        return T(asdouble(words.x, words.y & 0x800FFFFF | 0x3FE00000));
    }
    else
    {
        let isTiny = abs(float(x)) < 1e-30;
        let bits = asuint(isTiny ? float(x) * 4294967296.0 : float(x));
        exponent = int(bits >> 23 & 0xFF) - (isTiny ? 158 : 126);
        return T(asfloat(bits & 0x807FFFFF | 0x3F000000));
    }
}
#use lift ; T; frexp; __BuiltinFloatingPointType; $X x, out ${OPEN}int$CLOSE exponent; x[i], exponent[i]

/// The number next to `x` in the direction of `y`.
T nextafter<T : __BuiltinFloatingPointType>(T x, T y)
{
    if (isnan(x) || isnan(y)) return x + y;
    if (x == y) return y;
    if (sizeof(T) == 2) return __nextEncoding<int16_t>(x, y);
    else if (sizeof(T) == 4) return __nextEncoding<int>(x, y);
    else return __nextEncoding<int64_t>(x, y);
}

// A driver need not keep the sign of a zero, so the step away from zero takes its sign from the bits of `y`.
T __nextEncoding<I : __BuiltinIntegerType, T : __BuiltinFloatingPointType>(T x, T y)
{
    if (x == T(0)) return reinterpret<T>(reinterpret<I>(y) & I.minValue | I(1));
    return reinterpret<T>(reinterpret<I>(x) + I((x < y) == (x > T(0)) ? 1 : -1));
}
#use lift ; T; nextafter; __BuiltinFloatingPointType; $X x, $X y; x[i], y[i]

#template casts NAME; TO; SOURCES
#for FROM in $SOURCES
/// The same bits as `$TO`.
[__primitive("bit_cast")] $TO $NAME($FROM x);
[__primitive("bit_cast")] vector<$TO, N> $NAME<let N : int>(vector<$FROM, N> x);
[__primitive("bit_cast")] matrix<$TO, R, C> $NAME<let R : int, let C : int>(matrix<$FROM, R, C> x);
#end
#end
#use casts asfloat; float; int, uint, float
#use casts asint; int; int, uint, float
#use casts asuint; uint; int, uint, float
#use casts asfloat16; half; int16_t, uint16_t, half
#use casts asint16; int16_t; int16_t, uint16_t, half
#use casts asuint16; uint16_t; int16_t, uint16_t, half

/// The `double` with these low and high words.
[__primitive("asdouble")] double asdouble(uint low, uint high) { return bit_cast<double>(uint2(low, high)); }
vector<double, N> asdouble<let N : int>(vector<uint, N> low, vector<uint, N> high)
{
    vector<double, N> result;
    [ForceUnroll] for (int i = 0; i < N; i++) result[i] = asdouble(low[i], high[i]);
    return result;
}

/// The low and high words of a `double`.
void asuint(double value, out uint low, out uint high)
{
    let words = bit_cast<uint2>(value);
    low = words.x;
    high = words.y;
}
