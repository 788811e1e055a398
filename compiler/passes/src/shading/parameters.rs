//! Turns shader parameters into the declarations of a graphics API, each with its binding.
//!
//! Afterwards a global parameter is a resource, a constant buffer of plain data, an array of either, or a specialisation
//! constant, and its `registers` say where it is bound. Entry points have no uniform parameters.

use rustc_hash::FxHashMap;
use slangpad_ir::{
    Attribute, DataLayout, Decorations, Direction, Field, Global, GlobalId, GlobalKind, Module, PackOffset, Register,
    Struct, StructKind, Type, TypeId,
};
use slangpad_layout::{Api, Binding, Contents, Cursor, Kind, ProgramLayout, Rules, Slot, TypeLayout, is_uniform};
use slangpad_source::{Diagnostic, Span};

use super::retype::replace_parameters;
use super::specialize::{Passable, specialize_arguments};
use super::split::{Node, split_globals};
use super::{composites, marks};

/// Parameters whose plain data shares one constant buffer.
struct Scope<'a> {
    name: String,
    buffer: Option<Binding>,
    members: Vec<(GlobalId, Cursor<'a>)>,
}

/// `layout` is of `module` as it is now.
pub fn bind_parameters(module: &mut Module, layout: &ProgramLayout, passable: Passable) -> Result<(), Diagnostic> {
    let parameters = module.globals.iter().filter(|(_, global)| global.kind == GlobalKind::Parameter);
    let members = parameters.filter_map(|(id, _)| Some((id, layout.global(id)?))).collect();
    let mut scopes = vec![Scope { name: "Globals".into(), buffer: layout.global_buffer, members }];
    scopes.extend((0..module.entry_points.len()).map(|index| hoist_uniforms(module, layout, index)));
    composites::dissolve(module, layout.options.api);
    specialize_arguments(module, passable);

    let nothing = module.types.add_struct(Struct::new("Nothing", Vec::new()));
    let mut declarer = Declarer { module, layout, nothing, data_types: FxHashMap::default() };
    let mut nodes = FxHashMap::default();
    scopes.iter().for_each(|scope| declarer.scope(scope, &mut nodes));
    split_globals(module, &nodes)?;
    refuse_resources_in_buffers(module)
}

/// A graphics API's buffer holds only bytes. It is no error to declare one that would hold more, and never use it.
fn refuse_resources_in_buffers(module: &Module) -> Result<(), Diagnostic> {
    let types = &module.types;
    let is_wrong = |ty| matches!(types[ty], Type::Buffer { element, .. } if types.contains_resource(element));
    let mut used = module.reachable_functions().into_iter().flat_map(|id| module.functions[id].globals());
    let Some(global) = used.find(|&id| types.contains(module.globals[id].ty, &is_wrong)) else { return Ok(()) };
    let message = "the elements of a structured buffer cannot hold resources on this target";
    let error = Diagnostic::error(38204, module.globals[global].span, message);
    Err(error.help("store a `DescriptorHandle`, or an index into an array of resources"))
}

/// Moves the uniform parameters of an entry point to global scope.
fn hoist_uniforms<'a>(module: &mut Module, layout: &'a ProgramLayout, index: usize) -> Scope<'a> {
    let entry_point = &module.entry_points[index];
    let function = &mut module.functions[entry_point.function];
    let (mut members, mut kept, mut homes) = (Vec::new(), Vec::new(), Vec::new());
    for (position, parameter) in function.parameters.iter().enumerate() {
        if is_uniform(&module.types, entry_point.stage, parameter) {
            let global = Global::new(&parameter.name, parameter.ty, GlobalKind::Parameter);
            let global = Global { decorations: parameter.decorations.clone(), span: parameter.span, ..global };
            let id = module.globals.push(global);
            members.push((id, layout.parameter(index, position)));
            homes.push(Ok((id, parameter.ty, parameter.direction)));
        } else {
            homes.push(Err(kept.len() as u32));
            kept.push(parameter.clone());
        }
    }
    if !members.is_empty() {
        replace_parameters(&mut module.types, function, kept, &mut |b, old| match homes[old] {
            Ok((global, ty, direction)) => {
                let place = b.global(global, ty);
                if direction == Direction::In { b.load(place) } else { place }
            }
            Err(position) => b.parameter(position),
        });
    }
    Scope { name: format!("{}Parameters", entry_point.name), buffer: layout.entry_points[index].buffer, members }
}

