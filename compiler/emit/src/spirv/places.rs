//! Places, and what each IR value stands for. A place is a variable and a list of indices until something uses it.
//!
//! A resource is never a value: loading one gives its place, and the instruction that needs the handle loads it.

use slangpad_ir::{Op as IrOp, Scalar, Type, TypeId, Value};
use slangpad_layout::Rules;
use slangpad_passes::storage::Policy;
use spv::{Capability, Decoration, MemoryAccess, Op, StorageClass};

use super::assembly::{Id, Operand, operands};
use super::generator::Generator;
use super::types::Layout;
use crate::shading::dimensions;

#[derive(Clone, Debug)]
pub(super) enum Slot {
    /// Also a specialisation constant, which the IR loads.
    Value(Id),
    Place(Place),
    /// A system value that is one built-in variable less another.
    Difference(Place, Place),
    /// A texture and a sampler that the program has put together.
    Combined(Value, Value),
}

impl Default for Slot {
    fn default() -> Self {
        Self::Value(Id::default())
    }
}

#[derive(Clone, Debug)]
pub(super) struct Place {
    pub base: Id,
    pub indices: Vec<Id>,
    pub class: StorageClass,
    pub layout: Layout,
    /// An index that goes after the next one: this place is one element of a built-in array, for each vertex.
    pub trailing: Option<Id>,
    /// Which descriptor it is in differs between the threads of a wave.
    pub non_uniform: bool,
}

impl Place {
    pub fn new(base: Id, class: StorageClass) -> Self {
        Self { base, indices: Vec::new(), class, layout: Layout::Plain, trailing: None, non_uniform: false }
    }

    pub fn part(mut self, index: Id) -> Self {
        self.indices.push(index);
        self.indices.extend(self.trailing.take());
        Self { layout: self.layout.of_parts(), ..self }
    }
}

impl Default for Place {
    fn default() -> Self {
        Self::new(Id::default(), StorageClass::Function)
    }
}

