//! Where Metal's expressions differ from C's.

use slangpad_ir::primitive::{AtomicOp, BufferOp, Kind, Need};
use slangpad_ir::{AddressSpace, BinaryOp, GlobalKind, Literal, Op, Scalar, Type, TypeId, Types, Value};
use slangpad_layout::{Memory, Rules};

use super::Metal;
use super::types::{is_vector, space_name, vector};
use crate::shading::{TypeNames, atomic_scalar, has_unsized_array};
use crate::writer::{Dialect, Expr, Precedence, Writer, digits, list};

/// Metal's own may fail though the values are equal, and must then be tried again.
const COMPARE_EXCHANGE: &str =
    "template <typename Place, typename T> T atomic_compare_exchange(Place place, T expected, T value) {
    T found = expected;
    while (!atomic_compare_exchange_weak_explicit(place, &found, value, memory_order_relaxed, memory_order_relaxed) &&
           found == expected) {}
    return found;
}";

impl Dialect for Metal {
    fn type_name(&mut self, w: &mut Writer, ty: TypeId) -> String {
        self.name_of(w, ty)
    }

    fn literal(&mut self, w: &mut Writer, literal: Literal) -> Expr {
        let name = vector(w, literal.scalar, 1);
        let Some(digits) = digits(literal) else {
            let bits = self.literal(w, Literal::from_bits(Scalar::unsigned(literal.scalar.bits()), literal.bits));
            return Expr::call(&format!("as_type<{name}>"), &[bits]);
        };
        match literal.scalar {
            Scalar::Bool => Expr::atom(digits),
            Scalar::I32 | Scalar::I64 if literal.bits == 1 << (literal.scalar.bits() - 1) => {
                Expr::new(format!("{name}({}) - 1", literal.as_i64() + 1), Precedence::Sum)
            }
            Scalar::I32 => Expr::number(digits),
            Scalar::U32 => Expr::number(digits + "u"),
            Scalar::I64 => Expr::number(digits + "l"),
            Scalar::U64 => Expr::number(digits + "ul"),
            Scalar::F16 => Expr::number(digits + "h"),
            Scalar::F32 | Scalar::F64 => Expr::number(digits + "f"),
            _ => Expr::call(&name, &[Expr::number(digits)]),
        }
    }

    fn construct(&mut self, w: &mut Writer, ty: TypeId, parts: &[Expr]) -> Expr {
        let name = self.name_of(w, ty);
        match w.module.types.scalar_of(ty) {
            Some(_) => Expr::call(&name, parts),
            None => Expr::atom(format!("{name}{{{}}}", list(parts))),
        }
    }

    fn zero(&mut self, w: &mut Writer, ty: TypeId) -> Option<Expr> {
        match w.module.types[ty] {
            Type::Pointer { .. } => Some(Expr::new(format!("({})nullptr", self.name_of(w, ty)), Precedence::Prefix)),
            Type::Struct(_) | Type::Array { .. } => Some(Expr::atom(self.name_of(w, ty) + "{}")),
            _ => None,
        }
    }

