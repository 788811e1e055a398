//! How the interpreter and the constant folder compute one component of a maths row.

use super::spelling::{FLOATS, INTEGERS, key_bit};
use crate::{Literal, Scalar};

/// A function of floating-point operands. They are widened to `f64`, and the result is converted to the result's type.
#[derive(Clone, Copy, Debug)]
pub enum RealFunction {
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
    Ternary(fn(f64, f64, f64) -> f64),
    Test(fn(f64) -> bool),
}

/// A function of integer operands, taken at their mathematical value. The result wraps to the result's type.
#[derive(Clone, Copy, Debug)]
pub enum IntegerFunction {
    /// The second argument is the operand's width in bits.
    Unary(fn(i128, u32) -> i128),
    Binary(fn(i128, i128) -> i128),
    Ternary(fn(i128, i128, i128) -> i128),
}

/// A row's meaning for each kind of key that it has one for.
#[derive(Clone, Copy, Debug)]
pub struct Evaluator {
    pub real: Option<RealFunction>,
    pub integer: Option<IntegerFunction>,
}

impl Evaluator {
    pub(super) const NONE: Self = Self { real: None, integer: None };

    pub(super) const fn real(function: RealFunction) -> Self {
        Self { real: Some(function), integer: None }
    }

    pub(super) const fn integer(function: IntegerFunction) -> Self {
        Self { real: None, integer: Some(function) }
    }

    pub(super) const fn both(real: RealFunction, integer: IntegerFunction) -> Self {
        Self { real: Some(real), integer: Some(integer) }
    }

    /// Computes one component as a `result`, or nothing if the row has no meaning for such operands.
    pub fn apply(self, operands: &[Literal], result: Scalar) -> Option<Literal> {
        let key = operands.first()?.scalar;
        let real = |index: usize| operands.get(index).map(|operand| operand.as_f64());
        let integer = |index: usize| {
            let operand = operands.get(index)?;
            Some(if operand.scalar.is_signed() { i128::from(operand.as_i64()) } else { i128::from(operand.bits) })
        };
        if key.is_float() {
            let value = match self.real? {
                RealFunction::Unary(function) => function(real(0)?),
                RealFunction::Binary(function) => function(real(0)?, real(1)?),
                RealFunction::Ternary(function) => function(real(0)?, real(1)?, real(2)?),
                RealFunction::Test(function) => return Some(Literal::bool(function(real(0)?))),
            };
            return Some(Literal::from_f64(result, value));
        }
        let value = match self.integer? {
            IntegerFunction::Unary(function) => function(integer(0)?, key.bits()),
            IntegerFunction::Binary(function) => function(integer(0)?, integer(1)?),
            IntegerFunction::Ternary(function) => function(integer(0)?, integer(1)?, integer(2)?),
        };
        Some(Literal::from_bits(result, value as u64))
    }

    pub(super) fn accepts(self, key: Scalar) -> bool {
        let bit = key_bit(Some(key));
        (bit & FLOATS != 0 && self.real.is_some()) || (bit & INTEGERS != 0 && self.integer.is_some())
    }
}
