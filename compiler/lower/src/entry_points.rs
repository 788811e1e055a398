//! The roots of lowering: entry points, and the functions that are exported without one.

use slangpad_check::{DeclKind, DeclRef};
use slangpad_ir::primitive::Dialect;
use slangpad_ir::{AttributeArgument, Constant, Decorations, EntryPoint, Stage};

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
