//! Builds structs, arrays, vectors, matrices, tuples and packs from their parts.

use slangpad_check::{DeclRef, Ty, TypeKind};
use slangpad_ir::{Constant, Op, Type, TypeId, Value};

use super::BodyLowerer;
use super::operand::{Operand, Step};

/// An array of more elements than this is filled by a loop.
const MAX_SPELLED_OUT: u32 = 16;

impl<'a> BodyLowerer<'_, '_, 'a> {
    /// Puts the elements of each pack among `operands` in its place.
    pub(super) fn flatten(&mut self, operands: Vec<Operand<'a>>) -> Vec<Operand<'a>> {
        if !operands.iter().any(|operand| operand.ty.is_pack()) {
            return operands;
        }
        let mut flat = Vec::new();
        for operand in operands {
            if operand.ty.is_pack() { flat.extend(self.elements(&operand)) } else { flat.push(operand) }
        }
        flat
    }

    /// A struct, an array, a vector or a matrix of concrete type.
    pub(super) fn aggregate(&mut self, parts: &[Operand<'a>], ty: Ty<'a>) -> Value {
        let lowered = self.cx.ty(ty);
        match ty.kind() {
            TypeKind::Named(named) if self.cx.module.types.as_struct(lowered).is_some() => {
                self.structure(parts, ty, named)
            }
            TypeKind::Array(element, _) => {
                let parts = self.flatten(parts.to_vec());
                let mut values: Vec<_> = parts.iter().map(|part| self.read_as(part, element)).collect();
                let len = self.cx.module.types.member_count(lowered).map_or(values.len(), |len| len as usize);
                if values.len() != len {
                    let zero = self.read(&Operand::nothing(element));
                    values.resize(len, zero);
                }
                self.ir().construct(lowered, values)
            }
            _ => {
                let parts = self.flatten(parts.to_vec());
                let values: Vec<_> = parts.iter().map(|part| self.read(part)).collect();
                self.assemble_numbers(&values, lowered)
            }
        }
    }

    fn structure(&mut self, parts: &[Operand<'a>], ty: Ty<'a>, named: DeclRef<'a>) -> Value {
        let (lowered, fields) = (self.cx.ty(ty), self.cx.checker.fields(named));
        let is_plain =
            parts.len() == fields.len() && fields.iter().all(|&field| self.cx.slot(ty, field).bits.is_none());
        let whole = (!is_plain).then(|| {
            let zero = self.ir().zero(lowered);
            Operand::new(ty, self.ir().variable("", lowered, Some(zero)))
        });
        let mut values = Vec::with_capacity(parts.len());
        for (&field, part) in fields.iter().zip(parts) {
            let field_type = self.cx.field_type(named, field);
            match &whole {
                Some(whole) => {
                    let target = self.step(whole.clone(), Step::Field(field), field_type);
                    self.write(&target, part);
                }
                None => values.push(self.read_as(part, field_type)),
            }
        }
        match whole {
            Some(whole) => self.read(&whole),
            None => self.ir().construct(lowered, values),
        }
    }

    /// A vector or a matrix from the components of `parts` in row order, with zeros for any that are missing. Vectors
    /// stay whole where they fit.
    pub(super) fn assemble_numbers(&mut self, parts: &[Value], ty: TypeId) -> Value {
        let (element, rows, columns) = match self.cx.module.types[ty] {
            Type::Vector { element, len } => (element, None, len),
            Type::Matrix { element, rows, columns, .. } => (element, Some(rows), columns),
            _ => return parts.first().copied().map_or(self.ir().zero(ty), |part| self.convert_value(part, ty)),
        };
        let row_type = self.cx.module.types.vector(element, columns);
        let mut pending: Vec<Value> = parts.iter().rev().copied().collect();
        let mut row = || {
            let (mut pieces, mut room) = (Vec::new(), u32::from(columns));
            while room > 0 {
                let part = pending.pop().unwrap_or_else(|| self.ir().zero(TypeId::scalar(element)));
                let part_type = self.type_of(part);
                let types = &mut self.cx.module.types;
                let len = types.member_count(part_type);
                if matches!(types[part_type], Type::Matrix { .. }) || len.is_some_and(|len| len > room || len == 1) {
                    pending.extend(self.ir().members(part).into_iter().rev());
                } else {
                    let piece_type = types.with_scalar(part_type, element);
                    pieces.push(self.convert_value(part, piece_type));
                    room -= len.unwrap_or(1).max(1);
                }
            }
            match pieces[..] {
                [whole] if self.type_of(whole) == row_type => whole,
                _ => self.ir().construct(row_type, pieces),
            }
        };
        let Some(rows) = rows else { return row() };
        let rows = (0..rows).map(|_| row()).collect();
        self.ir().construct(ty, rows)
    }

    /// An array with `value` in every element.
    pub(super) fn fill(&mut self, value: Value, ty: TypeId) -> Value {
        let len = self.cx.module.types.member_count(ty).unwrap_or(0);
        if self.function.constant(value).is_some_and(Constant::is_zero) {
            return self.ir().zero(ty);
        }
        if len <= MAX_SPELLED_OUT {
            return self.ir().construct(ty, vec![value; len as usize]);
        }
        let mut builder = self.ir();
        let (array, count) = (builder.push(Op::Variable { initial: None }, ty), builder.i32(len as i32));
        builder.counted_loop(count, |builder, index| {
            let element = builder.index(array, index);
            builder.store(element, value);
        });
        builder.load(array)
    }
}
