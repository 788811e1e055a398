//! Reads a constant buffer as plain words, where the target has no way to declare its packing.

use rustc_hash::FxHashMap;
use slangpad_ir::primitive::{BufferOp, Kind};
use slangpad_ir::simplify::remove_dead_code;
use slangpad_ir::{
    BinaryOp, Builder, DataLayout, GlobalKind, MatrixLayout, Module, Op, Primitive, Rewrite, Scalar, Type, TypeId,
    Types, Value, rewrite,
};
use slangpad_layout::{Memory, Options};

use super::retype::succeed;
use crate::for_each_function;

/// Each load from a constant buffer that `lacks` accepts becomes loads of bytes, and the buffer becomes an array of words
/// in scalar layout. Run `index_bytes_as_words` next.
pub fn read_as_words(module: &mut Module, options: &Options, lacks: &dyn Fn(&Types, TypeId) -> bool) {
    let mut buffers = FxHashMap::default();
    for id in module.globals.ids() {
        let (global, types) = (&mut module.globals[id], &mut module.types);
        if let Type::ConstantBuffer { element, layout } = types[global.ty]
            && global.kind == GlobalKind::Parameter
            && lacks(types, global.ty)
        {
            let mut memory = Memory::new(options.constant_rules(layout));
            let words = memory.size(types, element).div_ceil(4);
            let element = types.array(TypeId::U32, words);
            global.ty = types.intern(Type::ConstantBuffer { element, layout: DataLayout::Scalar });
            buffers.insert(id, (global.ty, memory));
        }
    }
    let Some(load) = Primitive::from_kind(Kind::Buffer(BufferOp::LoadBytes)).filter(|_| !buffers.is_empty()) else {
        return;
    };
    for_each_function(module, &mut |types, function| {
        rewrite(types, function, &mut |b, value| {
            if let Op::Load(place) = b.function[value].op
                && let Op::Deref(handle) = b.function[b.function.root(place)].op
                && let Op::Load(named) = b.function[handle].op
                && let Op::Global(global) = b.function[named].op
                && let Some((ty, memory)) = buffers.get_mut(&global)
            {
                let named = b.global(global, *ty);
                let mut reader = Reader { buffer: b.load(named), memory, load };
                let part = reader.locate(b, place);
                let loaded = reader.read(b, part);
                return succeed(b, value, loaded);
            }
            Rewrite::Keep
        });
        remove_dead_code(function);
    });
}

#[derive(Clone, Copy)]
struct Part {
    ty: TypeId,
    offset: Value,
    /// The distance between components, in a row of a column-major matrix.
    spread: Option<u32>,
}

struct Reader<'a> {
    buffer: Value,
    memory: &'a mut Memory,
    load: Primitive,
}

impl Reader<'_> {
    fn locate(&mut self, b: &mut Builder, place: Value) -> Part {
        let (base, index) = match b.function[place].op {
            Op::Field { base, index } => (base, b.u32(index)),
            Op::Index { base, index } => (base, b.convert(index, TypeId::U32)),
            _ => return Part { ty: b.ty(place), offset: b.u32(0), spread: None },
        };
        let whole = self.locate(b, base);
        self.member(b, whole, index)
    }

    fn member(&mut self, b: &mut Builder, whole: Part, index: Value) -> Part {
        let known = b.function.literal(index).map_or(0, |known| known.bits as u32);
        let (rules, footprint) = (self.memory.rules(), self.memory.of(b.types, whole.ty));
        let (stride, spread) = match b.types[whole.ty] {
            Type::Matrix { element, layout: MatrixLayout::ColumnMajor, .. } => {
                (rules.scalar_size(element), Some(footprint.stride))
            }
            _ => (whole.spread.unwrap_or(footprint.stride), None),
        };
        let stride = b.u32(stride);
        let distance = match footprint.offsets.get(known as usize) {
            Some(&offset) => b.u32(offset),
            None => b.binary(BinaryOp::Multiply, index, stride),
        };
        let ty = b.types.member(whole.ty, known).unwrap_or(TypeId::VOID);
        Part { ty, offset: b.binary(BinaryOp::Add, whole.offset, distance), spread }
    }

    fn read(&mut self, b: &mut Builder, part: Part) -> Value {
        if let Some(count) = b.types.member_count(part.ty) {
            let mut members = Vec::new();
            for index in 0..count {
                let index = b.u32(index);
                let member = self.member(b, part, index);
                members.push(self.read(b, member));
            }
            return b.construct(part.ty, members);
        }
        let stored = match b.types[part.ty] {
            Type::Scalar(Scalar::Bool) => {
                TypeId::scalar(Scalar::unsigned(8 * self.memory.rules().scalar_size(Scalar::Bool)))
            }
            Type::Pointer { .. } => TypeId::U64,
            _ => part.ty,
        };
        let loaded = b.primitive(self.load, vec![self.buffer, part.offset], stored);
        b.convert(loaded, part.ty)
    }
}
