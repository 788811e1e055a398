//! Scalar types and their values.

use half::f16;

/// `intptr_t` and `uintptr_t` arrive as `I64` and `U64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    pub const ALL: [Scalar; 12] = {
        use Scalar::*;
        [Bool, I8, I16, I32, I64, U8, U16, U32, U64, F16, F32, F64]
    };

    /// The width of the value. How much memory a `bool` takes is the layout's business.
    #[inline]
    pub const fn bits(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::I8 | Self::U8 => 8,
            Self::I16 | Self::U16 | Self::F16 => 16,
            Self::I32 | Self::U32 | Self::F32 => 32,
            Self::I64 | Self::U64 | Self::F64 => 64,
        }
    }

    /// Ones in the low [`bits`](Self::bits) positions.
    #[inline]
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    #[inline]
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    /// Whether this is a signed integer.
    #[inline]
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    #[inline]
    pub const fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64)
    }

    #[inline]
    pub const fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    /// The narrowest unsigned integer that holds `bits` bits.
    pub const fn unsigned(bits: u32) -> Self {
        match bits {
            0..=8 => Self::U8,
            9..=16 => Self::U16,
            17..=32 => Self::U32,
            _ => Self::U64,
        }
    }

    /// The name in Slang.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::I8 => "int8_t",
            Self::I16 => "int16_t",
            Self::I32 => "int",
            Self::I64 => "int64_t",
            Self::U8 => "uint8_t",
            Self::U16 => "uint16_t",
            Self::U32 => "uint",
            Self::U64 => "uint64_t",
            Self::F16 => "half",
            Self::F32 => "float",
            Self::F64 => "double",
        }
    }
}

/// A scalar value, held as its bit pattern, zero-extended. Equality compares bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Literal {
    pub scalar: Scalar,
    pub bits: u64,
}

impl Literal {
    /// Drops the bits that `scalar` has no room for.
    #[inline(always)]
    pub const fn from_bits(scalar: Scalar, bits: u64) -> Self {
        Self { scalar, bits: bits & scalar.mask() }
    }

    #[inline(always)]
    pub const fn bool(value: bool) -> Self {
        Self { scalar: Scalar::Bool, bits: value as u64 }
    }

    /// `value` converted to `scalar`: integers wrap, floats round.
    #[inline(always)]
    pub fn from_i64(scalar: Scalar, value: i64) -> Self {
        match scalar {
            Scalar::Bool => Self::bool(value != 0),
            Scalar::F32 => Self::from_f32(value as f32),
            Scalar::F16 | Scalar::F64 => Self::from_f64(scalar, value as f64),
            _ => Self::from_bits(scalar, value as u64),
        }
    }

    #[inline(always)]
    pub fn from_f32(value: f32) -> Self {
        Self { scalar: Scalar::F32, bits: value.to_bits().into() }
    }

    /// `value` converted to `scalar`. Integers truncate and saturate as on a GPU, which narrows through 32 bits.
    #[inline(always)]
    pub fn from_f64(scalar: Scalar, value: f64) -> Self {
        let bits = match scalar {
            Scalar::Bool => u64::from(value != 0.0),
            Scalar::I8 | Scalar::I16 | Scalar::I32 => value as i32 as u64,
            Scalar::U8 | Scalar::U16 | Scalar::U32 => u64::from(value as u32),
            Scalar::I64 => value as i64 as u64,
            Scalar::U64 => value as u64,
            Scalar::F16 => f16::from_f32(round_to_odd(value)).to_bits().into(),
            Scalar::F32 => (value as f32).to_bits().into(),
            Scalar::F64 => value.to_bits(),
        };
        Self::from_bits(scalar, bits)
    }

    /// The value as an integer: sign-extended if signed, truncated if a float.
    #[inline(always)]
    pub fn as_i64(self) -> i64 {
        if self.scalar.is_float() { self.as_f64() as i64 } else { self.extended() }
    }

    #[inline(always)]
    pub fn as_f64(self) -> f64 {
        match self.scalar {
            Scalar::F16 => f16::from_bits(self.bits as u16).to_f64(),
            Scalar::F32 => f32::from_bits(self.bits as u32).into(),
            Scalar::F64 => f64::from_bits(self.bits),
            Scalar::U64 => self.bits as f64,
            _ => self.extended() as f64,
        }
    }

    #[inline(always)]
    pub fn as_bool(self) -> bool {
        if self.scalar.is_float() { self.as_f64() != 0.0 } else { self.bits != 0 }
    }

    #[inline(always)]
    fn extended(self) -> i64 {
        let unused = if self.scalar.is_signed() { 64 - self.scalar.bits() } else { 0 };
        ((self.bits << unused) as i64) >> unused
    }
}

/// The float next to `value` whose last bit is set, unless one is exact. Rounding that to a half rounds `value` once.
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    match f64::from(nearest) {
        _ if nearest.to_bits() & 1 == 1 => nearest,
        rounded if rounded < value => nearest.next_up(),
        rounded if rounded > value => nearest.next_down(),
        _ => nearest,
    }
}
