//! Compute entry points: a CUDA kernel, or the three functions through which a host runs C++.
//!
//! Uniform parameters come from the host. The others are system values, declared at the top of the body if it uses
//! them.

use slangpad_ir::{BinaryOp, Decorations, Direction, EntryPoint, Op, Scalar, Stage, TypeId};
use slangpad_layout::is_uniform;
use slangpad_passes::tuning::PREFERS_REGISTERS;
use slangpad_source::{Diagnostic, Span};

use super::types::Shape;
use super::{Cpp, reserved};
use crate::writer::{COMPONENTS, Dialect, Expr, Local, Precedence, Writer, list};

/// The code that `slangc` gives a feature that the target lacks.
const UNAVAILABLE: u32 = 36107;

/// The name in CUDA or C++ of a compute entry point: its own, unless C++ forbids that.
pub fn kernel_name(entry_point: &str) -> String {
    if entry_point == "main" || reserved::is_keyword(entry_point) {
        format!("{entry_point}_0")
    } else {
        entry_point.into()
    }
}

impl Cpp {
    pub(super) fn claim_entry_names(&mut self, w: &mut Writer, entry_point: &EntryPoint) {
        let name = kernel_name(&entry_point.name);
        if self.cuda {
            return w.claim_function_name(entry_point.function, &name);
        }
        for suffix in ["", "_Thread", "_Group"] {
            w.names.claim(&format!("{name}{suffix}"));
        }
        w.claim_function_name(entry_point.function, &format!("{name}_Body"));
    }

    pub(super) fn kernel(&mut self, w: &mut Writer, entry_point: &EntryPoint) {
        let names = w.begin_function(entry_point.function);
        let uniforms = list(self.uniforms(w, entry_point, &names).into_iter().map(|(ty, name)| format!("{ty} {name}")));
        // Without `numthreads` the host may launch blocks of any size.
        let threads = entry_point.thread_group_size.iter().fold(1u32, |product, &side| product.saturating_mul(side));
        let is_bounded = w.function().decorations.has("numthreads") && threads <= 1024;
        // Asking for just one block at a time lets a thread have all the registers that it can use.
        let blocks = if w.function().decorations.has(PREFERS_REGISTERS) { ", 1" } else { "" };
        let bounds = if is_bounded { format!("__launch_bounds__({threads}{blocks}) ") } else { String::new() };
        let name = w.function_name(entry_point.function);
        w.open(&format!("extern \"C\" __global__ void {bounds}{name}({uniforms})"));
        self.compute_body(w, entry_point, &names);
    }

    pub(super) fn host_entry_point(&mut self, w: &mut Writer, entry_point: &EntryPoint) {
        let (name, size) = (kernel_name(&entry_point.name), entry_point.thread_group_size);
        let triple = self.shape(w, Shape::vector(Scalar::U32, 3));
        let thread = self.define(
            w,
            "ComputeThreadVaryingInput",
            &format!("struct NAME {{ {triple} groupID, groupThreadID; }};"),
        );
        let groups =
            self.define(w, "ComputeVaryingInput", &format!("struct NAME {{ {triple} startGroupID, endGroupID; }};"));
        if self.own_name(w, "threadIdx").1 {
            self.globals.line(format!("static thread_local {triple} threadIdx, blockIdx, blockDim;"), Span::default());
        }
        let names = w.begin_function(entry_point.function);
        let uniforms = self.uniforms(w, entry_point, &names);
        let declared: Vec<_> = uniforms.iter().map(|(ty, name)| format!("{ty} {name}")).collect();
        w.open(&format!("static void {name}_Body({})", list(&declared)));
        self.compute_body(w, entry_point, &names);

        let signature = |suffix, input| {
            format!("extern \"C\" void {name}{suffix}({input}* input, void* entryPointParams, void* globalParams)")
        };
        w.text.gap();
        w.open(&signature("_Thread", &thread));
        if !uniforms.is_empty() {
            w.line(format!("struct Arguments {{ {}; }};", declared.join("; ")));
        }
        self.bind_parameter_block("globalParams").into_iter().for_each(|statement| w.line(statement));
        w.line(format!("threadIdx = input->groupThreadID, blockIdx = input->groupID, blockDim = {{{}}};", list(size)));
        let arguments = list(uniforms.iter().map(|(_, name)| format!("((Arguments*)entryPointParams)->{name}")));
        w.line(format!("{name}_Body({arguments});"));
        w.close();

        let each_thread = format!("{thread} one = {{input->startGroupID, {{x, y, z}}}};\n{name}_Thread");
        let each_group = format!("{groups} one = {{{{x, y, z}}, {{x + 1, y + 1, z + 1}}}};\n{name}_Group");
        for (suffix, call) in [("_Group", each_thread), ("", each_group)] {
            w.text.gap();
            w.open(&signature(suffix, &groups));
            for (axis, side) in COMPONENTS.into_iter().zip(size).rev() {
                let (start, end) = match suffix {
                    "" => (format!("input->startGroupID.{axis}"), format!("input->endGroupID.{axis}")),
                    _ => ("0".into(), side.to_string()),
                };
                w.open(&format!("for (uint {axis} = {start}; {axis} < {end}; {axis}++)"));
            }
            w.text.verbatim(&format!("{call}(&one, entryPointParams, globalParams);"));
            (0..4).for_each(|_| w.close());
        }
    }

