//! Everything that treats a value as its bytes in the natural layout: `bit_cast`, `reinterpret`, the payloads of
//! interface values and the loads and stores of byte-address buffers. Values are taken apart into scalars and put
//! together again, so no target needs unions or byte pointers.

use slangpad_ir::primitive::{BufferOp, Kind};
use slangpad_ir::simplify::remove_dead_code;
use slangpad_ir::{BinaryOp, Direction, Function, MatrixLayout, Op, Parameter, Primitive, Scalar, Type, TypeId, Value};
use slangpad_layout::Rules;
use slangpad_source::Diagnostic;

use super::BodyLowerer;
use crate::interfaces::{HEADER_BYTES, HEADER_FIELDS};

/// The largest value that is taken apart.
const MAX_BYTES: u32 = 1 << 16;

/// A scalar, never a `bool`, at an offset in bytes.
#[derive(Clone, Copy)]
struct Piece {
    offset: u32,
    value: Value,
    scalar: Scalar,
}

/// Where the members of an aggregate are.
enum Spacing {
    Listed(Vec<u32>),
    /// The distance between members, and between the components of those members if they are not adjacent.
    Even(u32, Option<u32>),
}

impl Spacing {
    fn member(&self, index: u32) -> (u32, Option<u32>) {
        match *self {
            Self::Listed(ref offsets) => (offsets.get(index as usize).copied().unwrap_or(0), None),
            Self::Even(stride, inner) => (stride * index, inner),
        }
    }
}

fn size(scalar: Scalar) -> u32 {
    scalar.bits() / 8
}

