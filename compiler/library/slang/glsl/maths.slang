// GLSL's names for the core module's functions, and its rules for matrices.

#template real_alias NAME; PARAMETERS; VALUE
#each vectors
[Differentiable] $X $NAME<T : __BuiltinFloatingPointType$G>($PARAMETERS) { return $VALUE; }
#end
#end

#use real_alias atan; $X y, $X x; atan2(y, x)
#use real_alias inversesqrt; $X x; rsqrt(x)
#use real_alias roundEven; $X x; rint(x)
#use real_alias mod; $X x, $X y; x - y * floor(x / y)
#use real_alias mix; $X x, $X y, $X a; lerp(x, y, a)

#for AXIS in x, y
#for GLSL; SLANG
# ;
# Coarse; _coarse
# Fine; _fine
#each vectors
$X dFd$AXIS$GLSL<T : __BuiltinFloatingPointType$G>($X x) { return dd$AXIS$SLANG(x); }
#end
#end
#end

#each vectors
$X fwidthCoarse<T : __BuiltinFloatingPointType$G>($X x) { return fwidth_coarse(x); }
$X fwidthFine<T : __BuiltinFloatingPointType$G>($X x) { return fwidth_fine(x); }
[Differentiable] $X mix<T : __BuiltinType$G>($X x, $X y, ${OPEN}bool$CLOSE a) { return select(a, y, x); }

${OPEN}int$CLOSE bitCount<T : __BuiltinIntegerType$G>($X x) { return ${OPEN}int$CLOSE(countbits(x)); }
${OPEN}int$CLOSE findLSB<T : __BuiltinIntegerType$G>($X x) { return ${OPEN}int$CLOSE(firstbitlow(x)); }
${OPEN}int$CLOSE findMSB<T : __BuiltinIntegerType$G>($X x) { return ${OPEN}int$CLOSE(firstbithigh(x)); }
$X bitfieldReverse<T : __BuiltinIntegerType$G>($X x) { return reversebits(x); }

$X uaddCarry<T : __BuiltinIntegerType$G>($X x, $X y, out $X carry)
{
    carry = __convert<$X>(x + y < x);
    return x + y;
}
$X usubBorrow<T : __BuiltinIntegerType$G>($X x, $X y, out $X borrow)
{
    borrow = __convert<$X>(x < y);
    return x - y;
}
#for SIGN; WIDE
# u; uint64_t
# i; int64_t
void ${SIGN}mulExtended<T : __BuiltinIntegerType$G>($X x, $X y, out $X high, out $X low)
{
    let product = __convert<$OPEN$WIDE$CLOSE>(x) * __convert<$OPEN$WIDE$CLOSE>(y);
    high = __convert<$X>(product >> 32);
    low = __convert<$X>(product);
}
#end
#end

#for NAME; TO; FROM
# floatBitsToInt; int; float
# floatBitsToUint; uint; float
# intBitsToFloat; float; int
# uintBitsToFloat; float; uint
# doubleBitsToInt64; int64_t; double
# doubleBitsToUint64; uint64_t; double
# int64BitsToDouble; double; int64_t
# uint64BitsToDouble; double; uint64_t
# float16BitsToInt16; int16_t; half
# float16BitsToUint16; uint16_t; half
# int16BitsToFloat16; half; int16_t
# uint16BitsToFloat16; half; uint16_t
[__primitive("bit_cast")] $TO $NAME($FROM x);
[__primitive("bit_cast")] vector<$TO, N> $NAME<let N : int>(vector<$FROM, N> x);
#end

