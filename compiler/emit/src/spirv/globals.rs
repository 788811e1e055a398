//! Global variables, each declared at its first use, with its storage class, its binding and its decorations.

use slangpad_ir::{Access, Constant, Decorations, Global, GlobalId, GlobalKind, Literal, Scalar, Stage, Type, TypeId};
use slangpad_passes::shading::marks;
use spv::{Capability, Decoration, Op, StorageClass};

use super::assembly::{Id, Operand, Section, operands};
use super::generator::Generator;
use super::places::{Place, Slot};
use super::types::Layout;
use crate::shading::{descriptor, dimensions, has_unsized_array};

/// What the qualifiers of a variable or a field say about its memory.
pub(super) fn memory_decorations(given: &Decorations) -> impl Iterator<Item = Decoration> {
    let words = [
        ("globallycoherent", Decoration::Coherent),
        ("coherent", Decoration::Coherent),
        ("volatile", Decoration::Volatile),
    ];
    words.into_iter().filter(|word| given.has(word.0)).map(|word| word.1)
}

/// The storage class of data that one stage hands to another.
pub(super) fn payload_class(global: &Global) -> Option<StorageClass> {
    Some(match marks::text_of(global, marks::QUALIFIER)? {
        "taskPayloadSharedEXT" => StorageClass::TaskPayloadWorkgroupEXT,
        "hitAttributeEXT" => StorageClass::HitAttributeKHR,
        "hitObjectAttributeNV" => StorageClass::HitObjectAttributeNV,
        "callableDataEXT" => StorageClass::CallableDataKHR,
        "callableDataInEXT" => StorageClass::IncomingCallableDataKHR,
        "rayPayloadEXT" => StorageClass::RayPayloadKHR,
        "rayPayloadInEXT" => StorageClass::IncomingRayPayloadKHR,
        _ => return None,
    })
}

