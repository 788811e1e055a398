// GLSL's names for vectors and matrices.

#for PREFIX; TYPE
# ; float
# d; double
# i; int
# u; uint
# b; bool
# f16; half
# f32; float
# f64; double
# i8; int8_t
# i16; int16_t
# i32; int
# i64; int64_t
# u8; uint8_t
# u16; uint16_t
# u32; uint
# u64; uint64_t
#for N in 2, 3, 4
typealias ${PREFIX}vec$N = vector<$TYPE, $N>;
#end
#end

// A GLSL column is a Slang row, so `m[i]` means the same in both.
#for PREFIX; TYPE
# ; float
# d; double
# f16; half
# f32; float
# f64; double
#for COLUMNS in 2, 3, 4
typealias ${PREFIX}mat$COLUMNS = matrix<$TYPE, $COLUMNS, $COLUMNS>;
#for ROWS in 2, 3, 4
typealias ${PREFIX}mat${COLUMNS}x$ROWS = matrix<$TYPE, $COLUMNS, $ROWS>;
#end
#end
#end

#for G; SELF
# let N : int; Array<T, N>
# let N : int; vector<T, N>
# let R : int, let C : int, let L : int; matrix<T, R, C, L>
extension<T, $G> $SELF
{
    int length() { return getCount(); }
}
#end
