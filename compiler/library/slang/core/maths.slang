// Element-wise arithmetic and elementary functions. A body serves the targets that have no spelling for its row.

#template real DOC; NAME; PARAMETERS; VALUE
#use formula $DOC; [Differentiable] [__primitive("$NAME")]; T; $NAME; __BuiltinFloatingPointType; $PARAMETERS; $VALUE
#end

#template derived DOC; NAME; PARAMETERS; VALUE
#use formula $DOC; [Differentiable]; T; $NAME; __BuiltinFloatingPointType; $PARAMETERS; $VALUE
#end

// Every target has these for `float`. Shading languages have no `double` form, and compute in `float`.
#for NAME; DOC
# sin; The sine of an angle in radians.
# cos; The cosine of an angle in radians.
# tan; The tangent of an angle in radians.
# asin; The angle in radians whose sine is `x`.
# acos; The angle in radians whose cosine is `x`.
# atan; The angle in radians whose tangent is `x`.
# sinh; The hyperbolic sine.
# cosh; The hyperbolic cosine.
# tanh; The hyperbolic tangent.
# exp; e to the power `x`.
# exp2; 2 to the power `x`.
# log; The natural logarithm.
# log2; The logarithm to base 2.
#use real $DOC; $NAME; $X x; __convert<$X>($NAME(__convert<${OPEN}float$CLOSE>(x)))
#end
#for NAME; FIRST; SECOND; DOC
# pow; x; y; `x` to the power `y`.
# atan2; y; x; The angle in radians of the point (x, y), from -pi to pi.
#use real $DOC; $NAME; $X $FIRST, $X $SECOND; __convert<$X>($NAME(__convert<${OPEN}float$CLOSE>($FIRST), __convert<${OPEN}float$CLOSE>($SECOND)))
#end

// Every target has these for every floating-point type.
#for NAME; DOC
# sqrt; The square root.
# floor; The greatest whole number that is not above `x`.
# ceil; The least whole number that is not below `x`.
# trunc; `x` without its fraction.
# round; The nearest whole number. Targets differ on a tie.
# rint; The nearest whole number, and the even one on a tie.
# frac; `x - floor(x)`.
#each shapes
/// $DOC
[Differentiable] [__primitive("$NAME")] $X $NAME<T : __BuiltinFloatingPointType$G>($X x);
#end
#end

#use real The inverse hyperbolic sine.; asinh; $X x; copysign(log(abs(x) + sqrt(x * x + T(1))), x)
#use real The inverse hyperbolic cosine.; acosh; $X x; log(x + sqrt(x * x - T(1)))
#use real The inverse hyperbolic tangent.; atanh; $X x; log((T(1) + x) / (T(1) - x)) / T(2)
#use real The logarithm to base 10.; log10; $X x; log2(x) * T(0.30102999566398120l)
#use real `1 / sqrt(x)`.; rsqrt; $X x; T(1) / sqrt(x)
#use real `1 / x`.; rcp; $X x; T(1) / x
#use real The remainder of `x / y`, with the sign of `x`.; fmod; $X x, $X y; x % y
#use real `x` limited to the range from 0 to 1.; saturate; $X x; clamp(x, $X(T(0)), $X(T(1)))
#use real `a * b + c`, rounded once where the target can.; fma; $X a, $X b, $X c; mad(a, b, c)
#use real 1 where `x >= edge`, and 0 elsewhere.; step; $X edge, $X x; __convert<$X>(x >= edge)
#use real The point a fraction `s` of the way from `x` to `y`.; lerp; $X x, $X y, $X s; x + (y - x) * s
#use real Radians to degrees.; degrees; $X x; x * T(57.295779513082321l)
#use real Degrees to radians.; radians; $X x; x * T(0.017453292519943295l)
#use real The magnitude of `x` with the sign of `y`.; copysign; $X x, $X y; select(__isNegative(y), -abs(x), abs(x))

