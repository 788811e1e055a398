//! Atomic operations. What the target has no instruction for is a loop around compare-and-swap on the value's bits.

use slangpad_ir::primitive::AtomicOp;
use slangpad_ir::{BinaryOp, Primitive, Scalar, Value};

use super::Cpp;
use super::operations::{Operand, Operation};
use super::types::Shape;
use crate::writer::{Expr, Writer};

impl Cpp {
    pub(super) fn atomic(&mut self, w: &mut Writer, op: AtomicOp, (place, shape): Operand, values: &[Value]) -> Expr {
        let mut arguments = vec![place.address()];
        arguments.extend(w.operands(self, values));
        let (stem, cuda_name) = names(op);
        if self.cuda && shape.is_scalar() && has_instruction(op, shape.scalar) {
            self.need_architecture(if shape.scalar == Scalar::F64 { 60 } else { 0 });
            return Expr::call(cuda_name, &arguments);
        }
        let bits = shape.scalar.bits() * u32::from(shape.len.max(1));
        if shape.rows > 0 || !matches!(bits, 16 | 32 | 64) {
            return w.unsupported("an atomic operation on this type");
        }
        self.need_architecture(if self.cuda && bits == 16 { 70 } else { 0 });
        let (ty, (name, _)) = (self.shape(w, shape), self.own_name(w, &format!("atomic_{stem}")));
        let signature = match op {
            AtomicOp::Load => format!("{ty} {name}({ty}* place)"),
            AtomicOp::Store => format!("void {name}({ty}* place, {ty} value)"),
            AtomicOp::CompareExchange => format!("{ty} {name}({ty}* place, {ty} expected, {ty} value)"),
            _ => format!("{ty} {name}({ty}* place, {ty} value)"),
        };
        self.helper(w, signature, &mut |cpp, w| cpp.atomic_body(w, op, shape, Scalar::unsigned(bits)));
        Expr::call(&name, &arguments)
    }

    fn atomic_body(&mut self, w: &mut Writer, op: AtomicOp, shape: Shape, word: Scalar) -> String {
        let (stem, cuda_name) = names(op);
        let (ty, bits) = (self.shape(w, shape), self.scalar(w, word));
        let to_bits = |value: &str| format!("__builtin_bit_cast({bits}, {value})");
        let from_bits = |value: &str| format!("__builtin_bit_cast({ty}, {value})");
        let swap = if self.cuda { "atomicCAS" } else { "__sync_val_compare_and_swap" };
        let swap = |expected: &str, value: &str| format!("{swap}(({bits}*)place, {expected}, {})", to_bits(value));
        let load = format!("{bits} seen = *(volatile {bits}*)place");
        let operation = match op {
            AtomicOp::Load => return format!("{load};\nreturn {};", from_bits("seen")),
            AtomicOp::Store => return format!("*(volatile {bits}*)place = {};", to_bits("value")),
            AtomicOp::CompareExchange => return format!("return {};", from_bits(&swap(&to_bits("expected"), "value"))),
            AtomicOp::Add if self.cuda && shape.scalar == Scalar::F16 && shape.len <= 2 => {
                let (suffix, register) = if word == Scalar::U16 { ("", 'h') } else { ("x2", 'r') };
                self.need_architecture(60);
                return format!(
                    "{bits} old;\nasm volatile(\"atom.add.noftz.f16{suffix} %0, [%1], %2;\"\n    \
                     : \"={register}\"(old) : \"l\"(place), \"{register}\"({}) : \"memory\");\nreturn {};",
                    to_bits("value"),
                    from_bits("old")
                );
            }
            // The same instruction as for the unsigned type.
            AtomicOp::Exchange | AtomicOp::Add | AtomicOp::And | AtomicOp::Or | AtomicOp::Xor
                if self.cuda && shape == Shape::scalar(Scalar::I64) =>
            {
                return format!("return {cuda_name}(({bits}*)place, value);");
            }
            AtomicOp::Exchange => None,
            AtomicOp::Add => Some(Operation::Binary(BinaryOp::Add)),
            AtomicOp::And => Some(Operation::Binary(BinaryOp::And)),
            AtomicOp::Or => Some(Operation::Binary(BinaryOp::Or)),
            AtomicOp::Xor => Some(Operation::Binary(BinaryOp::Xor)),
            AtomicOp::Min | AtomicOp::Max => Primitive::from_name(stem).map(Operation::Primitive),
        };
        let operands = ["old", "value"].map(|name| (Expr::atom(name), shape));
        let next = match (op, operation) {
            (AtomicOp::Min, _) if shape.scalar.is_integer() => "value < old ? value : old".into(),
            (AtomicOp::Max, _) if shape.scalar.is_integer() => "value > old ? value : old".into(),
            (_, Some(operation)) => self.apply(w, operation, &operands, shape).text,
            (_, None) => "value".into(),
        };
        format!(
            "{load};\nfor (;;) {{\n    {ty} old = {}, next = {next};\n    {bits} found = {};\n    \
             if (found == seen) return old;\n    seen = found;\n}}",
            from_bits("seen"),
            swap("seen", "next")
        )
    }
}

/// Whether CUDA has the operation as a function on this type.
fn has_instruction(op: AtomicOp, scalar: Scalar) -> bool {
    match scalar {
        Scalar::I32 | Scalar::U32 | Scalar::U64 => !matches!(op, AtomicOp::Load | AtomicOp::Store),
        Scalar::I64 => matches!(op, AtomicOp::Min | AtomicOp::Max),
        Scalar::F32 => matches!(op, AtomicOp::Add | AtomicOp::Exchange),
        Scalar::F64 => op == AtomicOp::Add,
        _ => false,
    }
}

/// The operation's name in our helpers, and CUDA's function for it.
fn names(op: AtomicOp) -> (&'static str, &'static str) {
    match op {
        AtomicOp::Load => ("load", ""),
        AtomicOp::Store => ("store", ""),
        AtomicOp::Exchange => ("exchange", "atomicExch"),
        AtomicOp::CompareExchange => ("compare_exchange", "atomicCAS"),
        AtomicOp::Add => ("add", "atomicAdd"),
        AtomicOp::Min => ("min", "atomicMin"),
        AtomicOp::Max => ("max", "atomicMax"),
        AtomicOp::And => ("and", "atomicAnd"),
        AtomicOp::Or => ("or", "atomicOr"),
        AtomicOp::Xor => ("xor", "atomicXor"),
    }
}
