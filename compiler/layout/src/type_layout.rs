//! What a uniform parameter of each type consumes on a target, and where its fields fall within that.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use slangpad_ir::{Access, BufferKind, DataLayout, Field, StructKind, TextureShape, Type, TypeId, Types};
use slangpad_source::Span;

use crate::memory::Placement;
use crate::{Api, Binding, Contents, Kind, Memory, Options, Rules, TypeLayout, UNBOUNDED, Variable};

pub(crate) struct TypeLayouts<'a> {
    pub types: &'a Types,
    pub options: &'a Options,
    memories: FxHashMap<Rules, Memory>,
    known: FxHashMap<(TypeId, Rules), Rc<TypeLayout>>,
    /// The structs being laid out, from the outside in.
    open: Vec<TypeId>,
    /// A field through which a struct holds a buffer of itself.
    pub recursion: Option<Span>,
}

impl<'a> TypeLayouts<'a> {
    pub fn new(types: &'a Types, options: &'a Options) -> Self {
        Self {
            types,
            options,
            memories: FxHashMap::default(),
            known: FxHashMap::default(),
            open: Vec::new(),
            recursion: None,
        }
    }

    pub fn memory(&mut self, rules: Rules) -> &mut Memory {
        self.memories.entry(rules).or_insert_with(|| Memory::reflected(rules))
    }

    /// The layout of a `ty` that sits in memory packed by `rules`.
    pub fn of(&mut self, ty: TypeId, rules: Rules) -> Rc<TypeLayout> {
        if let Some(known) = self.known.get(&(ty, rules)) {
            return known.clone();
        }
        let layout = Rc::new(self.lay_out(ty, rules));
        self.known.insert((ty, rules), layout.clone());
        layout
    }

    fn lay_out(&mut self, ty: TypeId, rules: Rules) -> TypeLayout {
        let (types, options) = (self.types, self.options);
        let mut layout = match types[ty] {
            Type::Struct(id) if types[id].kind == StructKind::Existential => TypeLayout {
                sizes: vec![(Kind::ExistentialType, 1), (Kind::ExistentialObject, 1)],
                ..TypeLayout::new(ty)
            },
            Type::Struct(id) => {
                let fields: Vec<_> = types[id].fields.iter().map(Placement::of).collect();
                if let Some(depth) = self.open.iter().position(|&open| open == ty) {
                    let next = self.open.get(depth + 1).copied().unwrap_or(ty);
                    let leads_on = |field: &&Field| {
                        std::iter::successors(Some(field.ty), |&ty| types.inner(ty)).any(|ty| ty == next)
                    };
                    self.recursion =
                        Some(types[id].fields.iter().find(leads_on).map_or(types[id].span, |field| field.span));
                    return TypeLayout::new(ty);
                }
                self.open.push(ty);
                let layout = self.structure(ty, &fields, rules);
                self.open.pop();
                return layout;
            }
            Type::Array { element, len } => array(ty, self.of(element, rules), len.unwrap_or(UNBOUNDED), options),
            Type::ConstantBuffer { element, layout } => {
                let element = self.of(element, options.constant_rules(layout));
                self.group(ty, element, Kind::ConstantBuffer, false)
            }
            Type::ParameterBlock { element } => {
                let element = self.of(element, options.constant_rules(DataLayout::Default));
                let own_space =
                    options.has_descriptor_sets() || options.api == Api::Direct3D && options.register_spaces;
                self.group(ty, element, Kind::ConstantBuffer, own_space)
            }
            _ => self.resource(ty),
        };
        let footprint = self.memory(rules).of(types, ty);
        (layout.align, layout.stride) = (footprint.align, footprint.stride);
        layout.take(Kind::Uniform, footprint.size);
        // `slangc` lists an array's bytes first, and a struct's last.
        layout.sizes.sort_by_cached_key(|size| usize::from(size.0 != Kind::Uniform));
        layout
    }

    /// The layout of a struct, or of a list of parameters that act as one.
    pub fn structure(&mut self, ty: TypeId, fields: &[(TypeId, Placement)], rules: Rules) -> TypeLayout {
        let types = self.types;
        let footprint = self.memory(rules).pack(types, fields);
        let mut whole = TypeLayout { align: footprint.align, ..TypeLayout::new(ty) };
        let mut variables = Vec::new();
        for (&(ty, _), &offset) in fields.iter().zip(&footprint.offsets) {
            let layout = self.of(ty, rules);
            let place = |&(kind, count): &(Kind, u32)| match kind {
                Kind::Uniform => Binding::new(kind, offset, count),
                _ if count == UNBOUNDED && kind.is_register() => {
                    Binding { space: Some(whole.take(Kind::Space, 1).index), ..Binding::new(kind, 0, count) }
                }
                _ => whole.take(kind, count),
            };
            let bindings = layout.sizes.iter().map(place).collect();
            variables.push(Variable::new(layout, bindings));
        }
        whole.take(Kind::Uniform, footprint.size);
        TypeLayout { contents: Contents::Fields(variables), ..whole }
    }

