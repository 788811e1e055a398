//! Values known at compile time. A constant's type is kept by whatever holds it.

use crate::{Literal, Type, TypeId, Types};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Scalar(Literal),
    /// One for each component, row, element or field.
    Composite(Vec<Constant>),
    /// All zeros, of any type but a scalar: also the null pointer, and a handle that refers to nothing.
    Zero,
    String(String),
}

impl Constant {
    pub fn zero(types: &Types, ty: TypeId) -> Self {
        match types[ty] {
            Type::Scalar(scalar) => Self::Scalar(Literal::from_bits(scalar, 0)),
            _ => Self::Zero,
        }
    }

    /// One part of a composite, given the type of that part.
    pub fn member(&self, types: &Types, index: u32, ty: TypeId) -> Option<Self> {
        match self {
            Self::Composite(members) => members.get(index as usize).cloned(),
            Self::Zero => Some(Self::zero(types, ty)),
            Self::Scalar(_) | Self::String(_) => None,
        }
    }

    /// Whether every bit is zero.
    pub fn is_zero(&self) -> bool {
        match self {
            Self::Scalar(literal) => literal.bits == 0,
            Self::Composite(members) => members.iter().all(Self::is_zero),
            Self::Zero => true,
            Self::String(_) => false,
        }
    }
}
