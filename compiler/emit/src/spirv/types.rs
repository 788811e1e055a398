//! Types and constants.
//!
//! Offsets and strides are part of a SPIR-V type, and only memory that the host sees may have them, so one struct of
//! the program can be several types here. A pointer is a 64-bit address until it is dereferenced.

use slangpad_ir::{
    Access, AddressSpace, BufferKind, Constant, Decorations, Literal, MatrixLayout, Scalar, Struct, Type, TypeId, Types,
};
use slangpad_layout::{Memory, Options, Rules};
use slangpad_passes::shading::is_odd_matrix;
use slangpad_passes::storage::{Form, Policy};
use spv::{Capability, Decoration, ImageFormat, Op, StorageClass};

use super::assembly::{Id, Operand, Section, operands};
use super::generator::Generator;
use super::globals::memory_decorations;
use crate::shading::{dimensions, vulkan_rules};

/// The stride of an array whose elements are empty, which Vulkan does not allow to be zero.
const EMPTY_STRIDE: u32 = 16;

/// What a SPIR-V type says beyond the program's type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Layout {
    #[default]
    Plain,
    Packed(Rules),
    /// Packed, and the whole contents of a buffer.
    Block(Rules),
    /// A writable texture, or an array of them.
    Image(ImageFormat),
}

impl Layout {
    pub fn rules(self) -> Option<Rules> {
        if let Self::Packed(rules) | Self::Block(rules) = self { Some(rules) } else { None }
    }

    /// The layout of a field or an element.
    pub fn of_parts(self) -> Self {
        self.rules().map_or(self, Self::Packed)
    }
}

pub(super) struct Storage<'a>(pub &'a Options);

impl Policy for Storage<'_> {
    fn contents(&self, types: &Types, handle: TypeId) -> Option<Rules> {
        vulkan_rules(self.0, types, handle)
    }

    fn form(&self, types: &mut Types, ty: TypeId, rules: Rules) -> Form {
        match types[ty] {
            // Only a field can state the order of a matrix, and what a pointer refers to need not be a field.
            Type::Matrix { layout, .. } if is_odd_matrix(types, ty) || rules == Rules::Natural => {
                Form::Vectors { by_column: layout == MatrixLayout::ColumnMajor }
            }
            Type::Scalar(Scalar::Bool) | Type::Vector { element: Scalar::Bool, .. } => {
                Form::Converted(types.with_scalar(ty, Scalar::unsigned(8 * rules.scalar_size(Scalar::Bool))))
            }
            _ => Form::Same,
        }
    }
}