    /// A buffer of the kind `buffer` for the bytes of `element`, if it has any, followed by the resources inside it.
    pub fn group(&self, ty: TypeId, element: Rc<TypeLayout>, buffer: Kind, own_space: bool) -> TypeLayout {
        let handles = self.options.holds_handles();
        let mut whole = TypeLayout::new(ty);
        let mut container = Vec::new();
        if element.size(Kind::Uniform) > 0 && !handles {
            container.push(whole.take(if buffer.is_register() { self.options.kind(buffer) } else { buffer }, 1));
        }
        if own_space && element.sizes.iter().any(|&(kind, _)| kind == Kind::Uniform || kind.is_register()) {
            container.push(whole.take(Kind::Space, 1));
        }
        let place = |&(kind, count): &(Kind, u32)| match kind {
            Kind::Uniform => Binding::new(kind, 0, count),
            _ => whole.take(kind, count),
        };
        let bindings = element.sizes.iter().map(place).collect();
        if own_space {
            whole.sizes.retain(|&(kind, _)| !kind.is_register() && kind != Kind::ExistentialObject);
        }
        TypeLayout { contents: Contents::Group { container, element: Variable::new(element, bindings) }, ..whole }
    }

    /// The registers or descriptors of a resource. Anything else has none.
    fn resource(&mut self, ty: TypeId) -> TypeLayout {
        let options = self.options;
        let view = |access| if access == Access::Read { Kind::ShaderResource } else { Kind::UnorderedAccess };
        let mut layout = TypeLayout::new(ty);
        let mut registers = Vec::new();
        match &self.types[ty] {
            &Type::Buffer { kind, element, access, layout: data } => {
                let counted = matches!(kind, BufferKind::Append | BufferKind::Consume);
                registers.push(if counted { Kind::UnorderedAccess } else { view(access) });
                if counted && options.api != Api::Direct3D {
                    registers.push(Kind::UnorderedAccess);
                }
                if kind != BufferKind::ByteAddress {
                    let element = self.of(element, options.storage_rules(data));
                    for kind in [Kind::ExistentialType, Kind::ExistentialObject] {
                        layout.take(kind, element.size(kind));
                    }
                    layout.contents = Contents::Element(element);
                }
            }
            Type::Texture(texture) => {
                registers.push(view(texture.access));
                if texture.combined && options.api != Api::Vulkan {
                    registers.push(Kind::Sampler);
                }
                if texture.shape == TextureShape::Subpass && options.api == Api::Vulkan {
                    layout.take(Kind::InputAttachment, 1);
                }
            }
            Type::Sampler { .. } => registers.push(Kind::Sampler),
            Type::Opaque(_) => registers.push(Kind::ShaderResource),
            _ => {}
        }
        for register in registers.into_iter().filter(|_| !options.holds_handles()) {
            // Metal has one table for all buffers, and one for all textures.
            let register = match (options.api, &self.types[ty], register) {
                (Api::Metal, Type::Buffer { .. }, _) => Kind::ConstantBuffer,
                (Api::Metal, _, Kind::UnorderedAccess) => Kind::ShaderResource,
                _ => register,
            };
            layout.take(options.kind(register), 1);
        }
        layout
    }
}

/// An array of structs is bound as a struct of arrays. An array is one Vulkan descriptor, and `len` Direct3D registers.
fn array(ty: TypeId, mut element: Rc<TypeLayout>, len: u32, options: &Options) -> TypeLayout {
    let mut whole = TypeLayout::new(ty);
    let repeats = |kind: Kind| match kind {
        Kind::Uniform | Kind::ExistentialType => false,
        _ => !kind.is_register() || !options.has_descriptor_sets(),
    };
    let in_own_spaces = len == UNBOUNDED && options.api == Api::Direct3D && !element.fields().is_empty();
    for &(kind, count) in element.sizes.iter().filter(|size| size.0 != Kind::Uniform && len > 0) {
        match repeats(kind) {
            true if in_own_spaces && kind.is_register() => whole.take(Kind::Space, count),
            true => whole.take(kind, count.saturating_mul(len)),
            false => whole.take(kind, count),
        };
    }
    if in_own_spaces {
        give_own_spaces(&mut element, &mut 0);
    } else if matches!(options.api, Api::Direct3D | Api::Metal) {
        spread(&mut element, len);
    }
    TypeLayout { contents: Contents::Element(element), ..whole }
}

/// Makes room for `len` of each resource field before the next one.
fn spread(layout: &mut Rc<TypeLayout>, len: u32) {
    if !layout.sizes.iter().any(|size| size.0.is_register()) {
        return;
    }
    let variables = match &mut Rc::make_mut(layout).contents {
        Contents::Fields(fields) => fields,
        Contents::Group { element, .. } => std::slice::from_mut(element),
        Contents::Element(element) => return spread(element, len),
        Contents::None => return,
    };
    for variable in variables {
        for binding in variable.bindings.iter_mut().filter(|binding| binding.kind.is_register()) {
            binding.index = binding.index.saturating_mul(len);
        }
        spread(&mut variable.layout, len);
    }
}

/// Starts each resource field at register zero of the `next` space.
fn give_own_spaces(layout: &mut Rc<TypeLayout>, next: &mut u32) {
    let Contents::Fields(fields) = &mut Rc::make_mut(layout).contents else { return };
    for field in fields {
        let is_leaf = field.layout.fields().is_empty();
        give_own_spaces(&mut field.layout, next);
        for binding in field.bindings.iter_mut().filter(|binding| binding.kind.is_register()) {
            binding.index = 0;
            if is_leaf {
                binding.space = Some(*next);
                *next += 1;
            }
        }
    }
}