#use derived `x - floor(x)`.; fract; $X x; frac(x)
#use derived The absolute value.; fabs; $X x; abs(x)
#use derived 10 to the power `x`.; exp10; $X x; pow($X(T(10)), x)
#use derived `sin(pi * x)`.; sinpi; $X x; sin(T.getPi() * x)
#use derived `cos(pi * x)`.; cospi; $X x; cos(T.getPi() * x)
#use derived `tan(pi * x)`.; tanpi; $X x; tan(T.getPi() * x)
#use derived `x` to the power `y`, for `x >= 0`.; powr; $X x, $X y; pow(abs(x), y)
#use derived `x / y`.; divide; $X x, $X y; x / y
#use derived `x - y` where that is positive, and 0 elsewhere.; fdim; $X x, $X y; max(x - y, $X(T(0)))
#use derived The lesser value.; fmin; $X x, $X y; min(x, y)
#use derived The greater value.; fmax; $X x, $X y; max(x, y)
#use derived The least of three values.; fmin3; $X x, $X y, $X z; min3(x, y, z)
#use derived The greatest of three values.; fmax3; $X x, $X y, $X z; max3(x, y, z)
#use derived The middle one of three values.; fmedian3; $X x, $X y, $X z; median3(x, y, z)
#use derived `x` times 2 to the power `exponent`.; ldexp; $X x, $X exponent; x * exp2(exponent)

#for ROW; RESULT; NAME; PARAMETERS; VALUE; DOC
# [__primitive("abs")]; T; abs; $X x; __isUnsignedInt<T>() ? x : select(x < T(0), -x, x); The absolute value.
# [__primitive("sign")]; int; sign; $X x; __convert<${OPEN}int$CLOSE>(x > T(0)) - __convert<${OPEN}int$CLOSE>(x < T(0)); -1, 0 or 1.
# [__primitive("min")]; T; min; $X x, $X y; select(x < y, x, y); The lesser value.
# [__primitive("max")]; T; max; $X x, $X y; select(x > y, x, y); The greater value.
# [__primitive("clamp")]; T; clamp; $X x, $X low, $X high; min(max(x, low), high); `x` limited to the range from `low` to `high`.
# [__primitive("mad")]; T; mad; $X a, $X b, $X c; a * b + c; `a * b + c`.
# ; T; min3; $X x, $X y, $X z; min(x, min(y, z)); The least of three values.
# ; T; max3; $X x, $X y, $X z; max(x, max(y, z)); The greatest of three values.
# ; T; median3; $X x, $X y, $X z; max(min(x, y), min(max(x, y), z)); The middle one of three values.
#use formula $DOC; [Differentiable] $ROW; $RESULT; $NAME; __BuiltinArithmeticType; $PARAMETERS; $VALUE
#end

// The rows take over when `T` turns out to be made of numbers, so that vectors are compared by component.
/// The lesser value.
[Differentiable] [OverloadRank(-10)] [__primitive("min")] T min<T : IComparable>(T x, T y) { return x.lessThan(y) ? x : y; }
/// The greater value.
[Differentiable] [OverloadRank(-10)] [__primitive("max")] T max<T : IComparable>(T x, T y) { return y.lessThan(x) ? x : y; }

#each shapes
/// 0 below `low`, 1 above `high`, and a smooth curve between them.
[Differentiable] [__primitive("smoothstep")] $X smoothstep<T : __BuiltinFloatingPointType$G>($X low, $X high, $X x)
{
    let t = saturate((x - low) / (high - low));
    return t * t * (T(3) - T(2) * t);
}

/// The sine and the cosine of an angle in radians.
[Differentiable] void sincos<T : __BuiltinFloatingPointType$G>($X x, out $X sine, out $X cosine)
{
    sine = sin(x);
    cosine = cos(x);
}

/// Splits `x` into a whole number and the fraction that it returns. Both have the sign of `x`.
[Differentiable] $X modf<T : __BuiltinFloatingPointType$G>($X x, out $X whole)
{
    whole = trunc(x);
    return x - whole;
}
#end

#each vectors
/// `x` times 2 to the power `exponent`.
[Differentiable] $X ldexp<T : __BuiltinFloatingPointType, E : __BuiltinIntegerType$G>($X x, ${OPEN}E$CLOSE exponent)
{
    // Two steps, because the power alone can overflow where the product does not.
    let first = exponent / E(2);
    return x * exp2(__convert<$X>(first)) * exp2(__convert<$X>(exponent - first));
}
#end
