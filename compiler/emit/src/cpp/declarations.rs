//! The top level of the output: the block of shader parameters, the other globals, and the functions.

use slangpad_ir::{Direction, FunctionId, GlobalId, GlobalKind, Op, Type, TypeId, Types};
use slangpad_layout::{Memory, Rules};
use slangpad_source::Span;

use super::{Cpp, host};
use crate::writer::{Expr, Writer, list};

const PARAMETERS: &str = "SLANG_globalParams";
/// The most scalars in a struct or an array that is passed by value, which NVRTC compiles faster than a reference.
const COPIED_SCALARS: u32 = 16;

impl Cpp {
    pub(super) fn module(&mut self, w: &mut Writer) {
        let module = w.module;
        for entry_point in &module.entry_points {
            self.claim_entry_names(w, entry_point);
        }
        module.exports.iter().for_each(|&id| w.claim_function_name(id, &module.functions[id].name));
        // Its types may be the host's too.
        self.on_host = self.cuda && host::has_host_functions(module);
        self.parameter_block(w);
        let mut functions = w.summary.order.clone();
        if self.on_host {
            let host_side = host::host_side(module, &functions);
            functions.retain(|id| !host_side.contains(id));
            self.host_functions(w, &host_side);
        }
        for id in functions {
            w.text.gap();
            match module.entry_points.iter().find(|entry_point| entry_point.function == id) {
                Some(entry_point) if !self.cuda => self.host_entry_point(w, entry_point),
                Some(entry_point) if entry_point.stage.is_ray_tracing() => self.optix_program(w, entry_point),
                Some(entry_point) => self.kernel(w, entry_point),
                None => self.function(w, id),
            }
        }
    }

    /// Every shader parameter has its place, used or not, unless it is empty.
    fn parameter_block(&mut self, w: &mut Writer) {
        let parameters = w.module.globals.iter().filter(|(_, global)| global.kind == GlobalKind::Parameter);
        let (mut fields, mut memory) = (Vec::new(), Memory::new(Rules::Cuda));
        for (id, global) in parameters.filter(|(_, global)| memory.size(&w.module.types, global.ty) > 0) {
            w.span = global.span;
            fields.push((id, global, self.ty(w, global.ty)));
        }
        if fields.is_empty() {
            return;
        }
        let (block, _) = self.own_name(w, "GlobalParams");
        self.globals.open(&format!("struct {block}"), Span::default());
        let names = w.names.fields(fields.iter().map(|(_, global, _)| global.name.as_str()));
        for ((id, global, ty), name) in fields.into_iter().zip(names) {
            self.globals.line(format!("{ty} {name};"), global.span);
            self.global_paths[id] = Some(format!("{PARAMETERS}{}{name}", if self.cuda { "." } else { "->" }));
        }
        self.globals.close(";", Span::default());
        self.globals.gap();
        self.globals.verbatim(&if self.cuda {
            format!("extern \"C\" {{ __constant__ {block} {PARAMETERS}; }}")
        } else {
            format!("static thread_local {block}* {PARAMETERS};")
        });
        self.globals.gap();
    }

    /// The statement that tells a CPU kernel where the host put the shader parameters.
    pub(super) fn bind_parameter_block(&self, pointer: &str) -> Option<String> {
        self.own_names.get("GlobalParams").map(|block| format!("{PARAMETERS} = ({block}*){pointer};"))
    }

