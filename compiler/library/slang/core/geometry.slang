// Functions of whole vectors and matrices.

#for NAME; OPERATOR; DOC
# all; &; Whether no component is zero.
# any; |; Whether some component is not zero.
/// $DOC
bool $NAME<T : __BuiltinType>(T x) { return __convert<bool>(x); }
/// $DOC
bool $NAME<T : __BuiltinType, let N : int>(vector<T, N> x)
{
    if (N == 1) return $NAME(x[0]);
    else return __$NAME(__convert<vector<bool, N>>(x));
}
/// $DOC
bool $NAME<T : __BuiltinType, let R : int, let C : int>(matrix<T, R, C> x)
{
    bool result = $NAME(x[0]);
    [ForceUnroll] for (int i = 1; i < R; i++) result = result $OPERATOR $NAME(x[i]);
    return result;
}
[__primitive("$NAME")] bool __$NAME<let N : int>(vector<bool, N> x)
{
    bool result = x[0];
    [ForceUnroll] for (int i = 1; i < N; i++) result = result $OPERATOR x[i];
    return result;
}
#end

/// The dot product.
[Differentiable] [__primitive("dot")] T dot<T : __BuiltinArithmeticType, let N : int>(vector<T, N> x, vector<T, N> y)
{
    T sum = x[0] * y[0];
    [ForceUnroll] for (int i = 1; i < N; i++) sum += x[i] * y[i];
    return sum;
}
[Differentiable] T dot<T : __BuiltinArithmeticType>(T x, T y) { return x * y; }

/// The cross product.
[Differentiable] [__primitive("cross")] vector<T, 3> cross<T : __BuiltinArithmeticType>(vector<T, 3> x, vector<T, 3> y)
{
    return vector<T, 3>(x.y * y.z - x.z * y.y, x.z * y.x - x.x * y.z, x.x * y.y - x.y * y.x);
}

/// The Euclidean length.
[Differentiable] [__primitive("length")] T length<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> x)
{
    return sqrt(dot(x, x));
}
[Differentiable] T length<T : __BuiltinFloatingPointType>(T x) { return abs(x); }

// WGSL has these for vectors alone, so the scalar forms are always portable.
#for G; X; DISTANCE; NORMALIZE; REFLECT; REFRACT; FACE
# ; T; ; ; ; ;
# , let N : int; vector<T, N>; [__primitive("distance")]; [__primitive("normalize")]; [__primitive("reflect")]; [__primitive("refract")]; [__primitive("faceforward")]
/// The Euclidean distance between two points.
[Differentiable] $DISTANCE T distance<T : __BuiltinFloatingPointType$G>($X x, $X y) { return length(x - y); }

/// The same direction, with length 1.
[Differentiable] $NORMALIZE $X normalize<T : __BuiltinFloatingPointType$G>($X x) { return x / length(x); }

/// The direction of an incident ray after it bounces off a surface with this unit normal.
[Differentiable] $REFLECT $X reflect<T : __BuiltinFloatingPointType$G>($X incident, $X normal)
{
    return incident - T(2) * dot(normal, incident) * normal;
}

/// The direction of an incident ray after it enters a surface, or zero if it is totally reflected. `eta` is the ratio of
/// the refractive indices.
[Differentiable] $REFRACT $X refract<T : __BuiltinFloatingPointType$G>($X incident, $X normal, T eta)
{
    let cosine = dot(normal, incident);
    let k = T(1) - eta * eta * (T(1) - cosine * cosine);
    if (k < T(0)) return $X(T(0));
    return eta * incident - (eta * cosine + sqrt(k)) * normal;
}

/// `normal`, flipped if `reference` does not face the incident ray.
[Differentiable] $FACE $X faceforward<T : __BuiltinFloatingPointType$G>($X normal, $X incident, $X reference)
{
    return dot(reference, incident) < T(0) ? normal : -normal;
}
#end

#for G; LEFT; RIGHT; RESULT
# ; T; T; T
# , let N : int; vector<T, N>; T; vector<T, N>
# , let N : int; T; vector<T, N>; vector<T, N>
# , let R : int, let C : int; matrix<T, R, C>; T; matrix<T, R, C>
# , let R : int, let C : int; T; matrix<T, R, C>; matrix<T, R, C>
/// The product with a scalar.
[Differentiable] $RESULT mul<T : __BuiltinArithmeticType$G>($LEFT x, $RIGHT y) { return x * y; }
#end

