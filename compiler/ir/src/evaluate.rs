//! What operators and conversions mean on scalars, for constant folding and the interpreter alike.
//!
//! Nothing here fails: where the targets leave a result open, it is the one that CUDA gives. The functions are always
//! inlined, so a caller that fixes the operator and the scalar type gets the bare machine operation.

use crate::{BinaryOp, Literal, Scalar, UnaryOp};

#[inline(always)]
pub fn unary(op: UnaryOp, operand: Literal) -> Literal {
    let Literal { scalar, bits } = operand;
    match op {
        UnaryOp::Negate if scalar.is_float() => Literal::from_bits(scalar, bits ^ (1 << (scalar.bits() - 1))),
        UnaryOp::Negate => Literal::from_bits(scalar, bits.wrapping_neg()),
        UnaryOp::Not => Literal::from_bits(scalar, !bits),
    }
}

/// Both operands have the same type.
#[inline(always)]
pub fn binary(op: BinaryOp, left: Literal, right: Literal) -> Literal {
    let scalar = left.scalar;
    if op.is_comparison() {
        Literal::bool(match scalar {
            _ if scalar.is_float() => compare(op, left.as_f64(), right.as_f64()),
            _ if scalar.is_signed() => compare(op, left.as_i64(), right.as_i64()),
            _ => compare(op, left.bits, right.bits),
        })
    } else if scalar.is_float() {
        // A double has more than twice the digits of a float, so rounding twice gives the correctly rounded result.
        Literal::from_f64(scalar, float_arithmetic(op, left.as_f64(), right.as_f64()))
    } else {
        Literal::from_bits(scalar, integer_arithmetic(op, left, right))
    }
}

#[inline(always)]
pub fn convert(operand: Literal, to: Scalar) -> Literal {
    match (operand.scalar, to) {
        (from, _) if from == to => operand,
        (Scalar::U64, Scalar::F32) => Literal::from_f32(operand.bits as f32),
        (Scalar::U64, Scalar::F16 | Scalar::F64) | (Scalar::F16 | Scalar::F32 | Scalar::F64, _) => {
            Literal::from_f64(to, operand.as_f64())
        }
        _ => Literal::from_i64(to, operand.as_i64()),
    }
}

#[inline(always)]
fn compare<T: PartialOrd>(op: BinaryOp, left: T, right: T) -> bool {
    match op {
        BinaryOp::Equal => left == right,
        BinaryOp::NotEqual => left != right,
        BinaryOp::Less => left < right,
        BinaryOp::LessEqual => left <= right,
        BinaryOp::Greater => left > right,
        _ => left >= right,
    }
}

#[inline(always)]
fn float_arithmetic(op: BinaryOp, left: f64, right: f64) -> f64 {
    match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left * right,
        BinaryOp::Divide => left / right,
        BinaryOp::Remainder => libm::fmod(left, right),
        _ => f64::NAN,
    }
}

#[inline(always)]
fn integer_arithmetic(op: BinaryOp, left: Literal, right: Literal) -> u64 {
    let (a, b) = (left.bits, right.bits);
    let signed = left.scalar.is_signed();
    // A count past the width shifts every bit out.
    let shift = b.min(64) as u32;
    match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Subtract => a.wrapping_sub(b),
        BinaryOp::Multiply => a.wrapping_mul(b),
        BinaryOp::Divide | BinaryOp::Remainder if b == 0 => u64::MAX,
        BinaryOp::Divide if signed => left.as_i64().wrapping_div(right.as_i64()) as u64,
        BinaryOp::Divide => a / b,
        BinaryOp::Remainder if signed => left.as_i64().wrapping_rem(right.as_i64()) as u64,
        BinaryOp::Remainder => a % b,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::ShiftLeft => a.unbounded_shl(shift),
        BinaryOp::ShiftRight if signed => left.as_i64().unbounded_shr(shift) as u64,
        BinaryOp::ShiftRight => a.unbounded_shr(shift),
        _ => a ^ b,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrow_integers_wrap_and_keep_their_sign() {
        let byte = |value| Literal::from_i64(Scalar::I8, value);
        assert_eq!(binary(BinaryOp::Add, byte(127), byte(1)).as_i64(), -128);
        assert_eq!(binary(BinaryOp::ShiftRight, byte(-8), byte(1)).as_i64(), -4);
        assert_eq!(binary(BinaryOp::Remainder, byte(-7), byte(2)).as_i64(), -1);
        assert_eq!(convert(byte(-1), Scalar::U32).bits, 0xffff_ffff);
    }

    #[test]
    fn floats_saturate_when_they_become_integers() {
        assert_eq!(convert(Literal::from_f32(-1.5), Scalar::U32).bits, 0);
        assert_eq!(convert(Literal::from_f32(1e20), Scalar::I32).as_i64(), i64::from(i32::MAX));
        assert_eq!(convert(Literal::from_f32(f32::NAN), Scalar::I32).bits, 0);
    }

    #[test]
    fn half_arithmetic_rounds_to_half() {
        let half = |value| Literal::from_f64(Scalar::F16, value);
        assert_eq!(binary(BinaryOp::Add, half(2048.0), half(1.0)).as_f64(), 2048.0);
    }
}
