//! Walks each parameter under both layouts at once: the plan's, to find what it holds, and WebGPU's, to find its place.

use slangpad_ir::{Access, BufferKind, DataLayout, GlobalId, Module, Op, Stage, Type, TypeId};
use slangpad_layout::{
    self as layout, Cursor, Kind, Memory, ProgramLayout, Rules, Slot, kernel_arguments, kernel_globals,
};
use slangpad_source::{Diagnostic, Span};

use super::{Binding, Bound, Repack, Usage};
use crate::build::COUNTER_OFFSET;
use crate::{Part, Plan, ResourceId, ResourceKind, Sampler, Scalar, Shapes};

type Walked = Result<(), Diagnostic>;

/// `printing` is the global that `printf` writes to, and its buffer.
pub(super) fn list(
    module: &Module,
    layout: &ProgramLayout,
    plan: &mut Plan,
    printing: Option<(GlobalId, ResourceId)>,
) -> Result<Vec<Binding>, Diagnostic> {
    let shapes = |rules: Rules| Shapes { types: module.types.clone(), memory: Memory::new(rules) };
    let mut walker = Walker {
        plan,
        host: Shapes::new(&module.types),
        uniform: shapes(layout.options.constant_rules(DataLayout::Default)),
        storage: shapes(layout.options.storage_rules(DataLayout::Default)),
        stages: module.entry_points.iter().map(|entry_point| entry_point.stage).collect(),
        bindings: Vec::new(),
        integer_textures: Vec::new(),
        kernels: Vec::new(),
        span: Span::NOWHERE,
    };
    let users = users(module);
    let mut repack = Repack::default();
    for placed in kernel_globals(module, &mut walker.host.memory).parameters {
        let (global, Some(cursor)) = (&module.globals[placed.id], layout.global(placed.id)) else { continue };
        (walker.span, walker.kernels) = (global.span, users[placed.id].clone());
        match (printing, plan.globals) {
            (Some((id, buffer)), _) if id == placed.id => {
                if let Some(&vertex) = walker.vertex_user() {
                    let span = module.functions[module.entry_points[vertex].function].span;
                    return Err(Diagnostic::unsupported(span, "printing in a vertex shader on WebGPU"));
                }
                walker.buffer(cursor.slots().first(), buffer, Usage::ReadWrite, Repack::default())
            }
            (_, Some(block)) => {
                walker.parameter(&global.name, block, Part::new(placed.ty, placed.offset), &cursor, &mut repack)?
            }
            _ => {}
        }
    }
    walker.kernels = (0..plan.kernels.len()).collect();
    let slot = |binding: Option<layout::Binding>| binding.map(|binding| Slot::new(&layout.options, binding));
    walker.block(slot(layout.global_buffer).as_ref(), plan.globals, repack);

    for (index, (entry_point, kernel)) in module.entry_points.iter().zip(&plan.kernels).enumerate() {
        let Some(block) = kernel.parameters else { continue };
        let mut repack = Repack::default();
        walker.kernels = vec![index];
        for placed in kernel_arguments(module, entry_point, &mut walker.host.memory).parameters {
            let parameter = &module.functions[entry_point.function].parameters[placed.id as usize];
            let cursor = layout.parameter(index, placed.id as usize);
            walker.span = parameter.span;
            walker.parameter(&parameter.name, block, Part::new(placed.ty, placed.offset), &cursor, &mut repack)?;
        }
        walker.block(slot(layout.entry_points[index].buffer).as_ref(), Some(block), repack);
    }
    let Walker { bindings, integer_textures, .. } = walker;
    for (id, integer) in integer_textures {
        if let ResourceKind::Texture(texture) = &mut plan.resources[id.index()].kind {
            texture.seen_as(integer);
        }
    }
    Ok(bindings)
}

/// For each global, the entry points that can reach it.
fn users(module: &Module) -> slangpad_ir::Arena<GlobalId, Vec<usize>> {
    let mut users = module.globals.table(Vec::new());
    for (kernel, entry_point) in module.entry_points.iter().enumerate() {
        for function in module.reachable_from(vec![entry_point.function]).into_iter().map(|id| &module.functions[id]) {
            for value in function.live_values() {
                if let Op::Global(global) = function[value].op {
                    users[global].push(kernel);
                }
            }
        }
    }
    users.values_mut().for_each(Vec::dedup);
    users
}

struct Walker<'a> {
    plan: &'a Plan,
    host: Shapes,
    uniform: Shapes,
    storage: Shapes,
    /// Of each entry point.
    stages: Vec<Stage>,
    bindings: Vec<Binding>,
    /// The textures that shaders read as integers, and of which type.
    integer_textures: Vec<(ResourceId, Scalar)>,
    /// The users and the span of the parameter being walked.
    kernels: Vec<usize>,
    span: Span,
}