/// The dot product.
[Differentiable] T mul<T : __BuiltinArithmeticType, let N : int>(vector<T, N> x, vector<T, N> y) { return dot(x, y); }

/// A row vector times a matrix.
[Differentiable] [__primitive("mul")]
vector<T, C> mul<T : __BuiltinArithmeticType, let R : int, let C : int>(vector<T, R> row, matrix<T, R, C> m)
{
    vector<T, C> sum = row[0] * m[0];
    [ForceUnroll] for (int i = 1; i < R; i++) sum += row[i] * m[i];
    return sum;
}

/// A matrix times a column vector.
[Differentiable] [__primitive("mul")]
vector<T, R> mul<T : __BuiltinArithmeticType, let R : int, let C : int>(matrix<T, R, C> m, vector<T, C> column)
{
    vector<T, R> result;
    [ForceUnroll] for (int i = 0; i < R; i++) result[i] = dot(m[i], column);
    return result;
}

/// The matrix product.
[Differentiable] [__primitive("mul")]
matrix<T, R, C> mul<T : __BuiltinArithmeticType, let R : int, let N : int, let C : int>(matrix<T, R, N> x, matrix<T, N, C> y)
{
    matrix<T, R, C> result;
    [ForceUnroll] for (int i = 0; i < R; i++) result[i] = mul(x[i], y);
    return result;
}

/// The matrix with rows and columns swapped.
[Differentiable] [__primitive("transpose")]
matrix<T, C, R> transpose<T : __BuiltinType, let R : int, let C : int>(matrix<T, R, C> m)
{
    matrix<T, C, R> result;
    [ForceUnroll] for (int row = 0; row < R; row++)
        [ForceUnroll] for (int column = 0; column < C; column++) result[column][row] = m[row][column];
    return result;
}

// The 2 by 2 determinant of rows `row` and `row + 1`, in columns `a` and `b`.
[Differentiable] [ForceInline] T __minor<T : __BuiltinArithmeticType, let N : int>(matrix<T, N, N> m, int row, int a, int b)
{
    return m[row][a] * m[row + 1][b] - m[row][b] * m[row + 1][a];
}

/// The determinant.
[Differentiable] [__primitive("determinant")] T determinant<T : __BuiltinArithmeticType, let N : int>(matrix<T, N, N> m)
{
    if (N == 1) return m[0][0];
    else if (N == 2) return __minor(m, 0, 0, 1);
    else if (N == 3) return m[0][0] * __minor(m, 1, 1, 2) - m[0][1] * __minor(m, 1, 0, 2) + m[0][2] * __minor(m, 1, 0, 1);
    else return __minor(m, 0, 0, 1) * __minor(m, 2, 2, 3) - __minor(m, 0, 0, 2) * __minor(m, 2, 1, 3)
        + __minor(m, 0, 0, 3) * __minor(m, 2, 1, 2) + __minor(m, 0, 1, 2) * __minor(m, 2, 0, 3)
        - __minor(m, 0, 1, 3) * __minor(m, 2, 0, 2) + __minor(m, 0, 2, 3) * __minor(m, 2, 0, 1);
}

/// The distance vector of the fixed-function lighting model.
[Differentiable] vector<T, 4> dst<T : __BuiltinFloatingPointType>(vector<T, 4> x, vector<T, 4> y)
{
    return vector<T, 4>(T(1), x.y * y.y, x.z, y.w);
}

/// The ambient, diffuse and specular coefficients of Blinn-Phong lighting, then 1.
float4 lit(float normalDotLight, float normalDotHalf, float exponent)
{
    let specular = normalDotLight < 0 || normalDotHalf < 0 ? 0.0 : pow(normalDotHalf, exponent);
    return float4(1, max(normalDotLight, 0.0), specular, 1);
}

/// The dot product of two `half` vectors, added to a `float`.
[__primitive("dot2add")] float dot2add(half2 x, half2 y, float sum) { return sum + dot(float2(x), float2(y)); }
