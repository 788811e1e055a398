//! Does with 64-bit integers what GLSL's buffer references cannot: compare, and point into the middle of something.

use slangpad_ir::{BinaryOp, Builder, Literal, Module, Op, Rewrite, Scalar, Type, TypeId, Value, rewrite};
use slangpad_layout::{Memory, Rules};

use super::retype::succeed;
use crate::for_each_function;

/// An address of anything but memory behind a pointer is left for the printer to refuse.
pub fn addresses_to_integers(module: &mut Module) {
    if !module.types.all().values().any(|ty| matches!(ty, Type::Pointer { .. })) {
        return;
    }
    let mut memory = Memory::new(Rules::Natural);
    for_each_function(module, &mut |types, function| {
        rewrite(types, function, &mut |b, value| {
            let address = match b.function[value].op {
                Op::Binary(op, left, right) if matches!(b.types[b.ty(left)], Type::Pointer { .. }) => {
                    let [left, right] = [left, right].map(|pointer| b.convert(pointer, TypeId::U64));
                    let compared = b.binary(op, left, right);
                    return succeed(b, value, compared);
                }
                Op::Offset { pointer, count } => {
                    let pointee = b.types.inner(b.ty(pointer)).unwrap_or(TypeId::VOID);
                    let (start, stride) = (b.convert(pointer, TypeId::U64), memory.stride(b.types, pointee));
                    Some(advance(b, start, count, stride))
                }
                Op::AddressOf(place) => address(b, &mut memory, place),
                _ => None,
            };
            let Some(address) = address else { return Rewrite::Keep };
            let pointer = b.convert(address, b.ty(value));
            succeed(b, value, pointer)
        });
    });
}

fn address(b: &mut Builder, memory: &mut Memory, place: Value) -> Option<Value> {
    match b.function[place].op {
        Op::Deref(pointer) if matches!(b.types[b.ty(pointer)], Type::Pointer { .. }) => {
            Some(b.convert(pointer, TypeId::U64))
        }
        Op::Field { base, index } => {
            let (start, one) = (address(b, memory, base)?, b.i32(1));
            let offset = memory.of(b.types, b.ty(base)).offsets[index as usize];
            Some(advance(b, start, one, offset))
        }
        Op::Index { base, index } => {
            let (start, stride) = (address(b, memory, base)?, memory.of(b.types, b.ty(base)).stride);
            Some(advance(b, start, index, stride))
        }
        _ => None,
    }
}

fn advance(b: &mut Builder, start: Value, count: Value, stride: u32) -> Value {
    let (count, stride) = (b.convert(count, TypeId::U64), b.literal(Literal::from_bits(Scalar::U64, stride.into())));
    let bytes = b.binary(BinaryOp::Multiply, count, stride);
    b.binary(BinaryOp::Add, start, bytes)
}