/// What a declaration takes from the way down to it.
#[derive(Clone)]
struct Site {
    name: String,
    /// The lengths of the enclosing arrays, from the outside in.
    dimensions: Vec<Option<u32>>,
    attributes: Vec<Attribute>,
    span: Span,
}

struct Declarer<'a> {
    module: &'a mut Module,
    layout: &'a ProgramLayout,
    /// Takes the place of a resource in a constant buffer, until empty values are removed.
    nothing: TypeId,
    data_types: FxHashMap<TypeId, TypeId>,
}

impl Declarer<'_> {
    fn scope(&mut self, scope: &Scope, nodes: &mut FxHashMap<GlobalId, Node>) {
        let (mut fields, mut in_buffer) = (Vec::new(), Vec::new());
        for (id, cursor) in &scope.members {
            let Global { name, decorations, span, .. } = self.module.globals[*id].clone();
            if cursor.layout.size(Kind::SpecializationConstant) > 0 {
                self.module.globals[*id].decorations = bound(decorations.attributes, &cursor.slots());
                continue;
            }
            let site = Site { name: name.clone(), dimensions: Vec::new(), attributes: decorations.attributes, span };
            let node = self.node(cursor, &site);
            if cursor.layout.size(Kind::Uniform) == 0 {
                nodes.insert(*id, node);
                continue;
            }
            let register = decorations.registers.iter().find(|register| register.class == Some('c'));
            let mut field = Field { span, ..Field::new(name, self.data_type(cursor.layout)) };
            field.decorations.pack_offset = register.map(|at| PackOffset { register: at.index, component: 0 });
            fields.push(field);
            in_buffer.push((*id, node));
        }
        let Some(binding) = scope.buffer else { return };
        let span = fields.first().map_or_else(Span::default, |field| field.span);
        let element =
            self.module.types.add_struct(Struct { kind: StructKind::Block, ..Struct::new(&scope.name, fields) });
        let site = Site { name: scope.name.clone(), dimensions: Vec::new(), attributes: Vec::new(), span };
        let global = self.buffer(element, DataLayout::Default, Slot::new(&self.layout.options, binding), &site);
        for (field, (id, node)) in (0..).zip(in_buffer) {
            nodes.insert(id, Node::Buffer { global, field: Some(field), contents: Box::new(node) });
        }
    }

    fn node(&mut self, cursor: &Cursor, site: &Site) -> Node {
        let (ty, slots) = (cursor.layout.ty, cursor.slots());
        if !self.holds_resource(cursor.layout) {
            return Node::Data;
        }
        match (self.module.types[ty].clone(), cursor.inner()) {
            (Type::Struct(id), _) => {
                let Struct { fields, kind, .. } = self.module.types[id].clone();
                let mut members = Vec::new();
                for (index, field) in (0..).zip(fields) {
                    let name =
                        if kind == StructKind::Block { field.name } else { format!("{}_{}", site.name, field.name) };
                    let attributes = [field.decorations.attributes, site.attributes.clone()].concat();
                    let site = Site { name, attributes, ..site.clone() };
                    members.extend(cursor.field(index).map(|field| self.node(&field, &site)));
                }
                Node::Members(members)
            }
            (Type::Array { len, .. }, Some(element)) => {
                let mut site = site.clone();
                site.dimensions.push(len);
                Node::Array(Box::new(self.node(&element, &site)))
            }
            (group @ (Type::ConstantBuffer { .. } | Type::ParameterBlock { .. }), Some(inner)) => {
                let contents = self.node(&inner, site);
                let Some(&slot) = slots.first() else { return contents };
                let layout = if let Type::ConstantBuffer { layout, .. } = group { layout } else { DataLayout::Default };
                let element = self.data_type(inner.layout);
                Node::Buffer {
                    global: self.buffer(element, layout, slot, site),
                    field: None,
                    contents: Box::new(contents),
                }
            }
            _ => {
                let Some((_, parts)) = composites::parts(&mut self.module.types, ty, self.layout.options.api) else {
                    return Node::Leaf(self.declare(ty, &slots, site));
                };
                let mut members = Vec::new();
                for ((part, ty), slot) in parts.into_iter().zip(slots) {
                    let name = if members.is_empty() { site.name.clone() } else { format!("{}_{part}", site.name) };
                    members.push(Node::Leaf(self.declare(ty, &[slot], &Site { name, ..site.clone() })));
                }
                Node::Members(members)
            }
        }
    }

    fn buffer(&mut self, element: TypeId, mut layout: DataLayout, slot: Slot, site: &Site) -> GlobalId {
        if !slot.kind.is_register() && self.layout.options.push_constant_rules(layout) == Rules::Std430 {
            layout = DataLayout::Std430;
        }
        let ty = self.module.types.intern(Type::ConstantBuffer { element, layout });
        self.declare(ty, &[slot], site)
    }

    fn declare(&mut self, mut ty: TypeId, slots: &[Slot], site: &Site) -> GlobalId {
        for &len in site.dimensions.iter().rev() {
            ty = self.module.types.intern(Type::Array { element: ty, len });
        }
        let mut decorations = bound(site.attributes.clone(), slots);
        if self.layout.options.api != Api::Direct3D {
            decorations.registers.iter_mut().for_each(|register| register.class = None);
        }
        self.module.globals.push(Global {
            decorations,
            span: site.span,
            ..Global::new(&site.name, ty, GlobalKind::Parameter)
        })
    }

    /// Asks the layout, which still has the types that composites had.
    fn holds_resource(&self, layout: &TypeLayout) -> bool {
        self.module.types.is_resource(layout.ty)
            || layout.fields().iter().any(|field| self.holds_resource(&field.layout))
            || matches!(&layout.contents, Contents::Element(element) if self.holds_resource(element))
    }

    /// What is left of a type in a constant buffer. Its fields keep their positions.
    fn data_type(&mut self, layout: &TypeLayout) -> TypeId {
        if let Some(&known) = self.data_types.get(&layout.ty) {
            return known;
        }
        let ty = match (self.module.types[layout.ty].clone(), &layout.contents) {
            _ if !self.holds_resource(layout) => layout.ty,
            (Type::Struct(id), _) => {
                let mut definition = self.module.types[id].clone();
                for (field, variable) in definition.fields.iter_mut().zip(layout.fields()) {
                    field.ty = self.data_type(&variable.layout);
                }
                self.module.types.add_struct(definition)
            }
            (Type::Array { len, .. }, Contents::Element(element)) => {
                let element = self.data_type(element);
                self.module.types.intern(Type::Array { element, len })
            }
            _ => self.nothing,
        };
        self.data_types.insert(layout.ty, ty);
        ty
    }
}

/// The decorations of a declaration that takes these slots.
fn bound(mut attributes: Vec<Attribute>, slots: &[Slot]) -> Decorations {
    let mut registers = Vec::new();
    for &Slot { kind, index, space } in slots {
        let mark = match kind {
            Kind::PushConstant => marks::PUSH_CONSTANT,
            Kind::ShaderRecord => marks::SHADER_RECORD,
            Kind::InputAttachment => marks::INPUT_ATTACHMENT,
            Kind::SpecializationConstant => marks::CONSTANT_ID,
            _ => {
                registers.push(Register { class: kind.class(), index, space: Some(space) });
                continue;
            }
        };
        attributes.push(marks::number(mark, index));
    }
    Decorations { registers, attributes, ..Decorations::default() }
}