    /// The type and the name of each parameter that the host passes.
    pub(super) fn uniforms(
        &mut self,
        w: &mut Writer,
        entry_point: &EntryPoint,
        names: &[String],
    ) -> Vec<(String, String)> {
        let types = &w.module.types;
        let parameters = w.function().parameters.iter().zip(names);
        let uniforms = parameters.filter(|(parameter, _)| is_uniform(types, entry_point.stage, parameter));
        uniforms.map(|(parameter, name)| (self.ty(w, parameter.ty), name.clone())).collect()
    }

    fn compute_body(&mut self, w: &mut Writer, entry_point: &EntryPoint, names: &[String]) {
        let function = w.function();
        if entry_point.stage != Stage::Compute {
            let message = format!("{} has no {} stage", w.syntax.name, entry_point.stage.name());
            w.fail(
                Diagnostic::error(UNAVAILABLE, function.span, message).help("choose HLSL or GLSL for this entry point"),
            );
        }
        let mut is_used = vec![false; names.len()];
        for value in function.live_values() {
            if let Op::Parameter(index) = function[value].op {
                is_used[index as usize] = true;
            }
        }
        for ((parameter, name), is_used) in function.parameters.iter().zip(names).zip(is_used) {
            if is_used && !is_uniform(&w.module.types, entry_point.stage, parameter) {
                w.span = parameter.span;
                let value = self.system_value(w, parameter.ty, &parameter.decorations);
                let mutable = parameter.direction != Direction::In;
                w.declare(self, &Local { name, ty: parameter.ty, mutable, precise: false }, Some(&value));
            }
        }
        self.finish_function(w);
    }

    /// The input of a compute thread that a semantic names, or a struct of such inputs.
    pub(super) fn system_value(&mut self, w: &mut Writer, ty: TypeId, decorations: &Decorations) -> Expr {
        let types = &w.module.types;
        if let Some(definition) = types.as_struct(ty) {
            let fields = definition.fields.iter().map(|field| self.system_value(w, field.ty, &field.decorations));
            let fields: Vec<_> = fields.collect();
            return self.construct(w, ty, &fields);
        }
        let semantic =
            decorations.semantic.as_ref().map_or(String::new(), |semantic| semantic.name.to_ascii_uppercase());
        let (pattern, precedence) = match semantic.as_str() {
            "SV_DISPATCHTHREADID" => ("blockIdx.# * blockDim.# + threadIdx.#", Precedence::Sum),
            "SV_GROUPID" => ("blockIdx.#", Precedence::Postfix),
            "SV_GROUPTHREADID" => ("threadIdx.#", Precedence::Postfix),
            "SV_GROUPINDEX" if is_one_dimensional(w) => ("threadIdx.x", Precedence::Postfix),
            "SV_GROUPINDEX" => ("(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x", Precedence::Sum),
            _ => ("", Precedence::Postfix),
        };
        let Some(shape) = Shape::of(types, ty).filter(|shape| shape.rows == 0 && shape.len < 4 && !pattern.is_empty())
        else {
            return w.unsupported("an input that is not a thread's or a group's id");
        };
        if shape == Shape::vector(Scalar::U32, 3) && pattern.contains('#') {
            for op in [BinaryOp::Multiply, BinaryOp::Add].into_iter().filter(|op| pattern.contains(op.symbol())) {
                self.use_operator(w, op, [ty; 2], false);
            }
            return Expr::new(pattern.replace(".#", ""), precedence);
        }
        let component = |axis| {
            let value = Expr::new(pattern.replace('#', axis), precedence);
            self.convert(w, (value, Shape::scalar(Scalar::U32)), shape.part())
        };
        let mut components: Vec<_> = COMPONENTS.into_iter().take(shape.len.max(1).into()).map(component).collect();
        if shape.is_scalar() { components.remove(0) } else { self.construct(w, ty, &components) }
    }
}

/// Whether every way into the module declares groups that are a single row of threads.
pub(super) fn is_one_dimensional(w: &Writer) -> bool {
    w.module.exports.is_empty()
        && w.module.entry_points.iter().all(|entry_point| {
            w.module.functions[entry_point.function].decorations.has("numthreads")
                && entry_point.thread_group_size[1..] == [1, 1]
        })
}
