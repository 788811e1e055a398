//! Keeps integers that are narrower than any of the target's in 32 bits, wrapping each result to its own width.

use slangpad_ir::{
    BinaryOp, Builder, Constant, Literal, Module, Op, Primitive, Rewrite, Scalar, TypeId, Types, Value, rewrite,
};
use slangpad_source::Diagnostic;

use super::retype::{TypeMap, succeed};
use crate::for_each_function;

/// Widens the integers of fewer than `narrowest` bits. Those in a buffer that the program uses are an error.
pub fn widen_small_integers(module: &mut Module, narrowest: u32) -> Result<(), Diagnostic> {
    let small =
        |types: &Types, ty| types.scalar_of(ty).filter(|scalar| scalar.is_integer() && scalar.bits() < narrowest);
    let (mut any, mut error) = (false, None);
    for_each_function(module, &mut |types, function| {
        for inst in function.live_values().into_iter().map(|value| &function[value]) {
            if types.contains(inst.ty, &|part| small(types, part).is_some()) {
                any = true;
                if matches!(inst.op, Op::Element { .. } | Op::Deref(_)) {
                    let what = format_args!("a buffer of integers of fewer than {narrowest} bits on this target");
                    error.get_or_insert(Diagnostic::unsupported(inst.span, what));
                }
            }
        }
    });
    if !any || error.is_some() {
        return error.map_or(Ok(()), Err);
    }
    let mut replace = |types: &mut Types, ty| small(types, ty).map(|scalar| types.with_scalar(ty, wide(scalar)));
    let mut map = TypeMap::new(&mut replace);
    map.declarations(module, &|_| true);
    module.globals.values_mut().flat_map(|global| &mut global.initial).for_each(|initial| widen(initial, narrowest));
    for_each_function(module, &mut |types, function| {
        let before: Vec<_> = function.insts.values().map(|inst| small(types, inst.ty)).collect();
        map.function(types, function, &|_| true);
        rewrite(types, function, &mut |b, value| {
            let result = match (&mut b.function[value].op, before[value.index()]) {
                (Op::Constant(constant), _) => {
                    widen(constant, narrowest);
                    None
                }
                (&mut Op::Bitcast(operand), scalar) => bitcast(b, operand, b.ty(value), scalar),
                (Op::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor | BinaryOp::ShiftRight, ..), _) => None,
                (op @ (Op::Unary(..) | Op::Binary(..) | Op::Convert(_) | Op::Primitive { .. }), Some(scalar)) => {
                    let whole = match op.clone() {
                        Op::Convert(operand) => b.convert(operand, b.ty(value)),
                        op => b.push(op, b.ty(value)),
                    };
                    Some(wrap(b, whole, scalar))
                }
                (&mut Op::Convert(operand), None) => (b.ty(operand) == b.ty(value)).then_some(operand),
                _ => None,
            };
            result.map_or(Rewrite::Keep, |result| succeed(b, value, result))
        });
    });
    Ok(())
}

fn wide(scalar: Scalar) -> Scalar {
    if scalar.is_signed() { Scalar::I32 } else { Scalar::U32 }
}

fn widen(constant: &mut Constant, narrowest: u32) {
    match constant {
        Constant::Scalar(literal) if literal.scalar.is_integer() && literal.scalar.bits() < narrowest => {
            *literal = Literal::from_i64(wide(literal.scalar), literal.as_i64());
        }
        Constant::Composite(members) => members.iter_mut().for_each(|member| widen(member, narrowest)),
        _ => {}
    }
}

/// `small` is the scalar that the result had, if that was a small integer.
fn bitcast(b: &mut Builder, operand: Value, ty: TypeId, small: Option<Scalar>) -> Option<Value> {
    let (words, floats) = (b.types.with_scalar(ty, Scalar::U32), b.types.with_scalar(ty, Scalar::F32));
    let (from, to) = (b.types.scalar_of(b.ty(operand))?, b.types.scalar_of(ty)?);
    if to == Scalar::F16 && from.bits() == 32 {
        let bits = b.convert(operand, words);
        let float = b.primitive(Primitive::from_name("f16tof32")?, vec![bits], floats);
        return Some(b.convert(float, ty));
    }
    let (small, mut bits) = (small?, operand);
    if from == Scalar::F16 {
        let float = b.convert(operand, floats);
        bits = b.primitive(Primitive::from_name("f32tof16")?, vec![float], words);
    }
    let whole = b.convert(bits, ty);
    Some(wrap(b, whole, small))
}

/// The low bits of `value`, extended as a `scalar` is.
fn wrap(b: &mut Builder, value: Value, scalar: Scalar) -> Value {
    let ty = b.ty(value);
    if scalar.is_unsigned() {
        let mask = b.number(ty, scalar.mask() as f64);
        return b.binary(BinaryOp::And, value, mask);
    }
    let unused = b.number(ty, (32 - scalar.bits()).into());
    let raised = b.binary(BinaryOp::ShiftLeft, value, unused);
    b.binary(BinaryOp::ShiftRight, raised, unused)
}
