//! What running a function, or one instruction, involves besides its operands. That decides whether reverse mode may
//! run it again in place of saving what it gave.

use std::ops::BitOrAssign;

use slangpad_ir::primitive::{AtomicOp, Effects, Kind};
use slangpad_ir::{Access, Differentiability, Direction, Function, FunctionId, GlobalKind, Mode, Op, Type, Value};
use slangpad_source::{Diagnostic, Span};

use crate::Differentiator;

/// How deep the calls under a differentiated function may go.
const MAX_DEPTH: usize = 200;

#[derive(Clone, Copy, Default)]
pub(crate) struct Summary {
    /// It changes something besides its own variables and `out` parameters.
    pub writes: bool,
    /// It reads what any code may change, or depends on which threads run it.
    pub is_volatile: bool,
    pub reads_writable_buffers: bool,
    /// It has or calls a custom derivative, which may matter even if no argument carries a derivative.
    has_custom_forward: bool,
    has_custom_backward: bool,
}

impl Summary {
    pub fn has_custom(self, mode: Mode) -> bool {
        if mode == Mode::Forward { self.has_custom_forward } else { self.has_custom_backward }
    }

    /// Whether it does the same when run again later, within a function that does `whole`.
    pub fn is_repeatable(self, whole: Summary) -> bool {
        !(self.writes || self.is_volatile || self.reads_writable_buffers && whole.writes)
    }
}

impl BitOrAssign for Summary {
    fn bitor_assign(&mut self, other: Self) {
        self.writes |= other.writes;
        self.is_volatile |= other.is_volatile;
        self.reads_writable_buffers |= other.reads_writable_buffers;
        self.has_custom_forward |= other.has_custom_forward;
        self.has_custom_backward |= other.has_custom_backward;
    }
}

impl Differentiator<'_> {
    /// Whether derivatives flow through calls of a function.
    pub fn is_differentiable(&self, id: FunctionId, mode: Mode) -> bool {
        let derivatives = self.module.functions[id].derivatives;
        derivatives.custom(mode).is_some()
            || derivatives.request.is_some()
            || derivatives
                .primal_substitute
                .is_some_and(|substitute| substitute != id && self.is_differentiable(substitute, mode))
            || derivatives.differentiability == Differentiability::Backward
            || derivatives.differentiability == Differentiability::Forward && mode == Mode::Forward
    }

    pub fn summary(&mut self, id: FunctionId) -> Summary {
        if let Some(&known) = self.summaries.get(&id) {
            return known;
        }
        self.build(id);
        self.summarizing.push(id);
        let function = self.module.functions[id].clone();
        let mut summary = self.summarize(&function);
        self.summarizing.pop();
        if let Some(substitute) = function.derivatives.primal_substitute.filter(|_| !function.span.is_nowhere()) {
            summary |= self.callee_summary(substitute, function.span);
        }
        summary.has_custom_forward |= function.derivatives.forward.is_some();
        summary.has_custom_backward |= function.derivatives.backward.is_some();
        self.summaries.insert(id, summary);
        summary
    }

    pub fn summarize(&mut self, function: &Function) -> Summary {
        let mut summary = Summary::default();
        function.walk(function.body, &mut |value, _| summary |= self.effect(function, value));
        summary
    }

    /// The summary of one instruction, without the blocks inside it.
    pub fn effect(&mut self, function: &Function, value: Value) -> Summary {
        let is_own = |place| match function[function.root(place)].op {
            Op::Parameter(index) => function.parameters[index as usize].direction != Direction::Ref,
            Op::Variable { .. } => true,
            _ => !function.is_place(place),
        };
        let inst = &function[value];
        let mut summary = Summary::default();
        match inst.op {
            Op::Store { place, .. } | Op::StoreLanes { place, .. } => summary.writes = !is_own(place),
            Op::Load(place) if !is_own(place) => match function[function.root(place)].op {
                Op::Global(global) => {
                    summary.is_volatile =
                        !matches!(self.module.globals[global].kind, GlobalKind::Parameter | GlobalKind::Constant);
                }
                Op::Element { buffer: handle, .. } | Op::Deref(handle) => {
                    summary.reads_writable_buffers = !matches!(
                        self.module.types[function.ty(handle)],
                        Type::Buffer { access: Access::Read, .. }
                            | Type::ConstantBuffer { .. }
                            | Type::ParameterBlock { .. }
                    );
                }
                _ => summary.is_volatile = true,
            },
            Op::Primitive { primitive, ref arguments } if primitive.kind() == Kind::Atomic(AtomicOp::Load) => {
                summary.reads_writable_buffers = true;
                summary.is_volatile =
                    !arguments.iter().all(|&place| matches!(function[function.root(place)].op, Op::Element { .. }));
            }
            Op::Primitive { primitive, .. } => match primitive.effects() {
                Effects::Pure => {}
                Effects::Reads => summary.reads_writable_buffers = true,
                Effects::Convergent => summary.is_volatile = true,
                Effects::Writes => summary.writes = true,
            },
            Op::Inline(_) | Op::Discard => summary.writes = true,
            Op::Call { function: callee, ref arguments } => {
                summary = self.callee_summary(callee, inst.span);
                summary.writes |= !arguments.iter().all(|&argument| is_own(argument));
                summary.has_custom_forward &= !inst.no_diff && self.is_differentiable(callee, Mode::Forward);
                summary.has_custom_backward &= !inst.no_diff && self.is_differentiable(callee, Mode::Backward);
            }
            _ => {}
        }
        summary
    }

    fn callee_summary(&mut self, callee: FunctionId, span: Span) -> Summary {
        let function = &self.module.functions[callee];
        if self.summarizing.contains(&callee) {
            if function.derivatives.differentiability != Differentiability::None {
                let message = format!("this call makes `{}` recursive, so it cannot be differentiated", function.name);
                self.report(Diagnostic::error(55201, span, message));
            }
        } else if self.summarizing.len() >= MAX_DEPTH {
            self.report(Diagnostic::limit(span, format!("calls under a derivative may go {MAX_DEPTH} deep")));
        } else {
            return self.summary(callee);
        }
        Summary::default()
    }
}
