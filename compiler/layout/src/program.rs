//! Gives every parameter of a program its binding: first those that the source places, then the rest in order.

use std::rc::Rc;

use slangpad_ir::{
    Arena, DataLayout, Decorations, EntryPoint, Global, GlobalId, GlobalKind, Module, PackOffset, Type, TypeId,
};
use slangpad_source::{Diagnostic, Span};

use crate::allocate::Allocator;
use crate::memory::Placement;
use crate::type_layout::TypeLayouts;
use crate::varying::{Signature, Varyings, patch_constant_function};
use crate::{Api, Binding, Contents, Cursor, Kind, Options, Rules, TypeLayout, Variable, is_uniform};

#[derive(Clone, Debug)]
pub struct ProgramLayout {
    pub options: Options,
    /// There for each shader parameter, and for each input or output at global scope.
    pub globals: Arena<GlobalId, Option<Variable>>,
    /// The constant buffer for the bytes of the global parameters, if they have any.
    pub global_buffer: Option<Binding>,
    /// In the module's order.
    pub entry_points: Vec<EntryPointLayout>,
    /// The first space that no parameter uses, which is where descriptor heaps go.
    pub bindless_space: u32,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct EntryPointLayout {
    /// One for each parameter of the function. The uniform ones count from `base`.
    pub parameters: Vec<Variable>,
    pub signature: Signature,
    /// Of the patch constant function of a hull shader.
    pub patch_constants: Option<Signature>,
    pub base: Vec<Binding>,
    /// The constant buffer, push constant or shader record for the bytes of the uniform parameters, if they have any.
    pub buffer: Option<Binding>,
}

impl ProgramLayout {
    pub fn new(module: &Module, options: &Options) -> Self {
        let layouts = TypeLayouts::new(&module.types, options);
        let mut binder = Binder { module, options, layouts, allocator: Allocator::default(), diagnostics: Vec::new() };
        let mut globals = binder.globals();
        let mut entry_points: Vec<_> = module.entry_points.iter().map(|entry| binder.entry_point(entry)).collect();

        let has_bytes = globals.values().flatten().any(|variable| variable.binding(Kind::Uniform).is_some());
        let buffer_kind = (has_bytes && !options.holds_handles()).then(|| options.kind(Kind::ConstantBuffer));
        let placed_buffer = options.globals_binding.filter(|_| buffer_kind.is_some() && options.has_descriptor_sets());
        let placed_buffer = placed_buffer.map(|(index, set)| in_space(Kind::Descriptor, index, 1, set));
        placed_buffer.inspect(|&binding| _ = binder.allocator.claim(binding));
        let pending = globals.values().flatten().flat_map(unbound);
        let mut pending = pending.chain(entry_points.iter().flat_map(|(_, pending)| pending.sizes.iter().copied()));
        let takes_space = |(kind, _): (Kind, u32)| kind.is_register() || kind == Kind::ShaderRecord;
        if pending.any(takes_space) || buffer_kind.is_some() && placed_buffer.is_none() {
            binder.allocator.open_default_space();
        }
        drop(pending);

        let global_buffer = placed_buffer.or_else(|| Some(binder.allocator.allocate(buffer_kind?, 1)));
        globals.values_mut().flatten().for_each(|variable| binder.complete(variable));
        for (entry_point, pending) in &mut entry_points {
            binder.complete_entry_point(entry_point, pending);
        }
        if let Some(span) = binder.layouts.recursion {
            let error = Diagnostic::error(38205, span, "a struct cannot hold a buffer of itself");
            binder.diagnostics.push(error.help("use a pointer, or an index into one buffer"));
        }
        Self {
            options: options.clone(),
            globals,
            global_buffer,
            entry_points: entry_points.into_iter().map(|(entry_point, _)| entry_point).collect(),
            bindless_space: binder.allocator.free_space(options.first_bindless_space),
            diagnostics: binder.diagnostics,
        }
    }

    /// Where a global parameter starts.
    pub fn global(&self, global: GlobalId) -> Option<Cursor<'_>> {
        Some(Cursor::new(&self.options, &[], self.globals[global].as_ref()?))
    }

    /// Where a parameter of an entry point starts.
    pub fn parameter(&self, entry_point: usize, parameter: usize) -> Cursor<'_> {
        let entry_point = &self.entry_points[entry_point];
        Cursor::new(&self.options, &entry_point.base, &entry_point.parameters[parameter])
    }
}

struct Binder<'a> {
    module: &'a Module,
    options: &'a Options,
    layouts: TypeLayouts<'a>,
    allocator: Allocator,
    diagnostics: Vec<Diagnostic>,
}

