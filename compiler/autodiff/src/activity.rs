//! Finds the values and variables that are *active*: they depend on an input that has a derivative, and an output
//! that has one depends on them. Only those get derivative code. Also reports where a derivative would be lost.

use slangpad_ir::{Arena, Differentiability, Direction, Function, FunctionId, Mode, Op, StructKind, Value};
use slangpad_source::{Diagnostic, Span};

use crate::Differentiator;
use crate::differentials::{derivative_field, gives_pointer};
use crate::rules;

/// Which kinds of derivative a sweep carries.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tracks {
    All,
    /// Those that reverse mode carries backward.
    Numbers,
    /// Those that reverse mode carries forward.
    Pointers,
}

pub(crate) struct Activity {
    /// Whether each value or place can hold a derivative at all.
    can_hold: Arena<Value, bool>,
    varies: Arena<Value, bool>,
    matters: Arena<Value, bool>,
}

impl Activity {
    /// For a value, or for a place by the variable that it is in.
    pub fn is_active(&self, function: &Function, value: Value) -> bool {
        value.index() < self.can_hold.len() && self.can_hold[value] && self.is_busy(node(function, value))
    }

    /// Whether a call takes part, through its result or otherwise.
    pub fn is_busy(&self, call: Value) -> bool {
        call.index() < self.varies.len() && self.varies[call] && self.matters[call]
    }

    fn carries(&self, function: &Function, value: Value) -> bool {
        self.can_hold[value] && self.varies[node(function, value)]
    }
}

fn node(function: &Function, value: Value) -> Value {
    if function.is_place(value) { function.root(value) } else { value }
}

fn reach(edges: &Arena<Value, Vec<Value>>, mut pending: Vec<Value>) -> Arena<Value, bool> {
    let mut reached = edges.table(false);
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut reached[value], true) {
            pending.extend(&edges[value]);
        }
    }
    reached
}

