//! How the bytes of a buffer are read as numbers, and numbers written as bytes.

use std::fmt;

use half::f16;
use serde::{Deserialize, Serialize};

/// A scalar as it lies in memory, little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Scalar {
    Bool,
    Int8,
    Int16,
    Int32,
    Int64,
    Uint8,
    Uint16,
    Uint32,
    Uint64,
    Half,
    Float,
    Double,
}

/// The value of a scalar of any type.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Number {
    Bool(bool),
    Signed(i64),
    Unsigned(u64),
    Float(f32),
    Double(f64),
}

impl Scalar {
    /// Its size in bytes. A `bool` is one byte, as on CUDA.
    pub fn size(self) -> usize {
        match self {
            Self::Bool | Self::Int8 | Self::Uint8 => 1,
            Self::Int16 | Self::Uint16 | Self::Half => 2,
            Self::Int32 | Self::Uint32 | Self::Float => 4,
            Self::Int64 | Self::Uint64 | Self::Double => 8,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::Float | Self::Double)
    }

    /// Its name in Slang, with the width spelled out for integers.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Int8 => "int8_t",
            Self::Int16 => "int16_t",
            Self::Int32 => "int32_t",
            Self::Int64 => "int64_t",
            Self::Uint8 => "uint8_t",
            Self::Uint16 => "uint16_t",
            Self::Uint32 => "uint32_t",
            Self::Uint64 => "uint64_t",
            Self::Half => "half",
            Self::Float => "float",
            Self::Double => "double",
        }
    }

    /// Reads the scalar at the start of `bytes`. Missing bytes are zero.
    pub fn read(self, bytes: &[u8]) -> Number {
        let bits = bytes.iter().take(self.size()).rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let unused = 64 - 8 * self.size();
        match self {
            Self::Bool => Number::Bool(bits != 0),
            Self::Int8 | Self::Int16 | Self::Int32 | Self::Int64 => Number::Signed((bits << unused) as i64 >> unused),
            Self::Uint8 | Self::Uint16 | Self::Uint32 | Self::Uint64 => Number::Unsigned(bits),
            Self::Half => Number::Float(f16::from_bits(bits as u16).to_f32()),
            Self::Float => Number::Float(f32::from_bits(bits as u32)),
            Self::Double => Number::Double(f64::from_bits(bits)),
        }
    }

    /// Converts `value` to this type and writes it at the start of `bytes`, as far as they reach.
    pub fn write(self, value: Number, bytes: &mut [u8]) {
        let bits = match (self, value) {
            (Self::Bool, _) => u64::from(value.to_f64() != 0.0),
            (Self::Half, _) => f16::from_f64(value.to_f64()).to_bits().into(),
            (Self::Float, _) => (value.to_f64() as f32).to_bits().into(),
            (Self::Double, _) => value.to_f64().to_bits(),
            (_, Number::Signed(value)) => value as u64,
            (_, Number::Unsigned(value)) => value,
            _ => value.to_f64() as i64 as u64,
        };
        bytes.iter_mut().zip(&bits.to_le_bytes()[..self.size()]).for_each(|(to, from)| *to = *from);
    }
}

impl Number {
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Bool(value) => u8::from(value).into(),
            Self::Signed(value) => value as f64,
            Self::Unsigned(value) => value as f64,
            Self::Float(value) => value.into(),
            Self::Double(value) => value,
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Signed(value) => value.fmt(f),
            Self::Unsigned(value) => value.fmt(f),
            Self::Float(value) => fmt::Debug::fmt(value, f),
            Self::Double(value) => fmt::Debug::fmt(value, f),
        }
    }
}

/// The type of a buffer's elements, flattened to a row of scalars.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Element {
    /// The type as Slang spells it: `float3`, `Particle`.
    pub name: String,
    /// Bytes from one element to the next; never zero.
    pub stride: u32,
    /// What a scalar, vector or matrix is made of. `None` for any other type.
    pub scalar: Option<Scalar>,
    pub columns: Vec<Column>,
}

/// One scalar within an [`Element`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// The path to it, such as `position.x`. Empty where the element is a scalar.
    pub name: String,
    pub scalar: Scalar,
    pub offset: u32,
}

impl Element {
    /// The element of a buffer that has no type: a 32-bit word.
    pub fn word() -> Self {
        let columns = vec![Column { name: String::new(), scalar: Scalar::Uint32, offset: 0 }];
        Self { name: "uint".into(), stride: 4, scalar: None, columns }
    }

    /// The scalars of each whole element in `bytes`.
    pub fn rows<'a>(&'a self, bytes: &'a [u8]) -> impl ExactSizeIterator<Item = impl Iterator<Item = Number>> {
        bytes.chunks_exact(self.stride.max(1) as usize).map(|row| {
            self.columns.iter().map(|column| column.scalar.read(row.get(column.offset as usize..).unwrap_or_default()))
        })
    }
}
