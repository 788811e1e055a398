//! Gets a body ready to be differentiated: chooses what stands for the function, binds its parameters, and inlines the
//! calls that are better differentiated in place.

use slangpad_ir::simplify::{expand_choices, forward_stores, inline_call};
use slangpad_ir::{
    Builder, Differentiability, Direction, Function, FunctionId, Mode, Op, Rewrite, TypeId, Value, rewrite,
};
use slangpad_source::Diagnostic;

use crate::activity::{Activity, Tracks};
use crate::convention::{Convention, Role};
use crate::differentials::{as_derivative, as_primal};
use crate::summary::Summary;
use crate::{Differentiator, Job, rules};

/// A library function of more instructions than this keeps a derivative of its own.
const SMALL: usize = 24;
/// Bounds the inlining of functions that cannot be run twice.
const MAX_INSTRUCTIONS: usize = 1_000_000;

/// The body to differentiate.
pub(crate) struct Source {
    pub function: Function,
    /// The user wrote it, so what cannot be differentiated in it is worth a message.
    pub is_written: bool,
}

/// A parameter that comes with a derivative, or that goes out with one.
pub(crate) struct Binding {
    pub role: Role,
    /// The derivative's own parameter.
    pub parameter: Value,
    /// The incoming primal value.
    pub input: Option<Value>,
    /// The local copy of an `out` or `inout` parameter.
    pub variable: Option<Value>,
}

/// What stands for each parameter of `source` in its derivative, and the bindings of those that have derivatives.
pub(crate) fn bind(
    builder: &mut Builder,
    source: &Function,
    convention: &Convention,
    mode: Mode,
) -> (Vec<Value>, Vec<Binding>) {
    let (mut arguments, mut bindings) = (Vec::new(), Vec::new());
    for (original, (role, position)) in source.parameters.iter().zip(convention.positions()) {
        let parameter = position.map(|position| builder.parameter(position));
        if let (Role::Plain, Some(parameter)) = (role, parameter)
            && (mode == Mode::Forward || original.direction == Direction::Ref)
        {
            arguments.push(parameter);
            continue;
        }
        let input = parameter.filter(|_| original.direction != Direction::Out).map(|parameter| {
            let primal = if role == Role::Paired { builder.field(parameter, 0) } else { parameter };
            let primal = builder.read(primal);
            if role != Role::Paired {
                return primal;
            }
            // A value of its own, so that its parts lead back to it and not to the pair. The mark keeps it until `release`.
            let input = builder.push(Op::Convert(primal), original.ty);
            builder.function[input].no_diff = true;
            input
        });
        let variable =
            (original.direction != Direction::In).then(|| builder.variable(&original.name, original.ty, input));
        if let Some(variable) = variable {
            builder.function[variable].no_diff = !matches!(role, Role::Paired | Role::Seed);
        }
        arguments.push(variable.or(input).unwrap_or_else(|| builder.zero(original.ty)));
        if let (Role::Paired | Role::Seed, Some(position), Some(parameter)) = (role, position, parameter) {
            let prefix = if role == Role::Paired { "dp" } else { "d" };
            builder.function.parameters[position as usize].name = format!("{prefix}_{}", original.name);
            if let (Some(input), None) = (input, variable) {
                builder.function[input].name = Some(original.name.clone());
            }
            bindings.push(Binding { role, parameter, input, variable });
        }
    }
    (arguments, bindings)
}

/// Lets the inputs be simplified away, and differentiated again.
pub(crate) fn release(function: &mut Function) {
    for value in function.insts.ids() {
        if matches!(function[value].op, Op::Convert(operand) if function.ty(operand) == function.ty(value)) {
            function[value].no_diff = false;
        }
    }
}

/// Ends a block with the values whose derivatives go out: a `Return` of them all, with the result last. That is not
/// valid IR, and each mode replaces it.
pub(crate) fn mark_outputs(builder: &mut Builder, bindings: &[Binding], result: Option<Value>) {
    let copies = bindings.iter().filter_map(|binding| binding.variable);
    let outputs = copies.map(|variable| builder.load(variable)).chain(result).collect();
    let outputs = builder.push(Op::Construct(outputs), TypeId::VOID);
    builder.statement(Op::Return(Some(outputs)));
}

/// Takes the mark that [`mark_outputs`] made off the end of `values`.
pub(crate) fn take_outputs(function: &Function, values: &mut Vec<Value>) -> Option<Vec<Value>> {
    let Op::Return(Some(outputs)) = function[*values.last()?].op else { return None };
    let Op::Construct(outputs) = &function[outputs].op else { return None };
    values.truncate(values.len().saturating_sub(2));
    Some(outputs.clone())
}

