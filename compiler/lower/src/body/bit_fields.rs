//! Reads and writes bit fields by shifting and masking the field that they share.

use slangpad_check::Ty;
use slangpad_ir::{BinaryOp, Literal, Scalar, TypeId, Value};

use super::BodyLowerer;
use super::operand::Step;
use crate::types::BitRange;

impl<'a> BodyLowerer<'_, '_, 'a> {
    /// The field that holds a bit field, and that field's type.
    fn bit_field(&mut self, whole: Value, whole_type: Ty<'a>, step: Step) -> Option<(Value, Scalar, BitRange)> {
        let Step::Field(field) = step else { return None };
        let slot = self.cx.slot(whole_type, field);
        let range = slot.bits.filter(|range| range.width > 0)?;
        let backing = self.ir().field(whole, slot.index);
        Some((backing, self.cx.module.types.scalar_of(self.type_of(backing))?, range))
    }

    pub(super) fn read_bits(&mut self, whole: Value, whole_type: Ty<'a>, step: Step, ty: Ty<'a>) -> Value {
        let ty = self.cx.ty(ty);
        let Some((backing, scalar, BitRange { offset, width })) = self.bit_field(whole, whole_type, step) else {
            return self.ir().zero(ty);
        };
        let bits = self.ir().read(backing);
        let field = match self.cx.module.types.scalar_of(ty) {
            Some(signed) if signed.is_signed() => {
                // Moving the field to the top and back again extends its sign.
                let low = self.with_constant(BinaryOp::ShiftRight, bits, offset.into());
                let low = self.ir().convert(low, ty);
                let spare = u64::from(signed.bits().saturating_sub(width));
                let top = self.with_constant(BinaryOp::ShiftLeft, low, spare);
                self.with_constant(BinaryOp::ShiftRight, top, spare)
            }
            _ => {
                let low = self.with_constant(BinaryOp::ShiftRight, bits, offset.into());
                self.with_constant(BinaryOp::And, low, low_bits(width) & scalar.mask())
            }
        };
        self.ir().convert(field, ty)
    }

    pub(super) fn write_bits(&mut self, whole: Value, whole_type: Ty<'a>, step: Step, value: Value) {
        let Some((backing, scalar, BitRange { offset, width })) = self.bit_field(whole, whole_type, step) else {
            return;
        };
        let old = self.ir().load(backing);
        let kept = self.with_constant(BinaryOp::And, old, !(low_bits(width) << offset));
        let value = self.ir().convert(value, TypeId::scalar(scalar));
        let field = self.with_constant(BinaryOp::And, value, low_bits(width));
        let field = self.with_constant(BinaryOp::ShiftLeft, field, offset.into());
        let merged = self.ir().binary(BinaryOp::Or, kept, field);
        self.ir().store(backing, merged);
    }

    /// `left op constant` on an integer, leaving out a shift by, or a sum with, zero.
    pub(super) fn with_constant(&mut self, op: BinaryOp, left: Value, constant: u64) -> Value {
        if constant == 0 && matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight | BinaryOp::Add) {
            return left;
        }
        let scalar = self.cx.module.types.scalar_of(self.type_of(left)).unwrap_or(Scalar::U32);
        let right = self.ir().literal(Literal::from_bits(scalar, constant));
        self.ir().binary(op, left, right)
    }
}

fn low_bits(width: u32) -> u64 {
    u64::MAX >> (64 - width.clamp(1, 64))
}
