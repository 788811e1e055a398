//! Rows of the primitive table: those that their kind tells apart, and the rest by their [`Recipe`].

use slangpad_ir::primitive::{BufferOp, Kind, RayOp, StageOp};
use slangpad_ir::{BufferKind, Primitive, Scalar, Type, TypeId, Value};
use slangpad_layout::Rules;
use slangpad_passes::storage::Policy;
use spv::{BuiltIn, Capability, ExecutionMode, GlslStd450Op as Std, NonsemanticDebugprintfOp, Op, Scope, StorageClass};

use super::assembly::{Id, Operand, Section, operands};
use super::generator::Generator;
use super::operators::by_kind;
use super::places::Slot;
use super::recipes::{Own, Recipe, recipe};

impl Generator<'_> {
    pub(super) fn primitive(&mut self, primitive: Primitive, arguments: &[Value], ty: TypeId) -> Option<Slot> {
        match primitive.kind() {
            Kind::Texture(op) => return self.texture(op, arguments, ty),
            Kind::Atomic(op) => return self.atomic(op, arguments).map(Slot::Value),
            Kind::Buffer(op) => return Some(Slot::Value(self.buffer(op, arguments[0]))),
            Kind::NonUniform => return Some(self.slot(arguments[0])),
            Kind::Stage(StageOp::AttributeAtVertex) => {
                let (mut place, vertex) = (self.place(arguments[0]), self.value(arguments[1]));
                *place.indices.first_mut()? = vertex;
                return Some(Slot::Value(self.load(&place, ty)));
            }
            Kind::Barrier(op) => self.barrier(op, primitive.name()),
            Kind::Printf => self.print(arguments),
            Kind::Stage(StageOp::DispatchMesh) => self.dispatch_mesh(arguments),
            Kind::Ray(RayOp::Trace) => self.send(Op::TraceRayKHR, arguments),
            Kind::Ray(RayOp::Call) => self.send(Op::ExecuteCallableKHR, arguments),
            Kind::Ray(RayOp::TraceMotion) => {
                self.require(Capability::RayTracingMotionBlurNV);
                self.send(Op::TraceRayMotionNV, arguments);
            }
            _ => {
                return match recipe(primitive.name()) {
                    Some(Recipe::Own(Own::CombineSampler)) => Some(Slot::Combined(arguments[0], arguments[1])),
                    Some(recipe) => self.follow(recipe, primitive, arguments, ty).map(Slot::Value),
                    None => self.unsupported(format_args!("`{}`", primitive.name())),
                };
            }
        }
        None
    }

    fn buffer(&mut self, op: BufferOp, buffer: Value) -> Id {
        let (types, ty) = (&self.module.types, self.ty(buffer));
        match (op, &types[ty]) {
            (BufferOp::Length, &Type::Buffer { kind, .. }) => {
                let (block, uint) = (self.pointer_to(buffer), self.plain(TypeId::U32));
                let length = self.compute(Op::ArrayLength, uint, operands![block, 0]);
                if kind != BufferKind::ByteAddress {
                    return length;
                }
                let word = self.u32(4);
                self.compute(Op::IMul, uint, operands![length, word])
            }
            (BufferOp::Stride, &Type::Buffer { element, .. }) => {
                let rules = self.storage.contents(types, ty).unwrap_or(Rules::Std430);
                let stride = self.memory(rules).stride(types, element);
                self.u32(stride)
            }
            _ => self.unsupported("this operation on a buffer"),
        }
    }

    fn print(&mut self, arguments: &[Value]) {
        self.require_extension("SPV_KHR_non_semantic_info");
        let set = self.assembly.intern(Section::Imports, Op::ExtInstImport, None, operands!["NonSemantic.DebugPrintf"]);
        let (arguments, void) = (self.values(arguments), self.plain(TypeId::VOID));
        self.compute(Op::ExtInst, void, operands![set, NonsemanticDebugprintfOp::DebugPrintf as u32; arguments]);
    }

    /// An instruction whose result is a `ty`, or that has none if that is `void`.
    fn apply(&mut self, op: Op, ty: TypeId, operands: Vec<Operand>) -> Option<Id> {
        if op == Op::Nop {
            return self.unsupported("this function on this type");
        }
        if ty == TypeId::VOID {
            self.perform(op, operands);
            return None;
        }
        let ty = self.plain(ty);
        Some(self.compute(op, ty, operands))
    }

    fn follow(&mut self, recipe: Recipe, primitive: Primitive, arguments: &[Value], ty: TypeId) -> Option<Id> {
        let key = self.shape(arguments.first().map_or(ty, |&first| self.ty(first))).0;
        match recipe {
            Recipe::Extended(choices) => {
                let (shape, result) = (self.shape(ty), self.plain(ty));
                let mut operands = self.values(arguments);
                for (operand, &argument) in operands.iter_mut().zip(arguments).filter(|_| primitive.is_elementwise()) {
                    if let (scalar, 1) = self.shape(self.ty(argument)) {
                        *operand = self.splat(*operand, (scalar, shape.1));
                    }
                }
                Some(self.extended(by_kind(key, choices), result, operands))
            }
            // A vector of one is its scalar by now.
            Recipe::Core([Op::Dot, ..], _) if self.ty(arguments[0]) == ty => {
                Some(self.arithmetic(Op::FMul, ty, arguments))
            }
            Recipe::Core([Op::All | Op::Any, ..], _) if self.ty(arguments[0]) == ty => Some(self.value(arguments[0])),
            Recipe::Core([Op::Dot, ..], _) => Some(self.arithmetic(Op::Dot, ty, arguments)),
            Recipe::Core(choices, capability) => {
                self.require(capability);
                let operands = self.values(arguments);
                self.apply(by_kind(key, choices), ty, operands![; operands])
            }
            Recipe::Derivative(op, capability) => {
                self.require_derivatives();
                self.follow(Recipe::Core([op; 4], capability), primitive, arguments, ty)
            }
            Recipe::Group(op, capability) => {
                let mut operands = self.values(&arguments[..arguments.len().min(1)]);
                operands.extend(arguments.get(1).map(|&lane| self.value_as(lane, Scalar::U32)));
                self.across_wave(op, capability, ty, operands![; operands])
            }
            Recipe::Fold(choices, operation) => {
                let operands = operands![operation, self.value(arguments[0])];
                self.across_wave(by_kind(key, choices), Capability::GroupNonUniformArithmetic, ty, operands)
            }
            Recipe::Count(operation) => {
                let condition = self.value(arguments[0]);
                let operands = operands![operation, self.ballot(condition)];
                self.across_wave(Op::GroupNonUniformBallotBitCount, Capability::GroupNonUniformBallot, ty, operands)
            }
            Recipe::QuadSwap(direction) => {
                let operands = operands![self.value(arguments[0]), self.u32(direction)];
                self.across_wave(Op::GroupNonUniformQuadSwap, Capability::GroupNonUniformQuad, ty, operands)
            }
            Recipe::Variable(built_in) => Some(self.read_built_in(built_in, ty)),
            Recipe::Query(op, hit) => self.inquire(op, hit, arguments, ty),
            Recipe::HitObject(op) => self.hit_object(op, primitive, arguments, ty),
            Recipe::Terminator(op) => {
                self.terminate(op, Vec::new());
                None
            }
            Recipe::Own(own) => self.own(own, primitive, arguments, ty),
        }
    }

    fn across_wave(&mut self, op: Op, capability: Capability, ty: TypeId, operands: Vec<Operand>) -> Option<Id> {
        self.require(capability);
        let scope = self.scope(Scope::Subgroup);
        self.apply(op, ty, operands![scope; operands])
    }

    fn ballot(&mut self, condition: Id) -> Id {
        self.require(Capability::GroupNonUniformBallot);
        let (scope, ty) = (self.scope(Scope::Subgroup), self.numeric(Scalar::U32, 4));
        self.compute(Op::GroupNonUniformBallot, ty, operands![scope, condition])
    }

    fn read_built_in(&mut self, built_in: BuiltIn, ty: TypeId) -> Id {
        let is_integer = self.shape(ty).0.is_integer();
        // The stage passes declare this one as signed.
        let declared = if built_in == BuiltIn::PrimitiveId { TypeId::I32 } else { ty };
        let loaded = self.oriented(declared, |this, ty| {
            let variable = this.built_in(built_in, StorageClass::Input, ty, is_integer).base;
            this.compute(Op::Load, ty, operands![variable])
        });
        self.convert(loaded, self.shape(declared), self.shape(ty).0)
    }

    fn own(&mut self, own: Own, primitive: Primitive, arguments: &[Value], ty: TypeId) -> Option<Id> {
        let (result, shape) = (self.plain(ty), self.shape(ty));
        Some(match own {
            Own::Multiply => self.multiply(arguments[0], arguments[1], ty),
            Own::Saturate => {
                let operands = vec![self.value(arguments[0]), self.number(shape, 0.0), self.number(shape, 1.0)];
                self.extended(Std::NClamp, result, operands)
            }
            Own::Sign => {
                let (operand, from) = (self.value(arguments[0]), self.shape(self.ty(arguments[0])));
                let same = self.numeric(from.0, from.1);
                let sign = self.extended(if from.0.is_float() { Std::FSign } else { Std::SSign }, same, vec![operand]);
                self.convert(sign, from, shape.0)
            }
            Own::HalfToFloat => {
                let (word, pair) = (self.value(arguments[0]), self.numeric(Scalar::F32, 2));
                let halves = self.extended(Std::UnpackHalf2x16, pair, vec![word]);
                self.compute(Op::CompositeExtract, result, operands![halves, 0])
            }
            Own::FloatToHalf => {
                let parts = vec![self.value(arguments[0]), self.number((Scalar::F32, 1), 0.0)];
                let pair = self.numeric(Scalar::F32, 2);
                let pair = self.composite(pair, parts, true);
                self.extended(Std::PackHalf2x16, result, vec![pair])
            }
            Own::AsDouble => {
                let (words, pair) = (self.values(arguments), self.numeric(Scalar::U32, 2));
                let pair = self.composite(pair, words, true);
                self.extended(Std::PackDouble2x32, result, vec![pair])
            }
            Own::Clock => {
                self.require(Capability::ShaderClockKHR);
                let scope = self.scope(Scope::Device);
                self.compute(Op::ReadClockKHR, result, operands![scope])
            }
            Own::ActiveMask | Own::MaskedBallot => {
                let condition = match arguments.first() {
                    Some(&condition) => self.value(condition),
                    None => self.number((Scalar::Bool, 1), 1.0),
                };
                let ballot = self.ballot(condition);
                let low = self.compute(Op::CompositeExtract, result, operands![ballot, 0]);
                let mask = arguments.get(1).map(|&mask| self.value(mask));
                mask.map_or(low, |mask| self.compute(Op::BitwiseAnd, result, operands![low, mask]))
            }
            Own::MaskedShuffle => self.follow(recipe("wave_read_lane")?, primitive, &arguments[..2], ty)?,
            Own::Match => {
                self.require(Capability::GroupNonUniformPartitionedEXT);
                let operand = self.value(arguments[0]);
                self.compute(Op::GroupNonUniformPartitionEXT, result, operands![operand])
            }
            _ => return self.stage_operation(own, arguments, ty),
        })
    }

    fn stage_operation(&mut self, own: Own, arguments: &[Value], ty: TypeId) -> Option<Id> {
        let result = self.plain(ty);
        Some(match own {
            Own::Stream(op) => return self.apply(op, TypeId::VOID, Vec::new()),
            Own::Reorder => {
                self.reorder(arguments);
                return None;
            }
            Own::Subpass => self.read_subpass(arguments, ty),
            Own::Interlock(op) => {
                self.require(Capability::FragmentShaderPixelInterlockEXT);
                self.shader.modes.push((ExecutionMode::PixelInterlockOrderedEXT, Vec::new()));
                return self.apply(op, ty, Vec::new());
            }
            Own::Interpolate(op) => {
                let position = self.values(&arguments[1..]);
                self.interpolate(op, arguments[0], position, result)
            }
            Own::InterpolateSnapped => {
                let (sixteenths, pair) = (self.value_as(arguments[1], Scalar::F32), self.numeric(Scalar::F32, 2));
                let step = self.number((Scalar::F32, 2), 1.0 / 16.0);
                let offset = self.compute(Op::FMul, pair, operands![sixteenths, step]);
                self.interpolate(Std::InterpolateAtOffset, arguments[0], vec![offset], result)
            }
            Own::HitVertex => {
                let (corners, index) = (self.array_type(result, 3), self.value(arguments[0]));
                let place = self.built_in(BuiltIn::HitTriangleVertexPositionsKHR, StorageClass::Input, corners, false);
                self.load(&place.part(index), ty)
            }
            Own::NonOpaque => {
                let is_opaque = self.inquire(Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR, None, arguments, ty)?;
                self.compute(Op::LogicalNot, result, operands![is_opaque])
            }
            Own::VertexPositions(is_committed) => {
                self.require(Capability::RayQueryPositionFetchKHR);
                let (op, corners) = (Op::RayQueryGetIntersectionTriangleVertexPositionsKHR, self.ty(arguments[1]));
                let positions = self.inquire(op, Some(is_committed), &arguments[..1], corners)?;
                let place = self.place(arguments[1]);
                self.store(&place, corners, positions);
                return None;
            }
            _ => self.unsupported("this operation"),
        })
    }

    fn interpolate(&mut self, op: Std, input: Value, position: Vec<Id>, result: Id) -> Id {
        self.require(Capability::InterpolationFunction);
        let pointer = self.pointer_to(input);
        self.extended(op, result, [vec![pointer], position].concat())
    }

    /// A row of a Slang matrix is a column here, so the operands change sides.
    fn multiply(&mut self, left: Value, right: Value, ty: TypeId) -> Id {
        use Type::{Matrix, Scalar, Vector};
        let types = &self.module.types;
        let (op, operands) = match (&types[self.ty(left)], &types[self.ty(right)]) {
            (Matrix { .. }, Matrix { .. }) => (Op::MatrixTimesMatrix, [right, left]),
            (Matrix { .. }, Vector { .. }) => (Op::VectorTimesMatrix, [right, left]),
            (Vector { .. }, Matrix { .. }) => (Op::MatrixTimesVector, [right, left]),
            (Scalar(_), Matrix { .. }) => (Op::MatrixTimesScalar, [right, left]),
            (Matrix { .. }, Scalar(_)) => (Op::MatrixTimesScalar, [left, right]),
            _ => (Op::Nop, [left, right]),
        };
        self.arithmetic(op, ty, &operands)
    }
}