impl Differentiator<'_> {
    /// `inputs` are the values that come with a derivative. The outputs are the operands of each `Return`.
    pub fn activity(&mut self, function: &Function, inputs: &[Value], mode: Mode, tracks: Tracks) -> Activity {
        let values = function.live_values();
        let mut can_hold = function.insts.table(false);
        for &value in &values {
            can_hold[value] = self.can_hold(function, value, &can_hold, tracks) || inputs.contains(&value);
        }
        let (mut onward, mut back) = (function.insts.table(Vec::new()), function.insts.table(Vec::new()));
        let (mut sources, mut sinks) = (inputs.to_vec(), Vec::new());
        for &value in values.iter().filter(|value| !inputs.contains(value)) {
            let mut link = |from: Value, to: Value| {
                onward[from].push(to);
                back[to].push(from);
            };
            let mut flow = |from: Value, to: Value| {
                if can_hold[from] && can_hold[to] {
                    link(node(function, from), node(function, to));
                }
            };
            match function[value].op {
                Op::Store { place, value } | Op::StoreLanes { place, value, .. } => flow(value, place),
                Op::Return(Some(outputs)) => function[outputs].op.for_each_operand(|output| sinks.push(output)),
                Op::Call { function: callee, ref arguments } => {
                    let is_differentiable = !function[value].no_diff && self.is_differentiable(callee, mode);
                    for (&argument, parameter) in arguments.iter().zip(&self.module.functions[callee].parameters) {
                        let is_tracked = can_hold[argument] && !parameter.no_diff;
                        if is_tracked && is_differentiable && parameter.direction != Direction::Out {
                            link(node(function, argument), value);
                        }
                        if is_tracked && parameter.direction != Direction::In {
                            link(value, node(function, argument));
                        }
                    }
                    if is_differentiable && self.summary(callee).has_custom(mode) {
                        sources.push(value);
                        sinks.push(value);
                    }
                }
                Op::Construct(ref parts) if self.module.types.as_struct(function.ty(value)).is_some() => {
                    let fields = self.module.types.fields(function.ty(value));
                    parts
                        .iter()
                        .zip(fields)
                        .filter(|(_, field)| field.derivative.is_some())
                        .for_each(|(&part, _)| flow(part, value));
                }
                Op::Bitcast(_) | Op::Inline(_) => {}
                ref op @ Op::Primitive { .. } => {
                    rules::operands(op).into_iter().flatten().for_each(|(_, operand)| flow(operand, value));
                }
                ref op => op.for_each_operand(|operand| flow(operand, value)),
            }
        }
        let matters = if tracks == Tracks::Pointers { onward.table(true) } else { reach(&back, sinks) };
        Activity { can_hold, varies: reach(&onward, sources), matters }
    }

    fn can_hold(&mut self, function: &Function, value: Value, known: &Arena<Value, bool>, tracks: Tracks) -> bool {
        let inst = &function[value];
        let types = &mut self.module.types;
        let is_tracked = types.differential(inst.ty).is_some()
            && (tracks == Tracks::All || types.is_pointer_like(inst.ty) == (tracks == Tracks::Pointers));
        is_tracked
            && !inst.no_diff
            && match inst.op {
                Op::Field { base, index } => known[base] && derivative_field(types, function, base, index).is_some(),
                Op::Index { base, .. } => known[base],
                Op::Call { function: callee, .. } => !self.module.functions[callee].derivatives.no_diff_result,
                Op::Variable { .. } => true,
                _ => !function.is_place(value),
            }
    }

    /// Reports the losses of a derivative that the checker cannot see, or lets pass.
    pub fn report_losses(&mut self, function: &Function, activity: &Activity, mode: Mode) {
        function.walk(function.body, &mut |value, inst| {
            let mut is_fed = false;
            inst.op.for_each_operand(|operand| is_fed |= activity.carries(function, operand));
            let diagnostic = match inst.op {
                _ if !is_fed || inst.no_diff => None,
                Op::Call { function: callee, ref arguments }
                    if self.mixes_kinds(function, value, arguments, activity)
                        && self.is_differentiable(callee, mode) =>
                {
                    let message =
                        "a call cannot both give a differentiable pointer and take a value that has a derivative";
                    Some(Diagnostic::error(30118, inst.span, message).help("split it into two functions"))
                }
                Op::Call { function: callee, .. } => {
                    self.loss_in_call(callee, mode, activity.matters[value], inst.span)
                }
                ref op @ (Op::Primitive { .. } | Op::Inline(_))
                    if activity.matters[value] && rules::operands(op).is_none() =>
                {
                    Some(Diagnostic::warning(41022, inst.span, "this has no derivative, so it counts as constant"))
                }
                Op::AddressOf(_) => {
                    Some(Diagnostic::unsupported(inst.span, "the address of a variable that carries a derivative"))
                }
                _ => None,
            };
            diagnostic.into_iter().for_each(|diagnostic| self.report(diagnostic));
        });
    }

    /// Reverse mode would have to carry the one kind of derivative forward through the call, and the other backward.
    fn mixes_kinds(&self, function: &Function, call: Value, arguments: &[Value], activity: &Activity) -> bool {
        let is_number = |&argument: &Value| {
            !self.module.types.is_pointer_like(function.ty(argument)) && activity.carries(function, argument)
        };
        gives_pointer(&self.module.types, function, call, arguments) && arguments.iter().any(is_number)
    }

    fn loss_in_call(&self, callee: FunctionId, mode: Mode, matters: bool, span: Span) -> Option<Diagnostic> {
        let called = &self.module.functions[callee];
        let result = self.module.types.as_struct(called.result);
        if result
            .is_some_and(|result| result.kind == StructKind::Existential && result.decorations.has("Differentiable"))
        {
            let what = "derivatives through an interface value whose interface is also in a buffer or a parameter";
            return Some(Diagnostic::unsupported(span, what));
        }
        let is_excused = called.derivatives.differentiability == Differentiability::Assumed;
        (matters && !is_excused && !self.is_differentiable(callee, mode)).then(|| {
            let attribute = if mode == Mode::Forward { "ForwardDerivative" } else { "BackwardDerivative" };
            let message = format!("`{}` has no derivative in this mode, so it counts as constant", called.name);
            Diagnostic::warning(41022, span, message)
                .help(format!("mark it `[Differentiable]`, or give it a `[{attribute}]`"))
        })
    }
}
