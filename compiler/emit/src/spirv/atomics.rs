//! Atomic operations and barriers.

use slangpad_ir::primitive::{AtomicOp, BarrierOp};
use slangpad_ir::{Scalar, Stage, Value};
use spv::{Capability, MemorySemantics, Op, Scope, StorageClass};

use super::assembly::{Id, operands};
use super::generator::Generator;
use super::operators::by_kind;

impl Generator<'_> {
    pub(super) fn scope(&mut self, scope: Scope) -> Id {
        self.u32(scope as u32)
    }

    /// `None` for a store.
    pub(super) fn atomic(&mut self, op: AtomicOp, arguments: &[Value]) -> Option<Id> {
        let (place, (scalar, len)) = (self.place(arguments[0]), self.shape(self.ty(arguments[0])));
        let choices = match op {
            AtomicOp::Load => [Op::AtomicLoad; 3],
            AtomicOp::Store => [Op::AtomicStore; 3],
            AtomicOp::Exchange => [Op::AtomicExchange; 3],
            AtomicOp::CompareExchange => [Op::Nop, Op::AtomicCompareExchange, Op::AtomicCompareExchange],
            AtomicOp::Add => [Op::AtomicFAddEXT, Op::AtomicIAdd, Op::AtomicIAdd],
            AtomicOp::Min => [Op::AtomicFMinEXT, Op::AtomicSMin, Op::AtomicUMin],
            AtomicOp::Max => [Op::AtomicFMaxEXT, Op::AtomicSMax, Op::AtomicUMax],
            AtomicOp::And => [Op::Nop, Op::AtomicAnd, Op::AtomicAnd],
            AtomicOp::Or => [Op::Nop, Op::AtomicOr, Op::AtomicOr],
            AtomicOp::Xor => [Op::Nop, Op::AtomicXor, Op::AtomicXor],
        };
        let instruction = by_kind(scalar, [choices[0], choices[1], choices[2], Op::Nop]);
        if instruction == Op::Nop || len > 1 || scalar.is_integer() && scalar.bits() < 32 {
            return self.unsupported(format_args!("this atomic operation on `{}`", scalar.name()));
        }
        self.require_atomic(op, scalar);
        let scope = match place.class {
            StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT => Scope::Workgroup,
            StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer | StorageClass::Image => Scope::Device,
            _ => return self.unsupported("an atomic operation on memory that threads do not share"),
        };
        let (pointer, scope, relaxed) = (self.pointer_to(arguments[0]), self.scope(scope), self.u32(0));
        // A comparison has a second ordering, for when it fails, and takes the expected value last.
        let mut values = self.values(&arguments[1..]);
        values.extend((op == AtomicOp::CompareExchange).then_some(relaxed));
        let operands = operands![pointer, scope, relaxed; values.into_iter().rev()];
        if op == AtomicOp::Store {
            self.perform(instruction, operands);
            return None;
        }
        let ty = self.numeric(scalar, 1);
        Some(self.compute(instruction, ty, operands))
    }

    fn require_atomic(&mut self, op: AtomicOp, scalar: Scalar) {
        use Capability::*;
        self.require(match (op, scalar) {
            (_, Scalar::I64 | Scalar::U64) => Int64Atomics,
            (AtomicOp::Add, Scalar::F16) => AtomicFloat16AddEXT,
            (AtomicOp::Add, Scalar::F32) => AtomicFloat32AddEXT,
            (AtomicOp::Add, Scalar::F64) => AtomicFloat64AddEXT,
            (AtomicOp::Min | AtomicOp::Max, Scalar::F16) => AtomicFloat16MinMaxEXT,
            (AtomicOp::Min | AtomicOp::Max, Scalar::F32) => AtomicFloat32MinMaxEXT,
            (AtomicOp::Min | AtomicOp::Max, Scalar::F64) => AtomicFloat64MinMaxEXT,
            _ => return,
        });
        if (op, scalar) == (AtomicOp::Add, Scalar::F16) {
            self.require_extension("SPV_EXT_shader_atomic_float_add");
        }
    }

    /// The row's name starts with the memory that it orders.
    pub(super) fn barrier(&mut self, op: BarrierOp, name: &str) {
        let (shared, device) =
            (MemorySemantics::WORKGROUP_MEMORY, MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY);
        let (scope, memory) = match name.split('_').next() {
            Some("group") => (Scope::Workgroup, shared),
            Some("device") => (Scope::Device, device),
            Some("wave") => (Scope::Subgroup, shared | device),
            _ => (Scope::Device, shared | device),
        };
        let (scope, semantics) = match self.shader.entry_point.stage {
            // There, waiting is what makes the outputs of the other control points visible.
            Stage::Hull if op == BarrierOp::Group => (Scope::Invocation, MemorySemantics::empty()),
            _ => (scope, memory | MemorySemantics::ACQUIRE_RELEASE),
        };
        let ordering = [self.scope(scope), self.u32(semantics.bits())];
        let waiting = match op {
            BarrierOp::Fence => return self.perform(Op::MemoryBarrier, operands![; ordering]),
            BarrierOp::Wave => self.scope(Scope::Subgroup),
            BarrierOp::Group => self.scope(Scope::Workgroup),
        };
        self.perform(Op::ControlBarrier, operands![waiting; ordering]);
    }
}
