//! Conversions: first between checked types, which tell optionals and interfaces apart, then between IR types.

use slangpad_check::{Ty, TypeKind};
use slangpad_ir::{BinaryOp, Op, Type, TypeId, Value};

use super::BodyLowerer;
use super::operand::{Operand, Step};
use crate::interfaces::closed;
use crate::types::{element_types, is_nullable};

impl<'a> BodyLowerer<'_, '_, 'a> {
    pub(super) fn read_as(&mut self, operand: &Operand<'a>, ty: Ty<'a>) -> Value {
        if operand.ty == ty {
            return self.read(operand);
        }
        let converted = self.convert(operand, ty);
        self.read(&converted)
    }

    /// `operand` as a `to`, still to be read or written. A struct is seen as its base through its first field.
    pub(super) fn view(&mut self, operand: Operand<'a>, to: Ty<'a>) -> Operand<'a> {
        match self.base_of(&operand, to) {
            Some(base) => self.view(base, to),
            None => operand.converted(to),
        }
    }

    fn base_of(&mut self, operand: &Operand<'a>, to: Ty<'a>) -> Option<Operand<'a>> {
        let derived = operand.ty.as_named().filter(|from| to.as_named().is_some_and(|to| to.id != from.id))?;
        let &first = self.cx.checker.fields(derived).first()?;
        let base = self.cx.checker.decl(first).syntax.is_none().then(|| self.cx.field_type(derived, first))?;
        Some(self.step(operand.clone(), Step::Field(first), base))
    }

    /// Reads `operand` as a `to`. From an interface to a concrete type, the caller knows that that is what it holds.
    pub(super) fn convert(&mut self, operand: &Operand<'a>, to: Ty<'a>) -> Operand<'a> {
        let from = operand.ty;
        if from == to {
            return operand.clone();
        }
        if to.is_void() {
            self.discard(operand);
            return Operand::nothing(to);
        }
        if let Some(inner) = operand.narrowed() {
            return self.convert(inner, to);
        }
        if let Some(base) = self.base_of(operand, to) {
            return self.convert(&base, to);
        }
        let value = match (from.kind(), to.kind()) {
            _ if closed(from) == closed(to) && !from.has_opened() => self.settle(operand),
            _ if from.has_opened() && self.decided(from) == to => {
                let union = self.settle(operand);
                self.take_case(union, from, to)
            }
            _ if from.has_opened() || to.has_opened() => {
                return self
                    .split(std::slice::from_ref(operand), to, &mut |b, operands, to| b.convert(&operands[0], to));
            }
            _ if from.is_interface() && to.is_interface() => {
                let opened = self.open_anonymously(operand.clone());
                return self.convert(&opened, to);
            }
            _ if to.is_interface() && self.is_a(from, to) => {
                let value = self.read(operand);
                self.inject(value, from, to)
            }
            // A case that a run-time test has ruled out, on its way back from a base interface.
            _ if to.is_interface() => return Operand::nothing(to),
            _ if from.is_interface() => {
                let union = self.settle(operand);
                self.take_case(union, from, to)
            }
            (TypeKind::Optional(inner), TypeKind::Optional(wanted)) => {
                let optional = self.freeze(operand.clone());
                let has_value = self.has_value(&optional);
                self.choose(has_value, to, &mut |b, present| {
                    if !present {
                        return Operand::nothing(to);
                    }
                    let value = b.step(optional.clone(), Step::Unwrap, inner);
                    b.some(&value.converted(wanted), to)
                })
            }
            _ if element_types(from).is_some() && element_types(to).is_some() => {
                let whole = self.freeze(operand.clone());
                let elements = self.elements(&whole).into_iter().zip(element_types(to).unwrap_or_default());
                return Operand::parts(to, elements.map(|(element, &ty)| element.converted(ty)).collect());
            }
            (TypeKind::Array(element, Some(_)), TypeKind::Array(wanted, Some(_))) => {
                let whole = self.read(operand);
                let elements = self.ir().members(whole).into_iter();
                return Operand::parts(
                    to,
                    elements.map(|value| Operand::new(element, value).converted(wanted)).collect(),
                );
            }
            _ => {
                let (value, ty) = (self.read(operand), self.cx.ty(to));
                self.convert_value(value, ty)
            }
        };
        Operand::new(to, value)
    }

    pub(super) fn some(&mut self, value: &Operand<'a>, optional: Ty<'a>) -> Operand<'a> {
        let value = match optional.kind() {
            TypeKind::Optional(inner) => self.read_as(value, inner),
            _ => self.read(value),
        };
        if is_nullable(optional) {
            return Operand::new(optional, value);
        }
        let (ty, present) = (self.cx.ty(optional), self.ir().bool(true));
        Operand::new(optional, self.ir().construct(ty, vec![value, present]))
    }

    pub(super) fn has_value(&mut self, optional: &Operand<'a>) -> Value {
        let whole = self.settle(optional);
        let flag = if is_nullable(optional.ty) { whole } else { self.ir().field(whole, 1) };
        let flag = self.ir().read(flag);
        self.convert_value(flag, TypeId::BOOL)
    }

    /// Between scalars, vectors, matrices and pointers, in any shapes that the checker allows.
    pub(super) fn convert_value(&mut self, value: Value, to: TypeId) -> Value {
        let from = self.type_of(value);
        if from == to {
            return value;
        }
        let types = &mut self.cx.module.types;
        let reshaped = match (types[from].clone(), types[to].clone()) {
            (Type::Scalar(_), Type::Scalar(_)) | (Type::Pointer { .. }, Type::Pointer { .. }) => value,
            (Type::Pointer { .. }, _) if to == TypeId::BOOL => {
                let null = self.ir().zero(from);
                self.ir().binary(BinaryOp::NotEqual, value, null)
            }
            (Type::Pointer { .. }, Type::Scalar(_)) | (Type::Scalar(_), Type::Pointer { .. }) => {
                self.ir().convert(value, TypeId::U64)
            }
            (Type::Scalar(_), Type::Vector { element, .. } | Type::Matrix { element, .. }) => {
                let scalar = self.ir().convert(value, TypeId::scalar(element));
                self.ir().splat(scalar, to)
            }
            (Type::Vector { .. } | Type::Matrix { .. }, Type::Scalar(_)) | (Type::Vector { len: 1, .. }, _) => {
                let first = self.ir().member(value, 0);
                self.convert_value(first, to)
            }
            (Type::Vector { len: have, .. }, Type::Vector { len, .. }) if len <= have => {
                let kept = self.ir().swizzle(value, (0..len).collect());
                if len == 1 { self.convert_value(kept, to) } else { kept }
            }
            (Type::Matrix { rows: height, columns: width, .. }, Type::Matrix { rows, columns, element, .. }) => {
                if (rows, columns) == (height, width) {
                    value
                } else {
                    let row_type = types.vector(element, columns);
                    let rows = (0..rows.min(height).into()).map(|row| {
                        let row = self.ir().member(value, row);
                        self.convert_value(row, row_type)
                    });
                    let rows = rows.collect();
                    self.ir().construct(to, rows)
                }
            }
            (Type::Vector { .. }, Type::Matrix { .. }) | (Type::Matrix { .. }, Type::Vector { .. }) => {
                self.assemble_numbers(&[value], to)
            }
            _ => {
                let (from, wanted) = (types.spell(from), types.spell(to));
                self.cx.unsupported(&format!("converting `{from}` to `{wanted}` at run time"));
                return self.ir().zero(to);
            }
        };
        match self.function[reshaped].op {
            Op::Splat(scalar) if self.type_of(reshaped) != to && self.function[reshaped].name.is_none() => {
                self.convert_value(scalar, to)
            }
            _ => self.ir().convert(reshaped, to),
        }
    }
}