impl Generator<'_> {
    pub(super) fn declare_type(&mut self, op: Op, operands: Vec<Operand>) -> Id {
        self.assembly.intern(Section::Declarations, op, None, operands)
    }

    pub(super) fn memory(&mut self, rules: Rules) -> &mut Memory {
        self.memories.entry(rules).or_insert_with(|| Memory::new(rules))
    }

    /// A vector, or the scalar if `len` is 1.
    pub(super) fn numeric(&mut self, scalar: Scalar, len: u32) -> Id {
        if len > 1 {
            let element = self.plain(TypeId::scalar(scalar));
            return self.declare_type(Op::TypeVector, operands![element, len]);
        }
        match scalar {
            Scalar::Bool => return self.declare_type(Op::TypeBool, Vec::new()),
            Scalar::I8 | Scalar::U8 => self.require(Capability::Int8),
            Scalar::I16 | Scalar::U16 => self.require(Capability::Int16),
            Scalar::I64 | Scalar::U64 => self.require(Capability::Int64),
            Scalar::F16 => self.require(Capability::Float16),
            Scalar::F64 => self.require(Capability::Float64),
            Scalar::I32 | Scalar::U32 | Scalar::F32 => {}
        }
        if scalar.is_float() {
            self.declare_type(Op::TypeFloat, operands![scalar.bits()])
        } else {
            self.declare_type(Op::TypeInt, operands![scalar.bits(), u32::from(scalar.is_signed())])
        }
    }

    pub(super) fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.declare_type(Op::TypePointer, operands![class, pointee])
    }

    /// An array with no stride.
    pub(super) fn array_type(&mut self, element: Id, len: u32) -> Id {
        let len = self.u32(len.max(1));
        self.declare_type(Op::TypeArray, operands![element, len])
    }

    /// The type of a value.
    pub(super) fn plain(&mut self, ty: TypeId) -> Id {
        self.type_id(ty, Layout::Plain)
    }

    pub(super) fn type_id(&mut self, ty: TypeId, layout: Layout) -> Id {
        if let Some(&known) = self.type_ids.get(&(ty, layout)) {
            return known;
        }
        let id = self.translate_type(ty, layout);
        self.type_ids.insert((ty, layout), id);
        id
    }

    fn translate_type(&mut self, ty: TypeId, layout: Layout) -> Id {
        let types = &self.module.types;
        match types[ty] {
            Type::Void => self.declare_type(Op::TypeVoid, Vec::new()),
            Type::Scalar(scalar) => self.numeric(scalar, 1),
            Type::Vector { element, len } => self.numeric(element, len.into()),
            Type::Matrix { element, rows, columns, .. } => {
                let row = self.numeric(element, columns.into());
                self.declare_type(Op::TypeMatrix, operands![row, u32::from(rows)])
            }
            Type::Array { element, len } => self.array(element, len, layout),
            Type::Struct(id) => self.structure(ty, &types[id], layout),
            Type::Atomic(inner) => self.plain(inner),
            Type::Pointer { space: AddressSpace::Device, .. } => self.plain(TypeId::U64),
            Type::Pointer { .. } => self.unsupported("a pointer to anything but device memory"),
            Type::Buffer { element, .. } | Type::ConstantBuffer { element, .. } => self.block(ty, element),
            Type::Texture(texture) if texture.access == Access::Feedback => self.unsupported("a feedback texture"),
            Type::Texture(texture) => {
                let image = self.image_type(texture, layout);
                if texture.combined { self.declare_type(Op::TypeSampledImage, operands![image]) } else { image }
            }
            Type::Sampler { .. } => self.declare_type(Op::TypeSampler, Vec::new()),
            Type::Opaque(ref opaque) if opaque.name == "RayQuery" => {
                self.require(Capability::RayQueryKHR);
                self.declare_type(Op::TypeRayQueryKHR, Vec::new())
            }
            Type::Opaque(ref opaque) if opaque.name == "HitObject" => {
                self.require(Capability::ShaderInvocationReorderNV);
                self.declare_type(Op::TypeHitObjectNV, Vec::new())
            }
            Type::Opaque(ref opaque) if opaque.name == "RaytracingAccelerationStructure" => {
                if !self.shader.entry_point.stage.is_ray_tracing() {
                    self.require(Capability::RayQueryKHR);
                }
                self.declare_type(Op::TypeAccelerationStructureKHR, Vec::new())
            }
            Type::Opaque(ref opaque) => self.unsupported(format_args!("`{}`", opaque.name)),
            Type::String => self.unsupported("a string that is not a constant"),
            Type::ParameterBlock { .. } => self.unsupported("a parameter block that is not a shader parameter"),
        }
    }

    fn array(&mut self, element: TypeId, len: Option<u32>, layout: Layout) -> Id {
        let types = &self.module.types;
        // Descriptors come in arrays of one dimension.
        if let Type::Array { element, len: Some(inner) } = types[element]
            && self.is_descriptors(element)
        {
            return self.array(element, len.map(|len| len.saturating_mul(inner)), layout);
        }
        let inner = self.type_id(element, layout.of_parts());
        let Some(rules) = layout.rules() else {
            return match len {
                Some(len) => self.array_type(inner, len),
                None if types.is_resource(element) => {
                    self.require(Capability::RuntimeDescriptorArray);
                    self.declare_type(Op::TypeRuntimeArray, operands![inner])
                }
                None => self.unsupported("an unsized array outside a buffer"),
            };
        };
        let op = if len.is_some() { Op::TypeArray } else { Op::TypeRuntimeArray };
        let len = len.map(|len| self.u32(len.max(1)));
        let id = self.assembly.define(Section::Declarations, op, None, operands![inner; len], self.span);
        let stride = self.memory(rules).stride(types, element);
        self.decorate_with(id, Decoration::ArrayStride, if stride == 0 { EMPTY_STRIDE } else { stride });
        id
    }

    /// Whether `ty` is a resource that the host binds, or an array of them.
    pub(super) fn is_descriptors(&self, ty: TypeId) -> bool {
        let types = &self.module.types;
        let element = dimensions(types, ty).0;
        types.is_resource(element)
            && !matches!(&types[element], Type::Opaque(opaque) if opaque.name != "RaytracingAccelerationStructure")
    }

    fn structure(&mut self, ty: TypeId, definition: &Struct, layout: Layout) -> Id {
        let types = &self.module.types;
        let is_unsized = |ty| matches!(types[ty], Type::Array { len: None, .. });
        let has_tail = |ty| types.fields(ty).last().is_some_and(|field| is_unsized(field.ty));
        if definition.fields.iter().any(|field| has_tail(dimensions(types, field.ty).0)) {
            return self.unsupported("an unsized array in a nested struct");
        }
        let members: Vec<_> = definition.fields.iter().map(|field| self.type_id(field.ty, layout.of_parts())).collect();
        let outer = std::mem::replace(&mut self.span, definition.span);
        let id = self.assembly.define(Section::Declarations, Op::TypeStruct, None, operands![; members], self.span);
        // Mesa 22 refuses `OpCopyLogical` between structs of different names.
        self.name(id, &definition.name);
        if matches!(layout, Layout::Block(_)) || has_tail(ty) {
            self.decorate(id, Decoration::Block);
        }
        for (index, field) in (0..).zip(&definition.fields) {
            self.span = field.span;
            self.assembly.state(Section::Names, Op::MemberName, operands![id, index, &*field.name], self.span);
            if let Some(rules) = layout.rules() {
                let offset = self.memory(rules).of(types, ty).offsets[index as usize];
                self.place_member((id, index), field.ty, offset, rules, &field.decorations);
            }
        }
        self.span = outer;
        id
    }

    /// The type of a buffer's variable: its struct itself, or else a struct of one member.
    fn block(&mut self, handle: TypeId, contents: TypeId) -> Id {
        let types = &self.module.types;
        let rules = self.storage.contents(types, handle).unwrap_or(Rules::Std430);
        let member = match types[handle] {
            Type::Buffer { kind, .. } if kind != BufferKind::Storage => {
                self.array(contents, None, Layout::Packed(rules))
            }
            _ if types.as_struct(contents).is_some() => return self.type_id(contents, Layout::Block(rules)),
            _ => self.type_id(contents, Layout::Packed(rules)),
        };
        let id = self.assembly.define(Section::Declarations, Op::TypeStruct, None, operands![member], self.span);
        self.name(id, "Buffer");
        self.decorate(id, Decoration::Block);
        self.place_member((id, 0), contents, 0, rules, &Decorations::default());
        id
    }

    /// `ty` is the member's type, or that of its elements.
    fn place_member(&mut self, member: (Id, u32), ty: TypeId, offset: u32, rules: Rules, given: &Decorations) {
        let types = &self.module.types;
        let mut decorations = vec![(Decoration::Offset, Some(offset))];
        let element = dimensions(types, ty).0;
        if let Type::Matrix { layout, .. } = types[element] {
            let order = if layout == MatrixLayout::RowMajor { Decoration::ColMajor } else { Decoration::RowMajor };
            let stride = self.memory(rules).of(types, element).stride;
            decorations.extend([(order, None), (Decoration::MatrixStride, Some(stride))]);
        }
        decorations.extend(memory_decorations(given).map(|decoration| (decoration, None)));
        for (decoration, number) in decorations {
            let operands = operands![member.0, member.1, decoration; number];
            self.assembly.state(Section::Decorations, Op::MemberDecorate, operands, self.span);
        }
    }

    fn declare_constant(&mut self, op: Op, ty: Id, operands: Vec<Operand>) -> Id {
        let id = self.assembly.intern(Section::Declarations, op, Some(ty), operands);
        self.constants.insert(id);
        id
    }

    pub(super) fn literal(&mut self, literal: Literal) -> Id {
        let ty = self.plain(TypeId::scalar(literal.scalar));
        match literal.scalar {
            Scalar::Bool if literal.as_bool() => self.declare_constant(Op::ConstantTrue, ty, Vec::new()),
            Scalar::Bool => self.declare_constant(Op::ConstantFalse, ty, Vec::new()),
            _ => self.declare_constant(Op::Constant, ty, vec![Operand::Literal(literal)]),
        }
    }

    pub(super) fn u32(&mut self, value: u32) -> Id {
        self.literal(Literal::from_bits(Scalar::U32, value.into()))
    }

    /// `value` in every component of a scalar or a vector.
    pub(super) fn number(&mut self, (scalar, len): (Scalar, u32), value: f64) -> Id {
        let component = self.literal(Literal::from_f64(scalar, value));
        self.splat(component, (scalar, len))
    }

    pub(super) fn splat(&mut self, component: Id, (scalar, len): (Scalar, u32)) -> Id {
        let ty = self.numeric(scalar, len);
        if len == 1 { component } else { self.composite(ty, vec![component; len as usize], true) }
    }

    /// `is_whole` says that there is one part for each member, as a constant must have.
    pub(super) fn composite(&mut self, ty: Id, parts: Vec<Id>, is_whole: bool) -> Id {
        if is_whole && parts.iter().all(|part| self.constants.contains(part)) {
            self.declare_constant(Op::ConstantComposite, ty, operands![; parts])
        } else {
            self.compute(Op::CompositeConstruct, ty, operands![; parts])
        }
    }

    pub(super) fn constant(&mut self, constant: &Constant, ty: TypeId) -> Id {
        let types = &self.module.types;
        match (constant, &types[ty]) {
            (&Constant::Scalar(literal), _) => self.literal(literal),
            (Constant::String(text), _) => self.assembly.intern(Section::Sources, Op::String, None, operands![&**text]),
            (Constant::Composite(members), Type::Scalar(_)) if members.len() == 1 => self.constant(&members[0], ty),
            (Constant::Composite(members), shape) if !members.is_empty() => {
                let member = |(index, member): (usize, &Constant)| match *shape {
                    Type::Matrix { element, columns, .. } => self.row(member, (element, columns.into())),
                    Type::Vector { element, .. } => self.constant(member, TypeId::scalar(element)),
                    Type::Struct(id) => self.constant(member, types[id].fields[index].ty),
                    _ => self.constant(member, types.inner(ty).unwrap_or(ty)),
                };
                let parts = members.iter().enumerate().map(member).collect();
                let ty = self.plain(ty);
                self.composite(ty, parts, true)
            }
            _ if types.contains_resource(ty) => self.unsupported("a resource that refers to nothing"),
            _ => {
                let ty = self.plain(ty);
                self.declare_constant(Op::ConstantNull, ty, Vec::new())
            }
        }
    }

    fn row(&mut self, row: &Constant, (scalar, len): (Scalar, u32)) -> Id {
        let Constant::Composite(components) = row else { return self.number((scalar, len), 0.0) };
        let parts = components.iter().map(|component| self.constant(component, TypeId::scalar(scalar))).collect();
        let ty = self.numeric(scalar, len);
        self.composite(ty, parts, true)
    }
}
