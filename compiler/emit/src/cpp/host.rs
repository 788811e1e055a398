//! `[CudaHost]` functions, and the kernels that `__dispatch_kernel` launches.
//!
//! What a host function calls is written for both sides, and may use only what both have. NVRTC takes no host code, so
//! the host functions themselves are hidden from it.

use slangpad_ir::primitive::{Dialect as Target, Effects, Kind};
use slangpad_ir::{Function, FunctionId, Inst, Module, Op, Scalar, Value};

use super::Cpp;
use crate::writer::{Expr, Writer, list};

/// The primitive that gives the sizes of the launch that follows it.
pub(super) const LAUNCH: &str = "dispatch_kernel";

pub(super) fn is_host(function: &Function) -> bool {
    function.decorations.has("CudaHost")
}

pub(super) fn has_host_functions(module: &Module) -> bool {
    module.exports.iter().any(|&id| is_host(&module.functions[id]))
}

fn is_kernel(module: &Module, id: FunctionId) -> bool {
    module.functions[id].decorations.has("CudaKernel") && module.exports.contains(&id)
}

/// Those of `functions` that run on the host, in the same order: callees first.
pub(super) fn host_side(module: &Module, functions: &[FunctionId]) -> Vec<FunctionId> {
    let (mut side, mut called) = (Vec::new(), Vec::new());
    for &id in functions.iter().rev() {
        if is_host(&module.functions[id]) || called.contains(&id) && !is_kernel(module, id) {
            side.push(id);
            called.extend(module.functions[id].callees());
        }
    }
    side.reverse();
    side
}

impl Cpp {
    /// The host's functions come before the kernels, so that the helpers that both use are written for both.
    pub(super) fn host_functions(&mut self, w: &mut Writer, functions: &[FunctionId]) {
        let module = w.module;
        self.on_host = true;
        for &id in module.exports.iter().filter(|&&id| is_kernel(module, id) && self.is_called[id]).collect::<Vec<_>>()
        {
            let parameters = list(module.functions[id].parameters.iter().map(|parameter| self.ty(w, parameter.ty)));
            let prototype = format!("__global__ void {}({parameters});", w.function_name(id));
            w.text.line(prototype, module.functions[id].span);
        }
        for &id in functions {
            let function = &module.functions[id];
            function.walk(function.body, &mut |_, inst| {
                if let Some(what) = device_only(module, function, inst) {
                    w.span = inst.span;
                    w.unsupported(format_args!("{what} in a host function"));
                }
            });
            w.text.gap();
            if is_host(function) {
                w.text.verbatim("#ifndef __CUDACC_RTC__");
            }
            self.function(w, id);
            if is_host(function) {
                w.text.verbatim("#endif");
            }
        }
        self.on_host = false;
    }

    /// Keeps the sizes for the call that follows. `slangc` takes the size of a block first.
    pub(super) fn configure_launch(&mut self, w: &mut Writer, sizes: &[Value]) -> Expr {
        self.refuse_unused_launch(w);
        let kept = |&size: &Value| {
            let (ty, size) = (w.function().ty(size), w.operand(self, size));
            w.temporary(self, ty, Some(&size))
        };
        let sizes: Vec<_> = sizes.iter().map(kept).collect();
        self.launch = Some(list(sizes.iter().rev()));
        Expr::default()
    }

    /// What stands before the arguments of a call.
    pub(super) fn callee(&mut self, w: &mut Writer, id: FunctionId) -> String {
        let name = w.function_name(id);
        if self.cuda && is_host(&w.module.functions[id]) && !is_host(w.function()) {
            w.unsupported("a call of a host function from any other kind");
        }
        if !self.cuda || !is_kernel(w.module, id) {
            return name;
        }
        match self.launch.take() {
            Some(sizes) => format!("{name}<<<{sizes}>>>"),
            None => w.unsupported("a call of a `[CudaKernel]` without `__dispatch_kernel`").text,
        }
    }

    /// Call it before another launch, and at the end of a function.
    pub(super) fn refuse_unused_launch(&mut self, w: &mut Writer) {
        if self.launch.take().is_some() {
            w.unsupported("`__dispatch_kernel` of anything but a `[CudaKernel]` that has an effect");
        }
    }
}

fn device_only(module: &Module, function: &Function, inst: &Inst) -> Option<String> {
    let mut global = None;
    let mut has_half = module.types.scalar_of(inst.ty) == Some(Scalar::F16);
    inst.op.for_each_operand(|operand| {
        has_half |= module.types.scalar_of(function.ty(operand)) == Some(Scalar::F16);
        if let Op::Global(id) = function[operand].op {
            global = Some(format!("the global `{}`", module.globals[id].name));
        }
    });
    match inst.op {
        _ if has_half => Some("`half`".into()),
        Op::Element { .. } => Some("reading or writing a buffer".into()),
        Op::Primitive { primitive, ref arguments }
            if primitive.kind() != Kind::Printf && primitive.name() != LAUNCH =>
        {
            let key = arguments.first().and_then(|&first| module.types.scalar_of(function.ty(first)));
            let is_intrinsic = primitive.spelling(Target::Cuda, key).is_some_and(|spelling| spelling.is_intrinsic());
            let is_maths = primitive.is_elementwise() && primitive.effects() == Effects::Pure && !is_intrinsic;
            if is_maths { global } else { Some(format!("`{}`", primitive.name())) }
        }
        _ => global,
    }
}