impl BodyLowerer<'_, '_, '_> {
    pub(super) fn natural_size(&mut self, ty: TypeId) -> u32 {
        self.cx.byte_layout().size(&self.cx.module.types, ty)
    }

    /// `stride` overrides the distance between the components of a vector.
    fn spacing(&mut self, ty: TypeId, stride: Option<u32>) -> Spacing {
        let types = &self.cx.module.types;
        let footprint = self.cx.byte_layout().of(types, ty).clone();
        match types[ty] {
            Type::Struct(_) => Spacing::Listed(footprint.offsets),
            Type::Matrix { element, layout: MatrixLayout::ColumnMajor, .. } => {
                Spacing::Even(Rules::Natural.scalar_size(element), Some(footprint.stride))
            }
            _ => Spacing::Even(stride.unwrap_or(footprint.stride), None),
        }
    }

    /// The integers that a resource is made of, on the targets where it is plain data.
    fn handle_words(&mut self, ty: TypeId) -> Option<TypeId> {
        match if self.cx.module.types.is_resource(ty) { self.natural_size(ty) / 8 } else { 0 } {
            0 => None,
            1 => Some(TypeId::U64),
            len => Some(self.cx.module.types.vector(Scalar::U64, len as u8)),
        }
    }

    /// The scalar that stands for a leaf in memory.
    fn stored_scalar(&mut self, ty: TypeId) -> Option<Scalar> {
        match self.cx.module.types[ty] {
            Type::Scalar(Scalar::Bool) => Some(Scalar::U32),
            Type::Scalar(scalar) => Some(scalar),
            Type::Pointer { .. } => Some(Scalar::U64),
            _ => {
                let name = self.cx.module.types.spell(ty);
                self.cx.error(41014, format!("`{name}` is not plain bytes, so it cannot be reinterpreted"));
                None
            }
        }
    }

    fn is_too_large(&mut self, ty: TypeId) -> bool {
        let is_too_large = self.natural_size(ty) > MAX_BYTES;
        if is_too_large {
            let message = format!("a value that is treated as bytes may have at most {MAX_BYTES} of them");
            self.cx.report(Diagnostic::limit(self.cx.site, message));
        }
        is_too_large
    }

    /// The scalars of `value` by increasing offset.
    fn pieces(&mut self, value: Value) -> Vec<Piece> {
        let mut pieces = Vec::new();
        if !self.is_too_large(self.type_of(value)) {
            self.take_apart(value, 0, None, &mut pieces);
        }
        pieces.sort_by_cached_key(|piece| piece.offset as usize);
        pieces
    }

    fn take_apart(&mut self, value: Value, offset: u32, stride: Option<u32>, pieces: &mut Vec<Piece>) {
        let ty = self.type_of(value);
        if self.cx.module.types.member_count(ty).is_some() {
            let spacing = self.spacing(ty, stride);
            for (index, member) in (0..).zip(self.ir().members(value)) {
                let (at, stride) = spacing.member(index);
                self.take_apart(member, offset + at, stride, pieces);
            }
        } else if let Some(words) = self.handle_words(ty) {
            let words = self.ir().bitcast(value, words);
            self.take_apart(words, offset, None, pieces);
        } else if let Some(scalar) = self.stored_scalar(ty) {
            pieces.push(Piece { offset, value: self.convert_value(value, TypeId::scalar(scalar)), scalar });
        }
    }

    /// Builds a `ty` from the scalars that `fetch` finds at each offset.
    fn put_together(
        &mut self,
        ty: TypeId,
        offset: u32,
        stride: Option<u32>,
        fetch: &mut dyn FnMut(&mut Self, u32, Scalar) -> Value,
    ) -> Value {
        if let Some(words) = self.handle_words(ty) {
            let words = self.put_together(words, offset, None, fetch);
            return self.ir().bitcast(words, ty);
        }
        let Some(count) = self.cx.module.types.member_count(ty) else {
            let Some(scalar) = self.stored_scalar(ty) else { return self.ir().zero(ty) };
            let value = fetch(self, offset, scalar);
            return self.convert_value(value, ty);
        };
        if self.is_too_large(ty) {
            return self.ir().zero(ty);
        }
        let spacing = self.spacing(ty, stride);
        let member = |index| {
            let (at, stride) = spacing.member(index);
            let member = self.cx.module.types.member(ty, index).unwrap_or(TypeId::U32);
            self.put_together(member, offset + at, stride, fetch)
        };
        let members = (0..count).map(member).collect();
        self.ir().construct(ty, members)
    }

    /// The scalar at `offset` among `pieces`, with zeros for the bytes that they lack.
    fn gather(&mut self, pieces: &[Piece], offset: u32, scalar: Scalar) -> Value {
        let (ty, bits) = (TypeId::scalar(scalar), TypeId::scalar(Scalar::unsigned(scalar.bits())));
        let first = pieces.partition_point(|piece| piece.offset + size(piece.scalar) <= offset);
        let mut gathered = None;
        for piece in pieces[first..].iter().take_while(|piece| piece.offset < offset + size(scalar)) {
            if (piece.offset, size(piece.scalar)) == (offset, size(scalar)) {
                return self.ir().bitcast(piece.value, ty);
            }
            let part = self.ir().bitcast(piece.value, TypeId::scalar(Scalar::unsigned(piece.scalar.bits())));
            let part =
                self.with_constant(BinaryOp::ShiftRight, part, 8 * u64::from(offset.saturating_sub(piece.offset)));
            let part = self.ir().convert(part, bits);
            let part =
                self.with_constant(BinaryOp::ShiftLeft, part, 8 * u64::from(piece.offset.saturating_sub(offset)));
            gathered = Some(gathered.map_or(part, |earlier| self.ir().binary(BinaryOp::Or, earlier, part)));
        }
        match gathered {
            Some(gathered) => self.ir().bitcast(gathered, ty),
            None => self.ir().zero(ty),
        }
    }

    /// The bytes of `value` from `start` on, as a `to`.
    fn recast(&mut self, value: Value, start: u32, to: TypeId) -> Value {
        let pieces = self.pieces(value);
        self.put_together(to, start, None, &mut |b, offset, scalar| b.gather(&pieces, offset, scalar))
    }

    pub(super) fn reinterpret(&mut self, value: Value, to: TypeId) -> Value {
        let from = self.type_of(value);
        let types = &self.cx.module.types;
        let lanes = |ty| match types[ty] {
            Type::Scalar(scalar) if scalar != Scalar::Bool => Some((scalar.bits(), 0)),
            Type::Vector { element, len } if element != Scalar::Bool => Some((element.bits(), len)),
            _ => None,
        };
        if from == to || lanes(from).is_some() && lanes(from) == lanes(to) {
            return self.ir().bitcast(value, to);
        }
        self.recast(value, 0, to)
    }

    /// The `to` in the payload of an interface value.
    pub(super) fn unpack(&mut self, value: Value, to: TypeId) -> Value {
        self.call_repacker("unpack", to, vec![("value", value)], to, |b, parameters, to| {
            b.recast(parameters[0], HEADER_BYTES, to)
        })
    }

    /// The interface value of type `to` with the given id, and the bytes of `value` as its payload.
    pub(super) fn pack(&mut self, id: Value, value: Value, to: TypeId) -> Value {
        self.call_repacker("pack", self.type_of(value), vec![("value", value), ("id", id)], to, |b, parameters, to| {
            let pieces = b.pieces(parameters[0]);
            let (pair, zero) = (b.cx.module.types.vector(Scalar::U32, 2), b.ir().u32(0));
            let header = [b.ir().zero(pair), b.ir().construct(pair, vec![parameters[1], zero])];
            let words = b.cx.module.types.member_count(to).unwrap_or(0).saturating_sub(HEADER_FIELDS);
            let fields =
                header.into_iter().chain((0..words).map(|word| b.gather(&pieces, 4 * word, Scalar::U32))).collect();
            b.ir().construct(to, fields)
        })
    }

    /// Calls the function from the first argument's type to `to`, which `build` defines on first use.
    fn call_repacker(
        &mut self,
        verb: &str,
        subject: TypeId,
        arguments: Vec<(&str, Value)>,
        to: TypeId,
        build: fn(&mut BodyLowerer, &[Value], TypeId) -> Value,
    ) -> Value {
        let key = (self.type_of(arguments[0].1), to);
        let function = self.cx.repackers.get(&key).copied().unwrap_or_else(|| {
            let name = self.cx.module.types.as_struct(subject).map_or("Value", |subject| &subject.name);
            let parameters =
                arguments.iter().map(|&(name, value)| Parameter::new(name, self.type_of(value), Direction::In));
            let function = Function::new(format!("{verb}{name}"), parameters.collect(), to);
            let mut inner = BodyLowerer::new(self.cx, function);
            let parameters: Vec<_> = (0..arguments.len() as u32).map(|index| inner.ir().parameter(index)).collect();
            let result = build(&mut inner, &parameters, to);
            inner.ir().statement(Op::Return(Some(result)));
            let mut function = inner.function;
            remove_dead_code(&mut function);
            self.cx.module.functions.push(function)
        });
        self.cx.repackers.insert(key, function);
        self.ir().call(function, arguments.into_iter().map(|(_, value)| value).collect(), to)
    }

    pub(super) fn load_bytes(&mut self, buffer: Value, start: Value, ty: TypeId) -> Value {
        let Some(row) = Primitive::from_kind(Kind::Buffer(BufferOp::LoadBytes)) else { return self.ir().zero(ty) };
        self.put_together(ty, 0, None, &mut |b, offset, scalar| {
            let offset = b.with_constant(BinaryOp::Add, start, offset.into());
            b.ir().primitive(row, vec![buffer, offset], TypeId::scalar(scalar))
        })
    }

    pub(super) fn store_bytes(&mut self, buffer: Value, start: Value, value: Value) {
        let Some(row) = Primitive::from_kind(Kind::Buffer(BufferOp::StoreBytes)) else { return };
        for piece in self.pieces(value) {
            let offset = self.with_constant(BinaryOp::Add, start, piece.offset.into());
            self.ir().primitive(row, vec![buffer, offset, piece.value], TypeId::VOID);
        }
    }
}
