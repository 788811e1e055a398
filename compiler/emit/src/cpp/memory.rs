//! Operations on buffers, and loads from memory that nothing writes, which CUDA can serve from its read-only cache.

use slangpad_ir::primitive::BufferOp;
use slangpad_ir::{Access, BufferKind, Op, Scalar, Type, TypeId, Value};
use slangpad_passes::effects::Memory;

use super::Cpp;
use super::operations::part_of;
use super::types::Shape;
use crate::writer::{Expr, Writer, list};

/// Longer arrays are copied as they are, since the compiler may then avoid the copy.
const LONGEST_CACHED_ARRAY: u32 = 16;

impl Cpp {
    pub(super) fn buffer(&mut self, w: &mut Writer, op: BufferOp, arguments: &[Value], ty: TypeId) -> Option<Expr> {
        let (function, types) = (w.function(), &w.module.types);
        let &buffer = arguments.first()?;
        let Type::Buffer { kind, element, access, .. } = types[function.ty(buffer)] else { return None };
        Some(match (op, arguments) {
            (BufferOp::Length, _) => {
                let buffer = w.operand(self, buffer);
                Expr::call(&self.ty(w, ty), &[w.member(&buffer, "count")])
            }
            (BufferOp::Stride, _) => Expr::atom(format!("{}(sizeof({}))", self.ty(w, ty), self.ty(w, element))),
            (BufferOp::Counter, _) if matches!(kind, BufferKind::Append | BufferKind::Consume) => {
                let buffer = w.operand(self, buffer);
                Expr::prefix("*", &w.member(&buffer, "counter"))
            }
            (BufferOp::Counter, _) => w.unsupported("the counter of a structured buffer"),
            (BufferOp::LoadBytes, &[_, offset]) => {
                let place = self.bytes(w, buffer, offset, ty);
                if self.cuda && access == Access::Read { self.cached(w, place, ty) } else { place }
            }
            (BufferOp::StoreBytes, &[_, offset, value]) => {
                let place = self.bytes(w, buffer, offset, function.ty(value));
                Expr::atom(format!("{place} = {}", w.operand(self, value)))
            }
            _ => return None,
        })
    }

    /// The place of a `ty` in a byte-address buffer.
    pub(super) fn bytes(&mut self, w: &mut Writer, buffer: Value, offset: Value, ty: TypeId) -> Expr {
        let (buffer, method) = (w.operand(self, buffer), format!("at<{}>", self.ty(w, ty)));
        Expr::call(&w.member(&buffer, &method).text, &[w.operand(self, offset)])
    }

    /// `None` for any place but one in a read-only buffer on CUDA.
    pub(super) fn read_only_load(&mut self, w: &mut Writer, place: Value) -> Option<Expr> {
        let function = w.function();
        let in_buffer = matches!(function[function.root(place)].op, Op::Element { .. } | Op::Deref(_));
        if !self.cuda || !in_buffer || Memory::of(w.module, function, place) != Memory::ReadOnly {
            return None;
        }
        let text = w.operand(self, place);
        Some(self.cached(w, text, function.ty(place)))
    }

    fn cached(&mut self, w: &mut Writer, place: Expr, ty: TypeId) -> Expr {
        let types = &w.module.types;
        if let Some(shape) = Shape::of(types, ty) {
            return self.cached_shape(w, place, shape);
        }
        let Some(count) = types.member_count(ty) else { return place };
        let is_array = types.as_struct(ty).is_none();
        if is_array && count > LONGEST_CACHED_ARRAY {
            return place;
        }
        let name = self.ty(w, ty);
        self.load_helper(w, &name, place, &mut |cpp, w| {
            let member = |index| {
                let whole = Expr::atom("from");
                let member = match types[ty] {
                    Type::Struct(id) => whole.member(&w.field_name(id, index)),
                    _ => whole.index(&Expr::atom(index.to_string())),
                };
                w.member_type(ty, index).map_or_else(Expr::default, |ty| cpp.cached(w, member, ty))
            };
            let members = list((0..count).map(member));
            if is_array { format!("{{{members}}}") } else { members }
        })
    }

    fn cached_shape(&mut self, w: &mut Writer, place: Expr, shape: Shape) -> Expr {
        let is_builtin = matches!(shape, Shape { rows: 0, len: 0 | 2, .. })
            || matches!(shape, Shape { rows: 0, len: 4, scalar } if scalar.bits() < 64);
        match shape.scalar {
            Scalar::Bool => place,
            Scalar::F16 if shape.is_scalar() => {
                Expr::atom(format!("__builtin_bit_cast(half, __ldg(&{}))", w.member(&place, "bits")))
            }
            Scalar::F16 if is_builtin => {
                let name = self.shape(w, shape);
                let words = (0..shape.len / 2).map(|word| format!("__ldg((const unsigned*)&from + {word})"));
                let words = format!("uint{}{{{}}}", shape.len / 2, list(words));
                let (load, _) = self.own_name(w, "load");
                let signature = format!("{name} {load}(const {name}& from)");
                self.helper(w, signature, &mut |_, _| format!("return __builtin_bit_cast({name}, ({words}));"));
                Expr::call(&load, &[place])
            }
            _ if is_builtin => Expr::call("__ldg", &[place.address()]),
            _ => {
                let name = self.shape(w, shape);
                self.load_helper(w, &name, place, &mut |cpp, w| {
                    let part = |index| {
                        let (part, shape) = part_of(&(Expr::atom("from"), shape), index);
                        cpp.cached_shape(w, part, shape)
                    };
                    let parts = list((0..shape.count()).map(part));
                    if shape.rows > 0 { format!("{{{parts}}}") } else { parts }
                })
            }
        }
    }

    /// A call of the overload that loads a `ty` from `parts`.
    fn load_helper(
        &mut self,
        w: &mut Writer,
        ty: &str,
        place: Expr,
        parts: &mut dyn FnMut(&mut Self, &mut Writer) -> String,
    ) -> Expr {
        let (name, _) = self.own_name(w, "load");
        self.helper(w, format!("{ty} {name}(const {ty}& from)"), &mut |cpp, w| {
            format!("return {{{}}};", parts(cpp, w))
        });
        Expr::call(&name, &[place])
    }
}