#for PACK; UNPACK; WHOLE; PARTS
# packDouble2x32; unpackDouble2x32; double; uint2
# packUint2x32; unpackUint2x32; uint64_t; uint2
# packInt2x32; unpackInt2x32; int64_t; int2
# packFloat2x16; unpackFloat2x16; uint; half2
# pack16; unpack8; uint16_t; uint8_t2
# pack16; unpack8; int16_t; int8_t2
# pack32; unpack8; uint; uint8_t4
# pack32; unpack8; int; int8_t4
# pack32; unpack16; uint; uint16_t2
# pack32; unpack16; int; int16_t2
# pack64; unpack16; uint64_t; uint16_t4
# pack64; unpack16; int64_t; int16_t4
# pack64; unpack32; uint64_t; uint2
# pack64; unpack32; int64_t; int2
[__primitive("bit_cast")] $WHOLE $PACK($PARTS parts);
[__primitive("bit_cast")] $PARTS $UNPACK($WHOLE whole);
#end

#for FORMAT; N
# Unorm2x16; 2
# Snorm2x16; 2
# Half2x16; 2
# Unorm4x8; 4
# Snorm4x8; 4
float$N unpack$FORMAT(uint word) { return unpack${FORMAT}ToFloat(word); }
#end

#for NAME; VALUE
# lessThan; x < y
# lessThanEqual; x <= y
# greaterThan; x > y
# greaterThanEqual; x >= y
# equal; !__differ(x, y)
# notEqual; __differ(x, y)
vector<bool, N> $NAME<T : __BuiltinType, let N : int>(vector<T, N> x, vector<T, N> y) { return $VALUE; }
#end
vector<bool, N> not<let N : int>(vector<bool, N> x) { return !x; }

vector<bool, N> __differ<T : __BuiltinType, let N : int>(vector<T, N> x, vector<T, N> y)
{
    vector<bool, N> result;
    [ForceUnroll] for (int i = 0; i < N; i++) result[i] = x[i] != y[i];
    return result;
}

// In GLSL a comparison of vectors or matrices has one answer.
#for G; X
# let N : int; vector<T, N>
# let R : int, let C : int; matrix<T, R, C>
[OverloadRank(10)] bool operator== <T : __BuiltinType, $G>($X x, $X y) { return x.equals(y); }
[OverloadRank(10)] bool operator!= <T : __BuiltinType, $G>($X x, $X y) { return !x.equals(y); }
#end

// A GLSL column is a Slang row, so products run the other way.
#for G; LEFT; RIGHT; RESULT
# let R : int, let C : int; matrix<T, R, C>; vector<T, R>; vector<T, C>
# let R : int, let C : int; vector<T, C>; matrix<T, R, C>; vector<T, R>
# let R : int, let N : int, let C : int; matrix<T, N, C>; matrix<T, R, N>; matrix<T, R, C>
[Differentiable] [OverloadRank(10)] $RESULT operator*<T : __BuiltinFloatingPointType, $G>($LEFT x, $RIGHT y) { return mul(y, x); }
#end

[Differentiable]
matrix<T, R, C> matrixCompMult<T : __BuiltinFloatingPointType, let R : int, let C : int>(matrix<T, R, C> x, matrix<T, R, C> y)
{
    return x.mul(y);
}

[Differentiable]
matrix<T, R, C> outerProduct<T : __BuiltinFloatingPointType, let R : int, let C : int>(vector<T, C> column, vector<T, R> row)
{
    matrix<T, R, C> result;
    [ForceUnroll] for (int i = 0; i < R; i++) result[i] = column * row[i];
    return result;
}

/// The inverse of a square matrix, by cofactors.
[Differentiable] [__primitive("inverse")] matrix<T, N, N> inverse<T : __BuiltinFloatingPointType, let N : int>(matrix<T, N, N> m)
{
    matrix<T, N, N> adjugate;
    [ForceUnroll] for (int row = 0; row < N; row++)
    {
        [ForceUnroll] for (int column = 0; column < N; column++)
        {
            // With a unit vector in place of a row, the determinant is that row's cofactor.
            var replaced = m;
            replaced[row] = vector<T, N>(T(0));
            replaced[row][column] = T(1);
            adjugate[column][row] = determinant(replaced);
        }
    }
    return adjugate / determinant(m);
}