    pub(super) fn function(&mut self, w: &mut Writer, id: FunctionId) {
        let (names, function) = (w.begin_function(id), w.function());
        let is_export = w.module.exports.contains(&id);
        let mut parameters = Vec::new();
        for (index, (parameter, name)) in function.parameters.iter().zip(names).enumerate() {
            let ty = self.ty(w, parameter.ty);
            parameters.push(match parameter.direction {
                Direction::In if !is_export && is_borrowed(&w.module.types, parameter.ty) => {
                    format!("const {ty}& {name}")
                }
                Direction::In => [&ty, " ", &name].concat(),
                _ if is_export && !self.is_called[id] => {
                    w.bind_parameter(index, Expr::prefix("*", &Expr::atom(&name)));
                    format!("{ty}* {name}")
                }
                _ => format!("{ty}& {name}"),
            });
        }
        let has = |attribute| function.decorations.has(attribute);
        let qualifier = match self.cuda {
            true if has("CudaKernel") => "__global__ ",
            true if has("CudaHost") => "__host__ ",
            true if self.on_host => self.qualifier(),
            true if has("noinline") => "__device__ __noinline__ ",
            true if has("ForceInline") && !is_export => "__device__ __forceinline__ ",
            true => "__device__ ",
            false if is_export && function.name == "main" => "",
            false if is_export => "extern \"C\" ",
            false => "static ",
        };
        let (result, name) = (self.ty(w, function.result), w.function_name(id));
        w.open(&[qualifier, &result, " ", &name, "(", &list(parameters), ")"].concat());
        self.finish_function(w);
    }

    /// Prints the rest of a function whose signature is open.
    pub(super) fn finish_function(&mut self, w: &mut Writer) {
        for id in w.function().globals() {
            self.use_global(w, id);
        }
        self.has_pointers_to_locals = w.function().insts.values().any(|inst| matches!(inst.op, Op::AddressOf(_)));
        w.body(self);
        self.refuse_unused_launch(w);
        w.end_function();
    }

    /// Declares a global at its first use, and gives a shader parameter its own name in the function that starts here.
    fn use_global(&mut self, w: &mut Writer, id: GlobalId) {
        let (global, name) = (&w.module.globals[id], w.global_name(id));
        let storage = match (global.kind, &self.global_paths[id]) {
            (GlobalKind::Parameter, Some(path)) => return w.text.line(format!("auto& {name} = {path};"), global.span),
            (GlobalKind::Input, _) | (_, Some(_)) => return,
            // Aligned so that neighbouring elements can be loaded together.
            (GlobalKind::GroupShared, _) if self.cuda && w.module.types.scalar_of(global.ty).is_none() => {
                "alignas(16) __shared__"
            }
            (GlobalKind::GroupShared, _) if self.cuda => "__shared__",
            (GlobalKind::GroupShared, _) => "static thread_local",
            (GlobalKind::Constant, _) if self.cuda => "__device__ const",
            (GlobalKind::Constant, _) => "static const",
            _ => return drop(w.unsupported(format_args!("the stage output `{}`", global.name))),
        };
        let mut declaration = format!("{storage} {} {name}", self.ty(w, global.ty));
        if let Some(initial) = global.initial.as_ref().filter(|_| global.kind == GlobalKind::Constant) {
            self.in_constant = true;
            let initial = w.constant(self, initial, global.ty).text;
            self.in_constant = false;
            declaration = format!(
                "{declaration} = {}",
                initial.strip_prefix(&self.ty(w, global.ty)).filter(|rest| rest.starts_with('{')).unwrap_or(&initial)
            );
        }
        self.globals.line(declaration + ";", global.span);
        self.global_paths[id] = Some(name);
    }
}

/// Whether an `in` parameter is passed by reference, because a copy might be large.
pub(super) fn is_borrowed(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Struct(_) | Type::Array { len: Some(_), .. })
        && spend(types, ty, COPIED_SCALARS).is_none()
}

/// What is left of `budget` after the scalars of a `ty`. An array that may be indexed in memory is never afforded.
fn spend(types: &Types, ty: TypeId, budget: u32) -> Option<u32> {
    match types[ty] {
        Type::Struct(_) => types.fields(ty).iter().try_fold(budget, |left, field| spend(types, field.ty, left)),
        Type::Array { element, len: Some(len @ ..=4) } => {
            (0..len).try_fold(budget, |left, _| spend(types, element, left))
        }
        Type::Array { len: Some(_), .. } => None,
        Type::Matrix { rows, columns, .. } => budget.checked_sub((rows * columns).into()),
        _ => budget.checked_sub(types.member_count(ty).unwrap_or(1)),
    }
}
