//! Ray tracing: payloads, ray queries and hit objects. A task shader's payload is handed over in the same way.

use slangpad_ir::primitive::Kind;
use slangpad_ir::{Primitive, Scalar, Type, TypeId, Value};
use slangpad_passes::shading::marks;
use spv::{Capability, Op, StorageClass};

use super::assembly::{Id, Operand, operands};
use super::generator::Generator;
use super::globals::payload_class;
use super::places::Slot;

impl Generator<'_> {
    /// The variable of this entry point that is in one of these classes, and at `location` if it has one.
    fn payload(&mut self, classes: &[StorageClass], location: Option<i64>) -> Option<Id> {
        let id = self.shader.used.iter().copied().find(|&id| {
            let global = &self.module.globals[id];
            payload_class(global).is_some_and(|class| classes.contains(&class))
                && marks::number_of(global, marks::LOCATION) == location
        })?;
        if let Slot::Place(place) = self.global(id) { Some(place.base) } else { None }
    }

    /// The last argument is the location of the payload.
    pub(super) fn send(&mut self, op: Op, arguments: &[Value]) {
        use StorageClass::{CallableDataKHR, HitObjectAttributeNV, RayPayloadKHR};
        let Some((&location, rest)) = arguments.split_last() else { return };
        let (mut operands, location) =
            (self.ray_operands(rest), self.body.function.literal(location).map(|it| it.as_i64()));
        let payload = self.payload(&[RayPayloadKHR, CallableDataKHR, HitObjectAttributeNV], location);
        operands.push(payload.unwrap_or_else(|| self.unsupported("this payload")).into());
        self.perform(op, operands);
    }

    /// A ray query or a hit object is passed as its variable.
    fn ray_operands(&mut self, arguments: &[Value]) -> Vec<Operand> {
        let operand = |&argument: &Value| {
            let ty = self.ty(argument);
            let is_object = self.module.types.is_resource(ty) && !self.is_descriptors(ty);
            if is_object { self.pointer_to(argument) } else { self.value(argument) }
        };
        operands![; arguments.iter().map(operand)]
    }

    pub(super) fn dispatch_mesh(&mut self, counts: &[Value]) {
        let mut operands = self.values(counts);
        operands.extend(self.payload(&[StorageClass::TaskPayloadWorkgroupEXT], None));
        self.terminate(Op::EmitMeshTasksEXT, operands![; operands]);
    }

    /// Gives `read` the type to read a `ty` as: ray tracing has its transforms only as four vectors of three.
    pub(super) fn oriented(&mut self, ty: TypeId, read: impl FnOnce(&mut Self, Id) -> Id) -> Id {
        let result = self.plain(ty);
        if !matches!(self.module.types[ty], Type::Matrix { rows: 3, .. }) {
            return read(self, result);
        }
        let column = self.numeric(Scalar::F32, 3);
        let transform = self.declare_type(Op::TypeMatrix, operands![column, 4]);
        let transform = read(self, transform);
        self.compute(Op::Transpose, result, operands![transform])
    }

    /// An instruction on a ray query or a hit object. `hit` says whether it asks about the committed hit.
    pub(super) fn inquire(&mut self, op: Op, hit: Option<bool>, arguments: &[Value], ty: TypeId) -> Option<Id> {
        if op == Op::RayQueryGetIntersectionClusterIdNV {
            self.require(Capability::RayTracingClusterAccelerationStructureNV);
        }
        let mut operands = self.ray_operands(arguments);
        operands.extend(hit.map(|is_committed| Operand::from(self.u32(is_committed.into()))));
        if ty == TypeId::VOID {
            self.perform(op, operands);
            return None;
        }
        Some(self.oriented(ty, |this, ty| this.compute(op, ty, operands)))
    }

    pub(super) fn hit_object(&mut self, op: Op, primitive: Primitive, arguments: &[Value], ty: TypeId) -> Option<Id> {
        if primitive.name().contains("Motion") {
            self.require(Capability::RayTracingMotionBlurNV);
        }
        if primitive.kind() == Kind::Spelled {
            return self.inquire(op, None, arguments, ty);
        }
        self.send(op, arguments);
        None
    }

    /// The operands are a hit object, or a hint and its width, or all three.
    pub(super) fn reorder(&mut self, arguments: &[Value]) {
        self.require(Capability::ShaderInvocationReorderNV);
        let op = if arguments.len() == 2 { Op::ReorderThreadWithHintNV } else { Op::ReorderThreadWithHitObjectNV };
        let operands = self.ray_operands(arguments);
        self.perform(op, operands);
    }
}