impl Differentiator<'_> {
    pub fn source(&mut self, job: &Job) -> Source {
        let mut id = job.primal;
        let derivatives = self.module.functions[id].derivatives;
        if derivatives.custom(job.mode).is_some() || derivatives.differentiability == Differentiability::Assumed {
            return Source { function: self.caller_of(id), is_written: false };
        }
        if let Some(forward) = derivatives.forward.and_then(|forward| self.linear_part(id, forward)) {
            return Source { function: forward, is_written: false };
        }
        if let Some(substitute) = derivatives.primal_substitute {
            if self.module.functions[substitute].derivatives.custom(job.mode).is_some() {
                return Source { function: self.caller_of(substitute), is_written: false };
            }
            id = substitute;
        }
        self.summary(id);
        let function = self.module.functions[id].clone();
        Source { is_written: function.derivatives.request.is_none(), function }
    }

    /// An empty function with the signature of another.
    fn like(&self, id: FunctionId) -> Function {
        let model = &self.module.functions[id];
        Function { span: model.span, ..Function::new(model.name.clone(), model.parameters.clone(), model.result) }
    }

    /// A function that does nothing but call `id`.
    fn caller_of(&mut self, id: FunctionId) -> Function {
        let mut function = self.like(id);
        let (count, ty) = (function.parameters.len() as u32, function.result);
        let mut builder = Builder::new(&mut self.module.types, &mut function);
        let arguments = (0..count).map(|index| builder.parameter(index)).collect();
        let result = builder.call(id, arguments, ty);
        builder.statement(Op::Return((ty != TypeId::VOID).then_some(result)));
        function
    }

    /// For a function with only a custom forward derivative: `x => forward(pair(detach(x), x)).d`. That is linear in
    /// the second `x`, with the Jacobian that the user wrote, so reversing it transposes their derivative.
    fn linear_part(&mut self, id: FunctionId, forward: FunctionId) -> Option<Function> {
        let mut function = self.like(id);
        let convention = self.convention_between(id, forward, Mode::Forward, function.span)?;
        let parameters = function.parameters.clone();
        let mut builder = Builder::new(&mut self.module.types, &mut function);
        let (mut arguments, mut outputs) = (Vec::new(), Vec::new());
        for ((index, original), role) in (0..).zip(&parameters).zip(convention.roles) {
            let parameter = builder.parameter(index);
            if role != Role::Paired {
                arguments.extend((role == Role::Plain).then_some(parameter));
                continue;
            }
            let (value, ty) = (builder.read(parameter), builder.types.pair(original.ty)?);
            let fixed = builder.variable("", original.ty, Some(value));
            builder.function[fixed].no_diff = true;
            let parts = vec![builder.load(fixed), as_derivative(&mut builder, value)];
            let mut pair = builder.construct(ty, parts);
            if original.direction != Direction::In {
                pair = builder.variable("", ty, Some(pair));
                outputs.push((parameter, pair));
            }
            arguments.push(pair);
        }
        let result = inline_call(&mut builder, &self.module.functions[forward], arguments);
        let linear = |builder: &mut Builder, pair: Value, ty: TypeId| {
            let derivative = builder.field(pair, 1);
            let derivative = builder.read(derivative);
            as_primal(builder, derivative, ty)
        };
        for (parameter, pair) in outputs {
            let ty = builder.ty(parameter);
            let value = linear(&mut builder, pair, ty);
            builder.store(parameter, value);
        }
        let ty = builder.function.result;
        let result = result.map(|result| if convention.has_result { linear(&mut builder, result, ty) } else { result });
        builder.statement(Op::Return(result));
        Some(function)
    }

    /// Inlines until nothing more should be, and gives the activity of the result.
    pub fn prepare(&mut self, function: &mut Function, inputs: &[Value], mode: Mode, is_written: bool) -> Activity {
        let tracks = if mode == Mode::Forward { Tracks::All } else { Tracks::Numbers };
        loop {
            self.substitute_primals(function);
            forward_stores(&mut self.module.types, function);
            let mut is_needed = function.insts.table(false);
            for value in function.live_values() {
                is_needed[value] =
                    self.module.types.differential(function.ty(value)).is_some() || holds_call(function, value);
            }
            expand_choices(&mut self.module.types, function, &|_, choice| is_needed[choice]);
            let activity = self.activity(function, inputs, mode, tracks);
            let whole = self.summarize(function);
            let mut bodies = function.insts.table(None);
            function.walk(function.body, &mut |call, inst| {
                if let (Op::Call { function: callee, .. }, true) = (&inst.op, activity.is_busy(call) && !inst.no_diff) {
                    bodies[call] = self.body_to_inline(*callee, mode, whole);
                }
            });
            let is_too_large = function.insts.len() > MAX_INSTRUCTIONS;
            if is_too_large {
                let message =
                    format!("the derivative of this function takes more than {MAX_INSTRUCTIONS} instructions");
                self.report(Diagnostic::limit(function.span, message));
            }
            if self.diagnostics.iter().any(Diagnostic::is_error) || bodies.values().all(Option::is_none) {
                if is_written {
                    self.report_losses(function, &activity, mode);
                }
                return activity;
            }
            self.inline(function, &|call, _| bodies[call]);
        }
    }

    /// Redirects calls to the user's `[PrimalSubstitute]`s.
    fn substitute_primals(&self, function: &mut Function) {
        for inst in function.insts.values_mut().filter(|inst| !inst.no_diff) {
            if let Op::Call { function: callee, .. } = &mut inst.op {
                let called = &self.module.functions[*callee];
                let substitute = called.derivatives.primal_substitute;
                *callee = substitute
                    .filter(|&substitute| !self.module.functions[substitute].span.is_nowhere())
                    .unwrap_or(*callee);
            }
        }
    }

    /// Reverse mode runs a callee again to differentiate it, so one that cannot be run twice is inlined, and what it
    /// computes is saved.
    fn body_to_inline(&mut self, callee: FunctionId, mode: Mode, whole: Summary) -> Option<FunctionId> {
        let is_repeatable = self.summary(callee).is_repeatable(whole);
        let function = &self.module.functions[callee];
        let is_custom = function.derivatives.forward.or(function.derivatives.custom(mode)).is_some();
        if is_custom || !self.is_differentiable(callee, mode) || rules::is_dot(function) {
            return None;
        }
        let body = function.derivatives.primal_substitute.unwrap_or(callee);
        let is_small = function.span.is_nowhere() && self.module.functions[body].live_values().len() <= SMALL;
        let is_saved = !is_repeatable && !function.decorations.has("PreferRecompute")
            || function.decorations.has("PreferCheckpoint");
        (is_small || mode == Mode::Backward && is_saved).then_some(body)
    }

    /// Replaces each call for which `body` gives a function by that function's code.
    fn inline(&mut self, function: &mut Function, body: &dyn Fn(Value, FunctionId) -> Option<FunctionId>) {
        let functions = &self.module.functions;
        rewrite(&mut self.module.types, function, &mut |builder, call| {
            let Op::Call { function: callee, ref arguments } = builder.function[call].op else { return Rewrite::Keep };
            let Some(callee) = body(call, callee).map(|body| &functions[body]) else { return Rewrite::Keep };
            let (mut arguments, first) = (arguments.clone(), builder.function.insts.len());
            let copies = detach_arguments(builder, callee, &mut arguments);
            let mut result = inline_call(builder, callee, arguments);
            for (place, copy) in copies {
                let value = builder.load(copy);
                builder.store(place, value);
            }
            result = result
                .map(|result| if callee.derivatives.no_diff_result { detached(builder, result, true) } else { result });
            let (span, name) = (builder.span, builder.function[call].name.take());
            if let Some(result) =
                result.filter(|result| result.index() >= first && !builder.function[*result].op.is_floating())
            {
                builder.function[result].name = name;
            }
            builder.function.insts.values_mut().skip(first).for_each(|inst| inst.span = inst.span.or(span));
            result.map_or(Rewrite::Remove, Rewrite::Replace)
        });
    }

    /// Lowering kept some primitives inside functions, for the sake of their portable bodies.
    pub fn inline_wrappers(&mut self, function: &mut Function) {
        let is_wrapper = |called: &Function| match called[called.body][..] {
            [only, _] => called.span.is_nowhere() && matches!(called[only].op, Op::Primitive { .. }),
            _ => false,
        };
        let wrappers: Vec<_> =
            function.callees().into_iter().filter(|&callee| is_wrapper(&self.module.functions[callee])).collect();
        if !wrappers.is_empty() {
            self.inline(function, &|_, callee| wrappers.contains(&callee).then_some(callee));
        }
    }
}

