//! The roots of lowering: entry points, and the functions that are exported without one.

use slangpad_check::{DeclKind, DeclRef};
use slangpad_ir::primitive::Dialect;
use slangpad_ir::{Attribute, AttributeArgument, Constant, Decorations, EntryPoint, Global, Stage};

use crate::Lowerer;
use crate::instances::{Instance, Role};

const EXPORTING_ATTRIBUTES: [&str; 4] = ["CudaDeviceExport", "CudaHost", "CudaKernel", "DllExport"];

impl Lowerer<'_, '_> {
    pub fn lower_entry_points(&mut self) {
        for (index, entry) in self.program.entry_points.iter().enumerate() {
            self.site = self.user_span(entry.function.id);
            let Some(stage) =
                Stage::from_name(&entry.stage).filter(|stage| !matches!(stage, Stage::Dispatch | Stage::Node))
            else {
                self.unsupported(&format!("the {} stage", entry.stage));
                continue;
            };
            let context = if self.known.depends_on_entry_point { index } else { 0 };
            let callee = self.checker.implementation(entry.function).unwrap_or(entry.function);
            let function = self.instance(Instance { context, role: Role::EntryPoint(index), ..Instance::new(callee) });
            let mut decorations = self.decorations(entry.function);
            self.apply_local_size(entry.function, &mut decorations);
            self.link_patch_function(entry.function, context, &mut decorations);
            let thread_group_size = self.thread_group_size(&decorations);
            self.module.functions[function].decorations = decorations;
            self.module.functions[function].name = entry.name.clone();
            self.module.entry_points.push(EntryPoint { name: entry.name.clone(), stage, function, thread_group_size });
        }
    }

    /// The entry point that a function lowered in `context` serves.
    pub fn entry_point(&mut self, context: usize) -> Option<&EntryPoint> {
        if self.program.entry_points.len() > 1 {
            self.learned.set_depends_on_entry_point();
        }
        self.module.entry_points.get(context)
    }

    /// GLSL states the size of a thread group at file scope, as `layout(local_size_x = 8) in;`.
    fn apply_local_size(&mut self, entry: DeclRef, decorations: &mut Decorations) {
        if decorations.has("numthreads") {
            return;
        }
        let mut size = [None, None, None];
        for id in self.checker.module_declarations(self.checker.decl(entry.id).module) {
            if self.checker.decl(id).kind == DeclKind::Directive {
                let qualifiers = self.decorations(DeclRef { id, args: &[] });
                for (extent, name) in size.iter_mut().zip(["local_size_x", "local_size_y", "local_size_z"]) {
                    let stated = qualifiers.attribute(name).and_then(|stated| stated.arguments.first().cloned());
                    let constant =
                        qualifiers.attribute(&format!("{name}_id")).and_then(|id| self.constant_named_by(id));
                    *extent = constant.or(stated).or(extent.take());
                }
            }
        }
        if size.iter().any(Option::is_some) {
            let extents = size.map(|extent| extent.unwrap_or(AttributeArgument::Int(1)));
            decorations.attributes.push(Attribute::new("numthreads", extents.into()));
        }
    }

    /// The name of the specialisation constant whose id is the attribute's argument.
    fn constant_named_by(&self, attribute: &Attribute) -> Option<AttributeArgument> {
        let has_id = |global: &&Global| {
            global.decorations.attribute("vk_constant_id").is_some_and(|id| id.int(0) == attribute.int(0))
        };
        self.module.globals.values().find(has_id).map(|global| AttributeArgument::String(global.name.clone()))
    }

    /// A specialisation constant counts as its default.
    fn thread_group_size(&mut self, decorations: &Decorations) -> [u32; 3] {
        let mut size = [1; 3];
        let Some(attribute) = decorations.attribute("numthreads") else { return size };
        for (extent, argument) in size.iter_mut().zip(&attribute.arguments) {
            *extent = match argument {
                AttributeArgument::String(name) => {
                    if matches!(self.options.dialect, Dialect::Cuda | Dialect::Cpp | Dialect::Hlsl) {
                        self.site = attribute.span;
                        self.error(55205, "this target has no specialisation constants to size a thread group by");
                    }
                    let global = self.module.globals.values().find(|global| global.name == *name);
                    match global.and_then(|global| global.initial.as_ref()) {
                        Some(Constant::Scalar(default)) => default.bits as u32,
                        _ => 1,
                    }
                }
                AttributeArgument::Int(extent) => *extent as u32,
                _ => 1,
            };
        }
        size
    }

    pub fn lower_exports(&mut self) {
        let is_library_output = self.program.entry_points.is_empty();
        let has_host_code = matches!(self.options.dialect, Dialect::Cuda | Dialect::Cpp);
        for &module in self.program.modules.iter().filter(|_| is_library_output || has_host_code) {
            for id in self.checker.module_declarations(module) {
                let decl = self.checker.decl(id);
                let is_exported = has_host_code && EXPORTING_ATTRIBUTES.iter().any(|name| decl.has_attribute(name))
                    || is_library_output && decl.has_keyword("export");
                let is_entry_point = self.program.entry_points.iter().any(|entry| entry.function.id == id);
                if decl.kind == DeclKind::Function && decl.params.is_empty() && is_exported && !is_entry_point {
                    self.site = decl.span;
                    let function = self.instance(Instance::new(DeclRef { id, args: &[] }));
                    self.module.exports.push(function);
                }
            }
        }
    }
}
