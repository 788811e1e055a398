//! Spells out the operators whose meaning differs in a shading language, or whose operands it does not take.

use slangpad_ir::primitive::Dialect;
use slangpad_ir::{BinaryOp, Builder, Module, Op, Primitive, Rewrite, Scalar, Type, TypeId, UnaryOp, Value, rewrite};

use super::narrow_types::is_odd_matrix;
use super::products;
use super::retype::succeed;
use crate::{for_each_function, switch_to_branches};

/// What it builds may need scalarising.
pub fn legalize_arithmetic(module: &mut Module, dialect: Dialect) {
    for_each_function(module, &mut |types, function| {
        rewrite(types, function, &mut |b, value| match b.function[value].op.clone() {
            Op::Binary(op, left, right) => match binary(b, dialect, op, left, right) {
                Some(result) => succeed(b, value, result),
                None => Rewrite::Keep,
            },
            Op::Primitive { primitive, arguments } if dialect != Dialect::Hlsl => {
                products::expand(b, primitive, &arguments, b.ty(value))
                    .map_or(Rewrite::Keep, |result| succeed(b, value, result))
            }
            Op::Unary(UnaryOp::Negate, operand)
                if dialect == Dialect::Wgsl && b.types.scalar_of(b.ty(value)).is_some_and(Scalar::is_unsigned) =>
            {
                let zero = b.zero(b.ty(value));
                b.function[value].op = Op::Binary(BinaryOp::Subtract, zero, operand);
                Rewrite::Keep
            }
            Op::Index { index, .. } | Op::Element { index, .. }
                if !matches!(b.ty(index), TypeId::I32 | TypeId::U32) =>
            {
                let narrow = b.convert(index, TypeId::U32);
                if let Op::Index { index, .. } | Op::Element { index, .. } = &mut b.function[value].op {
                    *index = narrow;
                }
                Rewrite::Keep
            }
            Op::Switch { selector, cases } => {
                let falls = cases.iter().rev().skip(1).any(|case| !b.function.ends_in_exit(case.body));
                let is_word = matches!(b.ty(selector), TypeId::I32 | TypeId::U32);
                if dialect == Dialect::Wgsl && falls || dialect != Dialect::Hlsl && !is_word || cases.is_empty() {
                    switch_to_branches(b, value);
                }
                Rewrite::Keep
            }
            _ => Rewrite::Keep,
        });
    });
}

fn binary(b: &mut Builder, dialect: Dialect, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    let ty = b.ty(left);
    let scalar = b.types.scalar_of(ty)?;
    let is_logical = matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor | BinaryOp::Equal | BinaryOp::NotEqual);
    match op {
        _ if scalar == Scalar::Bool && !is_logical => {
            let integer = b.types.with_scalar(ty, Scalar::I32);
            let [left, right] = [left, right].map(|operand| b.convert(operand, integer));
            let result = b.binary(op, left, right);
            Some(b.convert(result, ty))
        }
        // GLSL's `%` takes no floats, and gives the sign of the divisor. HLSL's takes no doubles.
        BinaryOp::Remainder if dialect == Dialect::Glsl && !scalar.is_unsigned() || scalar == Scalar::F64 => {
            let mut quotient = b.binary(BinaryOp::Divide, left, right);
            if scalar.is_float() {
                quotient = b.primitive(Primitive::from_name("trunc")?, vec![quotient], ty);
            }
            let multiple = b.binary(BinaryOp::Multiply, quotient, right);
            Some(b.binary(BinaryOp::Subtract, left, multiple))
        }
        // Their `*` between matrices is the matrix product, but it scales by a scalar as it should.
        BinaryOp::Multiply
            if dialect != Dialect::Hlsl
                && matches!(b.types[ty], Type::Matrix { .. })
                && !is_odd_matrix(b.types, ty) =>
        {
            let (matrix, factor) = match (&b.function[left].op, &b.function[right].op) {
                (_, &Op::Splat(factor)) => (left, factor),
                (&Op::Splat(factor), _) => (right, factor),
                _ => return None,
            };
            Some(b.primitive(Primitive::from_name("mul")?, vec![factor, matrix], ty))
        }
        // WGSL rejects a constant count that is too large, where it would wrap any other.
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight if dialect == Dialect::Wgsl => {
            let count = b.function.literal(right).filter(|count| count.bits >= scalar.bits().into())?;
            let wrapped = b.number(ty, (count.bits % u64::from(scalar.bits())) as f64);
            Some(b.binary(op, left, wrapped))
        }
        // It also rejects division by a constant zero. By any other zero it gives these.
        BinaryOp::Divide | BinaryOp::Remainder if dialect == Dialect::Wgsl && scalar.is_integer() => {
            b.function.constant(right).filter(|divisor| divisor.is_zero())?;
            Some(if op == BinaryOp::Divide { left } else { right })
        }
        _ => None,
    }
}