fn holds_call(function: &Function, value: Value) -> bool {
    let mut found = false;
    if let Op::Choose { accept, reject, .. } = function[value].op {
        for arm in [accept, reject] {
            function.walk(arm.block, &mut |_, inst| {
                found |= matches!(inst.op, Op::Call { .. } | Op::Store { .. } | Op::StoreLanes { .. })
            });
        }
    }
    found
}

/// A copy of a value or a place through which no derivative flows.
pub(crate) fn detached(builder: &mut Builder, original: Value, as_value: bool) -> Value {
    let value = builder.read(original);
    let copy = builder.variable("", builder.ty(value), Some(value));
    builder.function[copy].no_diff = true;
    if as_value { builder.load(copy) } else { copy }
}

/// Keeps the meaning of `no_diff` parameters in an inlined body. Gives the copies that must be written back.
fn detach_arguments(builder: &mut Builder, callee: &Function, arguments: &mut [Value]) -> Vec<(Value, Value)> {
    let mut copies = Vec::new();
    for (argument, parameter) in arguments.iter_mut().zip(&callee.parameters) {
        if parameter.no_diff
            && parameter.direction != Direction::Ref
            && builder.types.differential(parameter.ty).is_some()
        {
            let copy = detached(builder, *argument, parameter.direction == Direction::In);
            copies.extend((parameter.direction != Direction::In).then_some((*argument, copy)));
            *argument = copy;
        }
    }
    copies
}