impl Generator<'_> {
    /// Also lists the variable in the entry point's interface.
    pub(super) fn global(&mut self, id: GlobalId) -> Slot {
        if let Some(known) = self.shader.globals.get(&id) {
            return known.clone();
        }
        let global = &self.module.globals[id];
        let user = self.span;
        if global.span != Default::default() {
            self.span = global.span;
        }
        let slot = match self.parameters.get(&id) {
            Some(shared) => shared.clone(),
            None if global.decorations.has(marks::BUILT_IN) => self.system_value(global),
            None if global.decorations.has(marks::CONSTANT_ID) => Slot::Value(self.specialization_constant(global)),
            None => Slot::Place(self.declare_global(global)),
        };
        if global.kind == GlobalKind::Parameter {
            self.parameters.insert(id, slot.clone());
        }
        if let Slot::Place(place) = &slot {
            self.add_to_interface(place);
        }
        self.span = user;
        self.shader.globals.insert(id, slot.clone());
        slot
    }

    pub(super) fn add_to_interface(&mut self, place: &Place) {
        use StorageClass::*;
        let interface = &mut self.shader.interface;
        if matches!(place.class, Input | Output) && interface.contains(&(place.base, place.class)) {
            return;
        }
        let is_single = matches!(
            place.class,
            PushConstant
                | ShaderRecordBufferKHR
                | HitAttributeKHR
                | TaskPayloadWorkgroupEXT
                | IncomingRayPayloadKHR
                | IncomingCallableDataKHR
        );
        if is_single && interface.iter().any(|other| other.1 == place.class) {
            return self.unsupported(format_args!("a second `{:?}` variable for one entry point", place.class));
        }
        interface.push((place.base, place.class));
    }

    pub(super) fn global_variable(&mut self, name: &str, ty: Id, class: StorageClass, initial: Option<Id>) -> Id {
        let pointer = Some(self.pointer_type(class, ty));
        let id =
            self.assembly.define(Section::Declarations, Op::Variable, pointer, operands![class; initial], self.span);
        self.name(id, name);
        id
    }

    fn specialization_constant(&mut self, global: &Global) -> Id {
        let Type::Scalar(scalar) = self.module.types[global.ty] else {
            return self.unsupported("a specialisation constant that is not a scalar");
        };
        let default = match global.initial {
            Some(Constant::Scalar(literal)) => literal,
            _ => Literal::from_bits(scalar, 0),
        };
        let (op, operands) = match scalar {
            Scalar::Bool if default.as_bool() => (Op::SpecConstantTrue, Vec::new()),
            Scalar::Bool => (Op::SpecConstantFalse, Vec::new()),
            _ => (Op::SpecConstant, vec![Operand::Literal(default)]),
        };
        let ty = Some(self.plain(global.ty));
        let id = self.assembly.define(Section::Declarations, op, ty, operands, self.span);
        self.name(id, &global.name);
        self.decorate_marked(id, global, marks::CONSTANT_ID, Decoration::SpecId);
        id
    }

    fn decorate_marked(&mut self, id: Id, global: &Global, mark: &str, decoration: Decoration) {
        if let Some(number) = marks::number_of(global, mark) {
            self.decorate_with(id, decoration, number as u32);
        }
    }

    /// `element` is the global's type, or that of its elements.
    fn storage_class(&self, global: &Global, element: TypeId) -> StorageClass {
        let (types, has) = (&self.module.types, |mark| global.decorations.has(mark));
        match (global.kind, &types[element]) {
            _ if let Some(class) = payload_class(global) => class,
            (GlobalKind::Input, _) => StorageClass::Input,
            (GlobalKind::Output, _) => StorageClass::Output,
            (GlobalKind::GroupShared, _) => StorageClass::Workgroup,
            (GlobalKind::Static | GlobalKind::Constant, _) => StorageClass::Private,
            _ if has(marks::PUSH_CONSTANT) => StorageClass::PushConstant,
            _ if has(marks::SHADER_RECORD) => StorageClass::ShaderRecordBufferKHR,
            (_, &Type::ConstantBuffer { element, .. }) if !has_unsized_array(types, element) && !has("tbuffer") => {
                StorageClass::Uniform
            }
            (_, Type::Buffer { .. } | Type::ConstantBuffer { .. }) => StorageClass::StorageBuffer,
            _ => StorageClass::UniformConstant,
        }
    }

    fn declare_global(&mut self, global: &Global) -> Place {
        let types = &self.module.types;
        let element = dimensions(types, global.ty).0;
        let class = self.storage_class(global, element);
        let is_bound = global.kind == GlobalKind::Parameter;
        if is_bound && !types.is_resource(element) {
            return self.unsupported("a shader parameter of this type");
        }
        let layout = match types[element] {
            Type::Texture(texture) if texture.access != Access::Read => {
                Layout::Image(self.image_format(global, texture))
            }
            _ => Layout::Plain,
        };
        let mut ty = self.type_id(global.ty, layout);
        let is_per_vertex = class == StorageClass::Input && global.decorations.has("pervertex");
        if is_per_vertex {
            ty = self.array_type(ty, 3);
        }
        let initial =
            global.initial.as_ref().filter(|_| class == StorageClass::Private && !types.contains_resource(element));
        let initial = initial.map(|initial| self.constant(initial, global.ty));
        let id = self.global_variable(&global.name, ty, class, initial);
        self.require_storage(class, types.inner(element).filter(|_| is_bound).unwrap_or(element));

        let place = Place { layout, ..Place::new(id, class) };
        match class {
            StorageClass::Input | StorageClass::Output => self.decorate_varying(id, global, is_per_vertex),
            StorageClass::Uniform | StorageClass::UniformConstant | StorageClass::StorageBuffer => {
                self.decorate_resource(&place, global, element);
            }
            _ => {}
        }
        if is_per_vertex { place.part(self.u32(0)) } else { place }
    }

    fn decorate_resource(&mut self, place: &Place, global: &Global, resource: TypeId) {
        let (set, binding) = descriptor(global).unwrap_or_else(|| self.unsupported("a resource with no binding"));
        self.decorate_with(place.base, Decoration::DescriptorSet, set);
        self.decorate_with(place.base, Decoration::Binding, binding);
        self.decorate_marked(place.base, global, marks::INPUT_ATTACHMENT, Decoration::InputAttachmentIndex);
        match self.module.types[resource] {
            Type::Buffer { access: Access::Read, .. } | Type::ConstantBuffer { .. }
                if place.class == StorageClass::StorageBuffer =>
            {
                self.decorate(place.base, Decoration::NonWritable);
            }
            Type::Texture(texture) if texture.access == Access::Write => {
                self.decorate(place.base, Decoration::NonReadable)
            }
            _ => {}
        }
        memory_decorations(&global.decorations).for_each(|decoration| self.decorate(place.base, decoration));
    }

    fn decorate_varying(&mut self, id: Id, global: &Global, is_per_vertex: bool) {
        self.decorate_marked(id, global, marks::LOCATION, Decoration::Location);
        if global.kind == GlobalKind::Output && self.shader.entry_point.stage == Stage::Fragment {
            self.decorate_marked(id, global, "vk_index", Decoration::Index);
        }
        match marks::text_of(global, marks::QUALIFIER) {
            Some("patch") => self.decorate(id, Decoration::Patch),
            Some("perprimitiveEXT") => {
                self.require(Capability::MeshShadingEXT);
                self.decorate(id, Decoration::PerPrimitiveEXT);
            }
            _ => {}
        }
        if global.decorations.has("invariant") {
            self.decorate(id, Decoration::Invariant);
        }
        if is_per_vertex {
            self.require(Capability::FragmentBarycentricKHR);
            return self.decorate(id, Decoration::PerVertexKHR);
        }
        self.decorate_interpolation(id, global);
    }

    fn decorate_interpolation(&mut self, id: Id, global: &Global) {
        let (stage, has) = (self.shader.entry_point.stage, |word| global.decorations.has(word));
        if stage == if global.kind == GlobalKind::Input { Stage::Vertex } else { Stage::Fragment } {
            return;
        }
        let scalar = self.scalar_of(dimensions(&self.module.types, global.ty).0);
        let is_exact = !matches!(scalar, Some(Scalar::F16 | Scalar::F32));
        if has("nointerpolation") || is_exact && stage == Stage::Fragment {
            self.decorate(id, Decoration::Flat);
        } else if has("noperspective") {
            self.decorate(id, Decoration::NoPerspective);
        }
        self.decorate_sampling(id, global);
    }

    pub(super) fn decorate_sampling(&mut self, id: Id, global: &Global) {
        if global.decorations.has("sample") {
            self.require(Capability::SampleRateShading);
            self.decorate(id, Decoration::Sample);
        } else if global.decorations.has("centroid") {
            self.decorate(id, Decoration::Centroid);
        }
    }
}