impl Generator<'_> {
    pub(super) fn slot(&mut self, value: Value) -> Slot {
        let inst = &self.body.function[value];
        match inst.op {
            IrOp::Constant(ref constant) => Slot::Value(self.constant(constant, inst.ty)),
            IrOp::Parameter(index) => self.body.parameters[index as usize].clone(),
            IrOp::Global(global) => self.global(global),
            _ => self.body.slots.get(&value).cloned().unwrap_or_else(|| self.unsupported("this use of a value")),
        }
    }

    /// A value, or what a place holds now.
    pub(super) fn value(&mut self, value: Value) -> Id {
        let ty = self.ty(value);
        match self.slot(value) {
            Slot::Value(id) => id,
            Slot::Place(place) => self.load(&place, ty),
            Slot::Difference(whole, start) => {
                let (whole, start, ty) = (self.load(&whole, ty), self.load(&start, ty), self.plain(ty));
                self.compute(Op::ISub, ty, operands![whole, start])
            }
            Slot::Combined(..) => self.unsupported("keeping a texture that was combined with a sampler"),
        }
    }

    pub(super) fn values(&mut self, values: &[Value]) -> Vec<Id> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    pub(super) fn place(&mut self, value: Value) -> Place {
        match self.slot(value) {
            Slot::Place(place) => place,
            _ => self.unsupported("a reference to this"),
        }
    }

    pub(super) fn pointer_to(&mut self, value: Value) -> Id {
        let place = self.place(value);
        self.pointer(&place, self.ty(value))
    }

    /// `ty` is what the place holds.
    pub(super) fn pointer(&mut self, place: &Place, ty: TypeId) -> Id {
        if place.trailing.is_some() {
            return self.unsupported("using this system value for all vertices at once");
        }
        if place.indices.is_empty() {
            return place.base;
        }
        let pointee = self.type_id(ty, place.layout);
        let pointer = self.pointer_type(place.class, pointee);
        let chain = self.compute(Op::AccessChain, pointer, operands![place.base; place.indices.iter().copied()]);
        self.mark_non_uniform(chain, place.non_uniform)
    }

    pub(super) fn mark_non_uniform(&mut self, id: Id, is_so: bool) -> Id {
        if is_so {
            self.decorate(id, Decoration::NonUniform);
        }
        id
    }

    /// An access through an address must state its alignment.
    fn alignment(&mut self, place: &Place, ty: TypeId) -> Vec<Operand> {
        if place.class != StorageClass::PhysicalStorageBuffer {
            return Vec::new();
        }
        let types = &self.module.types;
        let align = self.memory(Rules::Natural).of(types, ty).align;
        operands![Operand::Mask(MemoryAccess::ALIGNED.bits(), &["Volatile", "Aligned"]), align]
    }

    pub(super) fn load(&mut self, place: &Place, ty: TypeId) -> Id {
        let types = &self.module.types;
        if !types.is_resource(ty) && types.contains_resource(ty)
            || place.class == StorageClass::Function && types.is_resource(ty)
        {
            return self.unsupported("copying a resource or a ray query");
        }
        let (pointer, stored) = (self.pointer(place, ty), self.type_id(ty, place.layout));
        let alignment = self.alignment(place, ty);
        let loaded = self.compute(Op::Load, stored, operands![pointer; alignment]);
        if types.is_resource(ty) {
            return self.mark_non_uniform(loaded, place.non_uniform);
        }
        let plain = self.plain(ty);
        self.copy_as(loaded, stored, plain)
    }

    pub(super) fn store(&mut self, place: &Place, ty: TypeId, value: Id) {
        if matches!(place.class, StorageClass::Input | StorageClass::Uniform | StorageClass::PushConstant) {
            return self.unsupported("writing to a shader's input");
        }
        let (pointer, plain, stored) = (self.pointer(place, ty), self.plain(ty), self.type_id(ty, place.layout));
        let (value, alignment) = (self.copy_as(value, plain, stored), self.alignment(place, ty));
        self.perform(Op::Store, operands![pointer, value; alignment]);
    }

    fn copy_as(&mut self, value: Id, from: Id, to: Id) -> Id {
        if from == to { value } else { self.compute(Op::CopyLogical, to, operands![value]) }
    }

    pub(super) fn variable(&mut self, ty: TypeId, initial: Option<Value>) -> Slot {
        // A ray query starts as nothing, and a copy of a handle is the same object.
        let holds_resource = self.module.types.contains_resource(ty);
        let initial = initial.filter(|&it| !holds_resource || self.body.function.constant(it).is_none());
        if let Some(same) = initial.filter(|_| self.module.types.is_resource(ty)) {
            return self.slot(same);
        }
        let plain = self.plain(ty);
        let place = Place::new(self.local(plain, None), StorageClass::Function);
        if let Some(initial) = initial {
            let initial = self.value(initial);
            self.store(&place, ty, initial);
        }
        Slot::Place(place)
    }

    pub(super) fn field(&mut self, base: Value, index: u32, ty: TypeId) -> Slot {
        match self.slot(base) {
            Slot::Place(place) => Slot::Place(place.part(self.u32(index))),
            _ => {
                let (base, ty) = (self.value(base), self.plain(ty));
                Slot::Value(self.compute(Op::CompositeExtract, ty, operands![base, index]))
            }
        }
    }

    pub(super) fn index(&mut self, base: Value, index: Value, ty: TypeId) -> Slot {
        let (types, whole) = (&self.module.types, self.ty(base));
        let known = self.body.function.literal(index).and_then(|at| u32::try_from(at.bits).ok());
        match self.slot(base) {
            Slot::Place(array) if self.is_descriptors(whole) => {
                return Slot::Place(self.descriptor(array, whole, index));
            }
            Slot::Place(place) => return Slot::Place(place.part(self.value(index))),
            _ => {}
        }
        if let Some(known) = known.filter(|&known| Some(known) < types.member_count(whole)) {
            return self.field(base, known, ty);
        }
        let (base, index) = (self.value(base), self.value(index));
        if matches!(types[whole], Type::Vector { .. }) {
            let ty = self.plain(ty);
            return Slot::Value(self.compute(Op::VectorExtractDynamic, ty, operands![base, index]));
        }
        // Only memory can be indexed by a number that is not known.
        let (plain, constant) = (self.plain(whole), self.constants.get(&base).copied());
        let copy = Place::new(self.local(plain, constant), StorageClass::Function);
        if constant.is_none() {
            self.store(&copy, whole, base);
        }
        Slot::Value(self.load(&copy.part(index), ty))
    }

    /// An element of an array of resources, whose dimensions all share one index.
    fn descriptor(&mut self, mut array: Place, ty: TypeId, index: Value) -> Place {
        let types = &self.module.types;
        if self.body.non_uniform.contains(&index) {
            self.require_non_uniform(dimensions(types, ty).0, array.class);
            array.non_uniform = true;
        }
        let mut position = self.value_as(index, Scalar::U32);
        if let Some((outer, len)) = array.indices.pop().zip(types.member_count(ty)) {
            let (uint, len) = (self.plain(TypeId::U32), self.u32(len));
            let start = self.compute(Op::IMul, uint, operands![outer, len]);
            position = self.compute(Op::IAdd, uint, operands![start, position]);
        }
        array.part(position)
    }

    fn require_non_uniform(&mut self, resource: TypeId, class: StorageClass) {
        use Capability::*;
        use slangpad_ir::{Access, TextureShape};
        self.require(ShaderNonUniform);
        self.require(match self.module.types[resource] {
            _ if class == StorageClass::Uniform => UniformBufferArrayNonUniformIndexing,
            _ if class == StorageClass::StorageBuffer => StorageBufferArrayNonUniformIndexing,
            Type::Texture(texture) => match (texture.shape, texture.access) {
                (TextureShape::Subpass, _) => InputAttachmentArrayNonUniformIndexing,
                (TextureShape::Buffer, Access::Read) => UniformTexelBufferArrayNonUniformIndexing,
                (TextureShape::Buffer, _) => StorageTexelBufferArrayNonUniformIndexing,
                (_, Access::Read) => SampledImageArrayNonUniformIndexing,
                _ => StorageImageArrayNonUniformIndexing,
            },
            Type::Sampler { .. } => SampledImageArrayNonUniformIndexing,
            _ => ShaderNonUniform,
        });
    }

    /// The first member of a buffer's block.
    pub(super) fn contents(&mut self, buffer: Value) -> Place {
        let rules = self.storage.contents(&self.module.types, self.ty(buffer)).unwrap_or(Rules::Std430);
        Place { layout: Layout::Block(rules), ..self.place(buffer) }.part(self.u32(0))
    }

    /// What a pointer or a block refers to, which is a `ty`.
    pub(super) fn dereference(&mut self, handle: Value, ty: TypeId) -> Place {
        let types = &self.module.types;
        let rules = self.storage.contents(types, self.ty(handle)).unwrap_or(Rules::Std430);
        if !matches!(types[self.ty(handle)], Type::Pointer { .. }) {
            return match types[ty] {
                Type::Struct(_) => Place { layout: Layout::Block(rules), ..self.place(handle) },
                _ => self.contents(handle),
            };
        }
        let (class, layout) = (StorageClass::PhysicalStorageBuffer, Layout::Packed(rules));
        self.require(Capability::PhysicalStorageBufferAddresses);
        self.require_storage(class, ty);
        let (address, pointee) = (self.value(handle), self.type_id(ty, layout));
        let pointer = self.pointer_type(class, pointee);
        Place { layout, ..Place::new(self.compute(Op::ConvertUToPtr, pointer, operands![address]), class) }
    }

    /// A scalar or a vector, converted to these components.
    pub(super) fn value_as(&mut self, value: Value, scalar: Scalar) -> Id {
        let (id, shape) = (self.value(value), self.shape(self.ty(value)));
        self.convert(id, shape, scalar)
    }
}
