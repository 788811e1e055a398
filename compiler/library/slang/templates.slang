// Tables and templates that every module may use. `build/expand.rs` describes the directives.

// The shapes that an element-wise function takes. G continues a generic parameter list that starts with T; X is the
// shape of T; and `$OPEN int$CLOSE` is the same shape of another scalar type.
#table shapes G; X; OPEN; CLOSE
# ; T; ;
# , let N : int; vector<T, N>; vector<; , N>
# , let R : int, let C : int; matrix<T, R, C>; matrix<; , R, C>
#end

// The same, for the functions that take no matrices.
#table vectors G; X; OPEN; CLOSE
# ; T; ;
# , let N : int; vector<T, N>; vector<; , N>
#end

// The vector and matrix overloads of a scalar function, which apply it to each component or row `i`. In PARAMETERS,
// `$X` is the lifted type. RESULT is a scalar type.
#template lift ATTRIBUTES; RESULT; NAME; BOUND; PARAMETERS; ARGUMENTS
#for G; X; OPEN; CLOSE; COUNT
# let N : int; vector<T, N>; vector<; , N>; N
# let R : int, let C : int; matrix<T, R, C>; matrix<; , R, C>; R
$ATTRIBUTES
$OPEN$RESULT$CLOSE $NAME<T : $BOUND, $G>($PARAMETERS)
{
    $OPEN$RESULT$CLOSE result;
    [ForceUnroll] for (int i = 0; i < $COUNT; i++) result[i] = $NAME($ARGUMENTS);
    return result;
}
#end
#end

// Another name for an element-wise function, or a short formula for one.
#template formula DOC; ATTRIBUTES; RESULT; NAME; BOUND; PARAMETERS; VALUE
#each shapes
/// $DOC
$ATTRIBUTES
$OPEN$RESULT$CLOSE $NAME<T : $BOUND$G>($PARAMETERS) { return $VALUE; }
#end
#end

// The seven ways to combine values across a wave: the name's ending, the rows' ending, GLSL's ending, the element
// types, how `a` and `b` combine, and the value that changes nothing.
#table reductions OP; ROW; GLSL; BOUND; COMBINE; IDENTITY
# Sum; sum; Add; __BuiltinArithmeticType; a + b; T(0)
# Product; product; Mul; __BuiltinArithmeticType; a * b; T(1)
# Min; min; Min; __BuiltinArithmeticType; min(a, b); __highest<T>()
# Max; max; Max; __BuiltinArithmeticType; max(a, b); __lowest<T>()
# BitAnd; and; And; __BuiltinLogicalType; a & b; __convert<T>(-1)
# BitOr; or; Or; __BuiltinLogicalType; a | b; __zero<T>()
# BitXor; xor; Xor; __BuiltinLogicalType; a ^ b; __zero<T>()
#end

// The members that make a resource an `IOpaqueDescriptor`.
#template descriptor KIND; ACCESS
static const DescriptorKind kind = DescriptorKind.$KIND;
static const DescriptorAccess descriptorAccess = DescriptorAccess.$ACCESS;
#end