impl Binder<'_> {
    /// The global parameters, with their bytes and with the bindings that the source gives them.
    fn globals(&mut self) -> Arena<GlobalId, Option<Variable>> {
        let module = self.module;
        let rules = self.options.constant_rules(DataLayout::Default);
        let mut globals = module.globals.table(None);
        let mut varyings = Varyings::new(&module.types, self.options.api);
        let (mut owners, mut fields) = (Vec::new(), Vec::new());
        for (id, global) in module.globals.iter() {
            globals[id] = Some(match global.kind {
                GlobalKind::Input => varyings.place(global.ty, &global.decorations, &[Kind::VaryingInput]),
                GlobalKind::Output => varyings.place(global.ty, &global.decorations, &[Kind::VaryingOutput]),
                GlobalKind::Parameter => {
                    let mut variable = Variable::new(self.global_layout(global, rules), Vec::new());
                    self.claim(&mut variable, &global.decorations, global.span);
                    if variable.layout.size(Kind::Uniform) > 0 {
                        let register = global.decorations.registers.iter().find(|register| register.class == Some('c'));
                        owners.push(id);
                        let offset = register.map(|at| PackOffset { register: at.index, component: 0 });
                        fields.push((global.ty, offset.map_or(Placement::Next, Placement::fixed)));
                    }
                    variable
                }
                _ => continue,
            });
        }
        let offsets = self.layouts.memory(rules).pack(&module.types, &fields).offsets;
        for (id, offset) in owners.into_iter().zip(offsets) {
            if let Some(variable) = &mut globals[id] {
                variable.bindings.push(Binding::new(Kind::Uniform, offset, variable.layout.size(Kind::Uniform)));
            }
        }
        self.diagnostics.append(&mut varyings.diagnostics);
        globals
    }

    fn global_layout(&mut self, global: &Global, rules: Rules) -> Rc<TypeLayout> {
        let (options, has) = (self.options, |name| global.decorations.has(name));

        if options.has_descriptor_sets() && (has("vk_constant_id") || has("vk_specialization_constant")) {
            return Rc::new(TypeLayout {
                sizes: vec![(Kind::SpecializationConstant, 1)],
                ..TypeLayout::new(global.ty)
            });
        }
        let Type::ConstantBuffer { element, layout } = self.module.types[global.ty] else {
            return self.layouts.of(global.ty, rules);
        };
        let (kind, rules) = match options.api {
            Api::Vulkan if has("vk_push_constant") => (Kind::PushConstant, options.push_constant_rules(layout)),
            Api::Vulkan if has("vk_shader_record") => (Kind::ShaderRecord, options.push_constant_rules(layout)),
            Api::Direct3D if has("tbuffer") => (Kind::ShaderResource, rules),
            _ => return self.layouts.of(global.ty, rules),
        };
        let element = self.layouts.of(element, rules);
        Rc::new(self.layouts.group(global.ty, element, kind, false))
    }

    /// Gives `variable` the bindings that its decorations ask for.
    fn claim(&mut self, variable: &mut Variable, decorations: &Decorations, span: Span) {
        if let Some(attribute) = decorations.attribute("vk_binding")
            && attribute.int(0) != Some(0)
            && self.options.has_descriptor_sets()
            && matches!(self.module.types[variable.layout.ty], Type::ParameterBlock { .. })
        {
            let message = "a parameter block takes a whole descriptor set, so its binding must be 0";
            self.diagnostics.push(Diagnostic::error(39015, attribute.span, message));
        }
        for binding in self.requested(&variable.layout, decorations) {
            if variable.binding(binding.kind).is_some() {
                continue;
            }
            if !self.allocator.claim(binding) && binding.kind != Kind::Space {
                self.diagnostics.push(Diagnostic::warning(39001, span, "this binding overlaps an earlier parameter's"));
            }
            variable.bindings.push(binding);
        }
    }

    fn requested(&self, layout: &TypeLayout, decorations: &Decorations) -> Vec<Binding> {
        let options = self.options;
        let argument = |name, index| u32::try_from(decorations.attribute(name)?.int(index)?).ok();
        let mut bindings = Vec::new();
        if let Some(index) = argument("vk_binding", 0).filter(|_| options.has_descriptor_sets()) {
            let set = argument("vk_binding", 1).unwrap_or(0);
            let count = layout.sizes.iter().filter(|size| size.0.is_register()).map(|size| size.1).sum();
            return match count {
                0 if layout.size(Kind::Space) > 0 => vec![Binding::new(Kind::Space, set, layout.size(Kind::Space))],
                0 if layout.size(Kind::ShaderRecord) == 0 => Vec::new(),
                _ => {
                    bindings.push(in_space(Kind::Descriptor, index, count.max(1), set));
                    let attachment = argument("vk_input_attachment_index", 0);
                    bindings.extend(attachment.map(|index| Binding::new(Kind::InputAttachment, index, 1)));
                    bindings
                }
            };
        }
        let numbered =
            [("vk_constant_id", Kind::SpecializationConstant), ("vk_input_attachment_index", Kind::InputAttachment)];
        for (name, kind) in numbered {
            bindings.extend(argument(name, 0).map(|index| Binding::new(kind, index, layout.size(kind))));
        }
        let is_combined = matches!(self.module.types[layout.ty], Type::Texture(texture) if texture.combined);
        for register in decorations.registers.iter().filter(|_| options.api == Api::Direct3D || !is_combined) {
            let space = register.space.unwrap_or(0);
            if let Some(kind) = register.class.and_then(Kind::from_class).map(|kind| options.kind(kind)) {
                bindings.push(in_space(kind, register.index, layout.size(kind), space));
            }
            if register.space.is_some() && options.api == Api::Direct3D {
                bindings.push(Binding::new(Kind::Space, space, layout.size(Kind::Space)));
            }
        }
        bindings.retain(|binding| binding.count > 0);
        bindings
    }

    fn complete(&mut self, variable: &mut Variable) {
        for (kind, count) in unbound(variable) {
            variable.bindings.push(self.allocator.allocate(kind, count));
        }
    }

    /// The parameters of an entry point, and what they still need from the allocator.
    fn entry_point(&mut self, entry_point: &EntryPoint) -> (EntryPointLayout, TypeLayout) {
        let (types, options, stage) = (&self.module.types, self.options, entry_point.stage);
        let function = &self.module.functions[entry_point.function];
        let (buffer, rules) = match options.api {
            Api::Vulkan if stage.is_ray_tracing() => {
                (Kind::ShaderRecord, options.push_constant_rules(DataLayout::Default))
            }
            Api::Vulkan => (Kind::PushConstant, options.push_constant_rules(DataLayout::Default)),
            _ => (Kind::ConstantBuffer, options.constant_rules(DataLayout::Default)),
        };
        let uniforms = || function.parameters.iter().filter(|parameter| is_uniform(types, stage, parameter));
        let fields: Vec<_> = uniforms().map(|parameter| (parameter.ty, Placement::Next)).collect();
        let contents = Rc::new(self.layouts.structure(TypeId::VOID, &fields, rules));
        let mut pending = self.layouts.group(TypeId::VOID, contents.clone(), buffer, false);
        let mut fields = contents.fields().to_vec();

        // One `vk::binding` among the parameters makes each of them bind on its own, as a global does.
        let apart =
            options.has_descriptor_sets() && uniforms().any(|parameter| parameter.decorations.has("vk_binding"));
        let mut buffer = None;
        if let Contents::Group { container, element } = &pending.contents {
            buffer = container.first().copied();
            for (field, parameter) in fields.iter_mut().zip(uniforms()) {
                field.bindings.iter_mut().for_each(|binding| binding.index += element.index(binding.kind));
                if apart {
                    field.bindings.retain(|binding| binding.kind == Kind::Uniform);
                    if parameter.decorations.has("vk_binding") {
                        self.claim(field, &parameter.decorations, parameter.span);
                    }
                }
            }
        }
        if apart {
            pending.contents = Contents::None;
        }

        let mut varyings = Varyings::new(types, options.api);
        let signature = varyings.signature(stage, function);
        let patch_constants = patch_constant_function(function);
        let patch_constants = patch_constants.map(|id| varyings.signature(stage, &self.module.functions[id]));
        let mut fields = fields.into_iter();
        let parameters = signature.parameters.iter().filter_map(|varying| varying.clone().or_else(|| fields.next()));
        let parameters = parameters.collect();
        self.diagnostics.append(&mut varyings.diagnostics);
        // Before shader model 5.1, render targets and unordered-access views share their registers.
        if options.api == Api::Direct3D && !options.register_spaces {
            for index in varyings.render_targets {
                self.allocator.claim(in_space(Kind::UnorderedAccess, index, 1, 0));
            }
        }
        (EntryPointLayout { parameters, signature, patch_constants, base: Vec::new(), buffer }, pending)
    }

    fn complete_entry_point(&mut self, entry_point: &mut EntryPointLayout, pending: &TypeLayout) {
        // Each stage has push constants and a shader record of its own.
        let mut allocate = |kind: Kind, count| match kind {
            Kind::PushConstant | Kind::ShaderRecord => Binding::new(kind, 0, count),
            _ => self.allocator.allocate(kind, count),
        };
        if matches!(pending.contents, Contents::None) {
            entry_point.buffer = entry_point.buffer.map(|buffer| allocate(buffer.kind, 1));
            let parameters = entry_point.parameters.iter_mut();
            parameters.for_each(|parameter| self.complete(parameter));
        } else {
            entry_point.base = pending.sizes.iter().map(|&(kind, count)| allocate(kind, count)).collect();
            let start = |buffer: Binding| entry_point.base.iter().find(|base| base.kind == buffer.kind).copied();
            entry_point.buffer = entry_point.buffer.and_then(start).map(|start| Binding { count: 1, ..start });
        }
    }
}

fn in_space(kind: Kind, index: u32, count: u32, space: u32) -> Binding {
    Binding { kind, index, count, space: Some(space) }
}

/// What a uniform parameter consumes and has no binding for yet.
fn unbound(variable: &Variable) -> Vec<(Kind, u32)> {
    // A `vk::binding` also stands for the register classes that shifts keep apart.
    let is_placed = variable.binding(Kind::Descriptor).is_some();
    let is_unbound = |&(kind, _): &(Kind, u32)| match kind {
        Kind::VaryingInput | Kind::VaryingOutput => false,
        _ => variable.binding(kind).is_none() && !(is_placed && kind.is_register()),
    };
    variable.layout.sizes.iter().copied().filter(is_unbound).collect()
}