impl Walker<'_> {
    /// Binds the resources in a parameter that lies at `part` of `block`, and adds its own bytes to `repack`.
    fn parameter(&mut self, name: &str, block: ResourceId, part: Part, cursor: &Cursor, repack: &mut Repack) -> Walked {
        if cursor.layout.size(Kind::SpecializationConstant) > 0 {
            return self.refuse("a specialisation constant");
        }
        scalars(&mut self.host, part, &mut self.uniform, Part::new(part.ty, cursor.start(Kind::Uniform).index), repack);
        self.handles(name, block, part, cursor)
    }

    fn handles(&mut self, name: &str, block: ResourceId, part: Part, cursor: &Cursor) -> Walked {
        let types = &self.host.types;
        if !types.contains(part.ty, &|ty| types.is_resource(ty) || matches!(types[ty], Type::Pointer { .. })) {
            return Ok(());
        }
        let (plan, slots) = (self.plan, cursor.slots());
        let behind = |offset| Some(plan.buffer(block)?.relocations.iter().rfind(|it| it.offset == offset)?.target);
        match (types[part.ty].clone(), behind(part.offset)) {
            (Type::Struct(_), _) => {
                for index in 0..types.fields(part.ty).len() as u32 {
                    if let (Some(member), Some(cursor)) = (self.host.member(part, index), cursor.field(index)) {
                        self.handles(&format!("{name}{}", self.host.suffix(part.ty, index)), block, member, &cursor)?;
                    }
                }
            }
            (Type::ConstantBuffer { element, .. } | Type::ParameterBlock { element }, Some(id)) => {
                let (inside, mut repack) = (Part::new(element, 0), Repack::default());
                scalars(&mut self.host, inside, &mut self.uniform, inside, &mut repack);
                self.block(slots.first(), Some(id), repack);
                cursor.inner().map_or(Ok(()), |cursor| self.handles(name, id, inside, &cursor))?;
            }
            (Type::Buffer { access, .. } | Type::Texture(slangpad_ir::Texture { access, .. }), _)
                if access != Access::Read && self.vertex_user().is_some() =>
            {
                let error = Diagnostic::unsupported(self.span, "a writable resource in a vertex shader on WebGPU");
                let view = format!("`[playground::VIEW_OF(\"{name}\")]`");
                return Err(error.help(format!("read a buffer through a `StructuredBuffer` that has {view}")));
            }
            (Type::Buffer { kind, element, access, .. }, Some(id)) => {
                let usage = if access == Access::Read { Usage::Read } else { Usage::ReadWrite };
                let repack = self.elements(element);
                self.buffer(slots.first(), id, usage, repack);
                if let (BufferKind::Append | BufferKind::Consume, Some(counter)) =
                    (kind, behind(part.offset + COUNTER_OFFSET))
                {
                    self.buffer(slots.get(1), counter, Usage::ReadWrite, Repack::default());
                }
            }
            (Type::Texture(texture), Some(id)) if !texture.shadow && !texture.multisample => {
                let usage = match texture.access {
                    Access::Read => Usage::Read,
                    Access::Write => Usage::Write,
                    _ => Usage::ReadWrite,
                };
                if let (Usage::Read, Some(integer @ (Scalar::Int32 | Scalar::Uint32))) =
                    (usage, types.scalar_of(texture.element).map(Scalar::from))
                {
                    self.integer_textures.push((id, integer));
                }
                self.bind(slots.first(), Bound::Texture { id, usage });
                let sampler = plan.texture(id).map(|texture| texture.sampler).unwrap_or_default();
                self.bind(slots.get(1).filter(|_| texture.combined), Bound::Sampler(sampler));
            }
            (Type::Sampler { comparison: false }, _) => {
                let sampler = match plan.resources.iter().find(|resource| resource.name == name).map(|it| &it.kind) {
                    Some(ResourceKind::Sampler(sampler)) => *sampler,
                    _ => Sampler::default(),
                };
                self.bind(slots.first(), Bound::Sampler(sampler));
            }
            _ => return self.refuse(&format!("a parameter of type `{}`", types.spell(part.ty))),
        }
        Ok(())
    }

    fn vertex_user(&self) -> Option<&usize> {
        self.kernels.iter().find(|&&kernel| self.stages[kernel] == Stage::Vertex)
    }

    /// What no kernel uses does not matter.
    fn refuse(&self, what: &str) -> Walked {
        if self.kernels.is_empty() {
            Ok(())
        } else {
            Err(Diagnostic::unsupported(self.span, format!("{what} on WebGPU")))
        }
    }

    fn elements(&mut self, element: TypeId) -> Repack {
        let (first, mut repack) = (Part::new(element, 0), Repack::default());
        scalars(&mut self.host, first, &mut self.storage, first, &mut repack);
        repack.with_strides(self.host.stride(element), self.storage.stride(element))
    }

    /// A uniform buffer. Its size is a multiple of 16, as a struct's is there.
    fn block(&mut self, slot: Option<&Slot>, id: Option<ResourceId>, repack: Repack) {
        if let Some((id, buffer)) = id.and_then(|id| Some((id, self.plan.buffer(id)?))) {
            let size = repack.device_extent().next_multiple_of(16);
            self.buffer(slot, id, Usage::Uniform, repack.with_strides(buffer.size, size));
        }
    }

    fn buffer(&mut self, slot: Option<&Slot>, id: ResourceId, usage: Usage, repack: Repack) {
        self.bind(slot, Bound::Buffer { id, usage, repack });
    }

    fn bind(&mut self, slot: Option<&Slot>, bound: Bound) {
        let kernels = self.kernels.clone();
        self.bindings.extend(slot.map(|slot| Binding { group: slot.space, index: slot.index, bound, kernels }));
    }
}

/// Adds each scalar of a value to `repack`. Handles have none.
fn scalars(host: &mut Shapes, from: Part, device: &mut Shapes, to: Part, repack: &mut Repack) {
    let ty = host.plain(from.ty);
    if let Type::Scalar(_) = host.types[ty] {
        return repack.add(from.offset, to.offset, host.size(ty).min(device.size(ty)));
    }
    let count = if device.size(ty) == 0 { 0 } else { host.types.member_count(ty).unwrap_or(0) };
    for index in 0..count {
        if let (Some(from), Some(to)) = (host.member(from, index), device.member(to, index)) {
            scalars(host, from, device, to, repack);
        }
    }
}
