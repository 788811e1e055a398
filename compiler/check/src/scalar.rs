//! The scalar types, and what converting between them costs. Costs follow from each type's kind and rank.

use crate::expressions::cost;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    Int8,
    Int16,
    Int,
    Int64,
    IntPtr,
    Uint8,
    Uint16,
    Uint,
    Uint64,
    UintPtr,
    Half,
    Float,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarKind {
    Bool,
    Signed,
    Unsigned,
    Float,
}

/// Each scalar with its name, kind and width, in the order of [`Scalar`].
const SCALARS: [(Scalar, &str, ScalarKind, u32); 14] = [
    (Scalar::Bool, "bool", ScalarKind::Bool, 1),
    (Scalar::Int8, "int8_t", ScalarKind::Signed, 8),
    (Scalar::Int16, "int16_t", ScalarKind::Signed, 16),
    (Scalar::Int, "int", ScalarKind::Signed, 32),
    (Scalar::Int64, "int64_t", ScalarKind::Signed, 64),
    (Scalar::IntPtr, "intptr_t", ScalarKind::Signed, 64),
    (Scalar::Uint8, "uint8_t", ScalarKind::Unsigned, 8),
    (Scalar::Uint16, "uint16_t", ScalarKind::Unsigned, 16),
    (Scalar::Uint, "uint", ScalarKind::Unsigned, 32),
    (Scalar::Uint64, "uint64_t", ScalarKind::Unsigned, 64),
    (Scalar::UintPtr, "uintptr_t", ScalarKind::Unsigned, 64),
    (Scalar::Half, "half", ScalarKind::Float, 16),
    (Scalar::Float, "float", ScalarKind::Float, 32),
    (Scalar::Double, "double", ScalarKind::Float, 64),
];

const ALIASES: [(Scalar, &str); 5] = [
    (Scalar::Int, "int32_t"),
    (Scalar::Uint, "uint32_t"),
    (Scalar::Half, "float16_t"),
    (Scalar::Float, "float32_t"),
    (Scalar::Double, "float64_t"),
];

impl Scalar {
    pub fn all() -> [Scalar; 14] {
        SCALARS.map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        SCALARS[self as usize].1
    }

    /// Every name of a scalar type.
    pub fn spellings() -> impl Iterator<Item = (Scalar, &'static str)> {
        SCALARS.iter().map(|row| (row.0, row.1)).chain(ALIASES)
    }

    pub fn kind(self) -> ScalarKind {
        SCALARS[self as usize].2
    }

    pub fn bits(self) -> u32 {
        SCALARS[self as usize].3
    }

    pub fn is_float(self) -> bool {
        self.kind() == ScalarKind::Float
    }

    pub fn is_integer(self) -> bool {
        matches!(self.kind(), ScalarKind::Signed | ScalarKind::Unsigned)
    }

    /// Pointer-sized integers rank between the 32-bit and the 64-bit ones.
    fn rank(self) -> u32 {
        self.bits() - u32::from(matches!(self, Scalar::IntPtr | Scalar::UintPtr))
    }

    /// The value that this type holds when given `value`. 64-bit unsigned values keep their bits.
    pub fn wrap(self, value: i64) -> i64 {
        let spare = 64 - self.bits();
        match self.kind() {
            ScalarKind::Bool => i64::from(value != 0),
            ScalarKind::Signed => value << spare >> spare,
            ScalarKind::Unsigned => ((value as u64) << spare >> spare) as i64,
            ScalarKind::Float => value,
        }
    }

    pub(crate) fn conversion_cost(self, to: Scalar) -> u32 {
        use ScalarKind::*;
        let widens = to.rank() > self.rank();
        match (self.kind(), to.kind()) {
            _ if self == to => 0,
            (Bool, _) if to == Scalar::Int => cost::BOOL_TO_INT,
            (from, to) if from == to && widens => cost::PROMOTION,
            (Unsigned | Bool, Signed) if widens => cost::UNSIGNED_TO_WIDER_SIGNED,
            (Signed | Bool, Unsigned) if to.rank() >= self.rank() => cost::SIGNED_TO_UNSIGNED,
            (Unsigned, Signed) if to.rank() == self.rank() => cost::UNSIGNED_TO_SIGNED,
            (Signed | Unsigned | Bool, Float) if to == Scalar::Half => cost::INTEGER_TO_HALF,
            (Signed | Unsigned | Bool, Float) if to == Scalar::Float => cost::INTEGER_TO_FLOAT,
            (Signed | Unsigned | Bool, Float) => cost::INTEGER_TO_FLOAT + 1,
            _ => cost::LOSSY,
        }
    }

    /// The type in which an operation on the two is done: floating point over integer, then the wider, then unsigned.
    pub(crate) fn join(self, other: Scalar) -> Scalar {
        let key = |scalar: Scalar| (scalar.is_float(), scalar.rank(), scalar.kind() == ScalarKind::Unsigned);
        if key(self) >= key(other) { self } else { other }
    }
}
