//! Makes byte-address buffers arrays of 32-bit words, for targets that have no others.

use rustc_hash::FxHashMap;
use slangpad_ir::primitive::{AtomicOp, BufferOp, Kind};
use slangpad_ir::{
    Arena, BinaryOp, BufferKind, Builder, Global, GlobalId, Module, Op, Rewrite, Scalar, Type, TypeId, Types, UnaryOp,
    Value, rewrite,
};

use super::atomics::atomic;
use super::retype::succeed;

/// Run it when each buffer is named directly. An atomic operation that words cannot do gets a second declaration of
/// the buffer, with other elements and the same binding.
pub fn index_bytes_as_words(module: &mut Module) {
    let mut views = FxHashMap::default();
    for id in module.reachable_with(&|op| matches!(op.kind(), Some(Kind::Buffer(_)))) {
        rewrite(&mut module.types, &mut module.functions[id], &mut |b, value| {
            let Op::Primitive { primitive, ref arguments } = b.function[value].op else { return Rewrite::Keep };
            let (Kind::Buffer(op), &[buffer, offset, ref rest @ ..]) = (primitive.kind(), &arguments.clone()[..])
            else {
                return Rewrite::Keep;
            };
            let bytes = Bytes { buffer, offset: b.convert(offset, TypeId::U32) };
            let result = match op {
                BufferOp::LoadBytes => bytes.load(b, b.ty(value)),
                BufferOp::StoreBytes => {
                    bytes.store(b, rest[0]);
                    return Rewrite::Remove;
                }
                BufferOp::AtomicBytes(op) => {
                    let ty = b.ty(value);
                    let is_bitwise = ty == TypeId::I32 && !matches!(op, AtomicOp::Min | AtomicOp::Max)
                        || ty == TypeId::F32 && matches!(op, AtomicOp::Exchange | AtomicOp::CompareExchange);
                    let unit = if is_bitwise { TypeId::U32 } else { ty };
                    let buffer = view(b, &mut module.globals, &mut views, buffer, unit);
                    let size = b.types.scalar_of(unit).map_or(4, |scalar| scalar.bits() / 8);
                    let index = constant(b, BinaryOp::Divide, bytes.offset, size);
                    let place = b.element(buffer, index);
                    atomic(b, op, place, rest, ty)
                }
                _ => return Rewrite::Keep,
            };
            succeed(b, value, result)
        });
    }
}

struct Bytes {
    buffer: Value,
    offset: Value,
}

impl Bytes {
    fn word(&self, b: &mut Builder, later: u32) -> Value {
        let index = constant(b, BinaryOp::Divide, self.offset, 4);
        let index = if later > 0 { constant(b, BinaryOp::Add, index, later) } else { index };
        if matches!(b.types[b.ty(self.buffer)], Type::ConstantBuffer { .. }) {
            let words = b.deref(self.buffer);
            return b.index(words, index);
        }
        b.element(self.buffer, index)
    }

    /// How many bits of its word come before the offset.
    fn shift(&self, b: &mut Builder) -> Value {
        let within = constant(b, BinaryOp::Remainder, self.offset, 4);
        constant(b, BinaryOp::Multiply, within, 8)
    }

    fn load(&self, b: &mut Builder, ty: TypeId) -> Value {
        let scalar = b.types.scalar_of(ty).unwrap_or(Scalar::U32);
        let word = self.word(b, 0);
        let mut bits = b.load(word);
        if scalar.bits() == 64 {
            let next = self.word(b, 1);
            let high = b.load(next);
            let [low, high] = [bits, high].map(|half| b.convert(half, TypeId::U64));
            let high = constant(b, BinaryOp::ShiftLeft, high, 32);
            bits = b.binary(BinaryOp::Or, low, high);
        } else if scalar.bits() < 32 {
            let shift = self.shift(b);
            bits = b.binary(BinaryOp::ShiftRight, bits, shift);
            bits = b.convert(bits, TypeId::scalar(Scalar::unsigned(scalar.bits())));
        }
        b.bitcast(bits, ty)
    }

    fn store(&self, b: &mut Builder, value: Value) {
        let scalar = b.types.scalar_of(b.ty(value)).unwrap_or(Scalar::U32);
        let bits = b.bitcast(value, TypeId::scalar(Scalar::unsigned(scalar.bits())));
        let (word, low) = (self.word(b, 0), b.convert(bits, TypeId::U32));
        if scalar.bits() < 32 {
            // Another thread may be writing the rest of the word.
            let (shift, mask) = (self.shift(b), b.u32(scalar.mask() as u32));
            let [mask, low] = [mask, low].map(|bits| b.binary(BinaryOp::ShiftLeft, bits, shift));
            let others = b.unary(UnaryOp::Not, mask);
            atomic(b, AtomicOp::And, word, &[others], TypeId::U32);
            atomic(b, AtomicOp::Or, word, &[low], TypeId::U32);
            return;
        }
        b.store(word, low);
        if scalar.bits() == 64 {
            let high = constant(b, BinaryOp::ShiftRight, bits, 32);
            let (next, high) = (self.word(b, 1), b.convert(high, TypeId::U32));
            b.store(next, high);
        }
    }
}

fn constant(b: &mut Builder, op: BinaryOp, left: Value, right: u32) -> Value {
    let right = b.number(b.ty(left), right.into());
    b.binary(op, left, right)
}

/// The same buffer as `buffer`, with elements of type `unit`.
fn view(
    b: &mut Builder,
    globals: &mut Arena<GlobalId, Global>,
    views: &mut FxHashMap<(GlobalId, TypeId), GlobalId>,
    buffer: Value,
    unit: TypeId,
) -> Value {
    match b.function[buffer].op {
        _ if unit == TypeId::U32 => buffer,
        Op::Load(place) => {
            let place = view(b, globals, views, place, unit);
            b.load(place)
        }
        Op::Index { base, index } => {
            let base = view(b, globals, views, base, unit);
            b.index(base, index)
        }
        Op::Global(words) => {
            let view = *views.entry((words, unit)).or_insert_with(|| {
                let name = format!("{}_{}", globals[words].name, b.types.scalar_of(unit).map_or("", Scalar::name));
                globals.push(Global {
                    name,
                    ty: with_elements(b.types, globals[words].ty, unit),
                    ..globals[words].clone()
                })
            });
            b.global(view, globals[view].ty)
        }
        _ => buffer,
    }
}

fn with_elements(types: &mut Types, ty: TypeId, unit: TypeId) -> TypeId {
    let changed = match types[ty] {
        Type::Array { element, len } => Type::Array { element: with_elements(types, element, unit), len },
        Type::Buffer { access, layout, .. } => {
            Type::Buffer { kind: BufferKind::Structured, element: unit, access, layout }
        }
        _ => return ty,
    };
    types.intern(changed)
}