    fn instruction(&mut self, w: &mut Writer, value: Value) -> Option<Expr> {
        let (types, function) = (&w.module.types, w.function());
        let ty = function.ty(value);
        let scalar = types.scalar_of(ty);
        Some(match function[value].op {
            // A packed vector becomes a plain one only when asked.
            Op::Load(source) if is_vector(types, ty) && space_of(w, source) == AddressSpace::Device => {
                self.cast(w, value)
            }
            Op::Field { base, .. } if is_vector(types, ty) && !function.is_place(base) && self.is_packed(w, base) => {
                self.cast(w, value)
            }
            Op::AddressOf(place) if !matches!(types[ty], Type::Pointer { space, .. } if space == space_of(w, place)) => {
                w.unsupported("a pointer to memory in another address space")
            }
            Op::Binary(BinaryOp::Remainder, left, right) if scalar.is_some_and(Scalar::is_float) => {
                Expr::call("fmod", &w.operands(self, &[left, right]))
            }
            // C++ widens these scalars before it computes with them.
            Op::Unary(..) | Op::Binary(..) if matches!(types[ty], Type::Scalar(scalar) if scalar.is_integer() && scalar.bits() < 32) => {
                self.cast(w, value)
            }
            Op::Select { condition, accept, reject } if function.ty(condition) != TypeId::BOOL => {
                Expr::call("select", &w.operands(self, &[reject, accept, condition]))
            }
            Op::Convert(operand) if scalar.is_none() || types.scalar_of(function.ty(operand)).is_none() => {
                Expr::call(&format!("reinterpret_cast<{}>", self.name_of(w, ty)), &[w.operand(self, operand)])
            }
            Op::Bitcast(operand) => {
                Expr::call(&format!("as_type<{}>", self.name_of(w, ty)), &[w.operand(self, operand)])
            }
            Op::Primitive { primitive, ref arguments } => match primitive.kind() {
                Kind::Buffer(BufferOp::Stride) => {
                    let element = types.inner(function.ty(arguments[0]))?;
                    Expr::atom(format!("{}u", Memory::new(Rules::C).stride(types, element)))
                }
                Kind::Buffer(BufferOp::Length) => w.unsupported("the length of a buffer"),
                Kind::Atomic(op) => self.atomic(w, op, arguments),
                Kind::Texture(op) => self.texture(w, op, arguments, ty)?,
                _ => return None,
            },
            // The fragment may go on running.
            Op::Discard => {
                w.line("discard_fragment();");
                Expr::atom(if function.result == TypeId::VOID { "return" } else { "return {}" })
            }
            _ => return None,
        })
    }

    fn can_hold(&self, types: &Types, ty: TypeId) -> bool {
        !types.contains_resource(ty) && !has_unsized_array(types, ty)
    }

    fn has_compound(&self, types: &Types, op: BinaryOp, ty: TypeId) -> bool {
        op != BinaryOp::Remainder || !types.scalar_of(ty).is_some_and(Scalar::is_float)
    }

    fn need(&mut self, _: &mut Writer, need: Need) {
        if let Need::Helper(helper) = need {
            self.definitions.helper(helper.name, helper.text);
        }
    }
}

impl Metal {
    /// An instruction as C has it, converted to its own type.
    fn cast(&mut self, w: &mut Writer, value: Value) -> Expr {
        Expr::call(&self.name_of(w, w.function().ty(value)), &[w.plain(self, value)])
    }

    fn is_packed(&self, w: &Writer, value: Value) -> bool {
        matches!(w.module.types[w.function().ty(value)], Type::Struct(id) if self.packed_structs.contains(&id))
    }

    fn atomic(&mut self, w: &mut Writer, op: AtomicOp, arguments: &[Value]) -> Expr {
        let (scalar, space) = (atomic_scalar(w, arguments[0]), space_of(w, arguments[0]));
        if scalar.bits() != 32 || space == AddressSpace::Thread {
            return w.unsupported("an atomic operation on anything but 32 bits of a buffer or of group-shared memory");
        }
        let mut operands = w.operands(self, arguments);
        let pointer = format!("({} atomic_{}*){}", space_name(space), scalar.name(), operands[0].address());
        operands[0] = Expr::new(pointer, Precedence::Prefix);
        let name = format!("{op:?}").to_ascii_lowercase();
        let name = match op {
            AtomicOp::CompareExchange => {
                self.definitions.helper("atomic_compare_exchange", COMPARE_EXCHANGE);
                return Expr::call("atomic_compare_exchange", &operands);
            }
            AtomicOp::Load | AtomicOp::Store | AtomicOp::Exchange => format!("atomic_{name}_explicit"),
            _ => format!("atomic_fetch_{name}_explicit"),
        };
        operands.push(Expr::atom("memory_order_relaxed"));
        Expr::call(&name, &operands)
    }
}

/// Constant memory, which is only ever read and never packed, counts as the thread's own.
fn space_of(w: &Writer, place: Value) -> AddressSpace {
    let function = w.function();
    match function[function.root(place)].op {
        Op::Global(global) if w.module.globals[global].kind == GlobalKind::GroupShared => AddressSpace::GroupShared,
        Op::Element { buffer: handle, .. } | Op::Deref(handle) => match w.module.types[function.ty(handle)] {
            Type::Pointer { space, .. } => space,
            Type::Buffer { .. } => AddressSpace::Device,
            _ => AddressSpace::Thread,
        },
        _ => AddressSpace::Thread,
    }
}
