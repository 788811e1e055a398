//! Forward mode: after each active instruction comes one that computes its derivative, its *tangent*. Control flow
//! stays as it is.

use rustc_hash::FxHashMap;
use slangpad_ir::{BinaryOp, BlockId, Builder, Copier, Direction, Function, FunctionId, Mode, Op, TypeId, Value};
use slangpad_source::Span;

use crate::activity::Activity;
use crate::convention::{Convention, Role};
use crate::differentials::{Sweep, derivative_name, gives_pointer, mirror, pair, zero};
use crate::prepare::{Binding, Source, bind, detached, mark_outputs, take_outputs};
use crate::{Differentiator, rules};

pub(crate) struct ForwardSweep<'s, 'm> {
    cx: &'s mut Differentiator<'m>,
    function: &'s mut Function,
    activity: &'s Activity,
    /// Of values, and of variables. What has none has a zero tangent.
    tangents: FxHashMap<Value, Value>,
    /// The results of the calls that became calls of derivatives.
    results: FxHashMap<Value, Value>,
    /// What goes out at each return, unless this sweep only carries pointers for reverse mode.
    outputs: Option<&'s [Binding]>,
    block: BlockId,
    span: Span,
}

impl Differentiator<'_> {
    pub fn build_forward(&mut self, function: &mut Function, source: &Source, convention: &Convention) {
        let mut builder = Builder::new(&mut self.module.types, function);
        let (arguments, bindings) = bind(&mut builder, &source.function, convention, Mode::Forward);
        let (body, inputs) = (builder.block, bindings.iter().filter_map(|binding| binding.input));
        let inputs: Vec<_> = inputs.collect();
        let tangents = incoming_tangents(&mut builder, &bindings);
        Copier::new(&source.function, arguments).block(&mut builder, source.function.body);
        if source.function.result == TypeId::VOID && !builder.function.ends_in_exit(body) {
            builder.statement(Op::Return(None));
        }
        for block in builder.function.blocks.ids() {
            if let Some(&Op::Return(result)) = builder.function[block].last().map(|&last| &builder.function[last].op) {
                builder.function[block].pop();
                builder.block = block;
                let result = result
                    .map(|result| if convention.has_result { result } else { detached(&mut builder, result, true) });
                mark_outputs(&mut builder, &bindings, result);
            }
        }
        let activity = self.prepare(function, &inputs, Mode::Forward, source.is_written);
        ForwardSweep::run(self, function, &activity, tangents, Some(&bindings));
    }
}

/// Reads the second half of each pair that comes in, ahead of everything else.
pub(crate) fn incoming_tangents<'b>(
    builder: &mut Builder,
    bindings: impl IntoIterator<Item = &'b Binding>,
) -> FxHashMap<Value, Value> {
    let (block, tangents) = builder.nested(|builder| {
        let tangent = |binding: &Binding| {
            let input = binding.input?;
            let tangent = builder.field(binding.parameter, 1);
            let tangent = builder.read(tangent);
            builder.function[tangent].name =
                Some(derivative_name(builder.function, input)).filter(|name| !name.is_empty());
            Some((input, tangent))
        };
        bindings.into_iter().filter_map(tangent).collect()
    });
    let reads = std::mem::take(&mut builder.function[block]);
    builder.function[builder.block].splice(..0, reads);
    tangents
}

impl Sweep for ForwardSweep<'_, '_> {
    fn ir(&mut self) -> Builder<'_> {
        Builder { types: &mut self.cx.module.types, function: self.function, block: self.block, span: self.span }
    }

    fn primal(&mut self, value: Value) -> Value {
        value
    }
}

impl<'s, 'm> ForwardSweep<'s, 'm> {
    /// Adds the tangents to `function`, starting from those of its inputs, and gives them all.
    pub fn run(
        cx: &'s mut Differentiator<'m>,
        function: &'s mut Function,
        activity: &'s Activity,
        tangents: FxHashMap<Value, Value>,
        outputs: Option<&'s [Binding]>,
    ) -> FxHashMap<Value, Value> {
        let (block, span) = (function.body, function.span);
        let mut sweep = Self { cx, function, activity, tangents, results: FxHashMap::default(), outputs, block, span };
        sweep.block(block);
        sweep.function.replace_operands(|operand| sweep.results.get(&operand).copied().unwrap_or(operand));
        let renamed = |(value, tangent)| (sweep.results.get(&value).copied().unwrap_or(value), tangent);
        sweep.tangents.into_iter().map(renamed).collect()
    }

    fn block(&mut self, block: BlockId) {
        let mut values = std::mem::take(&mut self.function[block]);
        let outputs = self.outputs.and_then(|_| take_outputs(self.function, &mut values));
        for value in values {
            self.function[value].op.blocks().into_iter().for_each(|inner| self.block(inner));
            (self.block, self.span) = (block, self.function[value].span);
            self.instruction(value);
        }
        if let (Some(outputs), Some(bindings)) = (outputs, self.outputs) {
            self.block = block;
            self.leave(bindings, outputs);
        }
    }

    fn leave(&mut self, bindings: &[Binding], outputs: Vec<Value>) {
        let mut outputs = outputs.into_iter();
        for (binding, output) in bindings.iter().filter(|binding| binding.variable.is_some()).zip(&mut outputs) {
            let pair = self.paired(output);
            self.ir().store(binding.parameter, pair);
        }
        let result = outputs
            .next()
            .map(|result| if self.function.ty(result) == self.function.result { result } else { self.paired(result) });
        self.ir().statement(Op::Return(result));
    }

    fn is_active(&self, value: Value) -> bool {
        self.activity.is_active(self.function, value)
    }

    /// The tangent of a value, or the place of that of a place.
    fn tangent(&mut self, value: Value) -> Option<Value> {
        if !self.function.is_place(value) {
            return self.tangents.get(&value).copied();
        }
        let root = *self.tangents.get(&self.function.root(value)).filter(|_| self.is_active(value))?;
        Some(mirror(self, value, root))
    }

    fn tangent_or_zero(&mut self, value: Value) -> Value {
        let ty = self.function.ty(value);
        match self.tangent(value) {
            Some(tangent) => self.ir().read(tangent),
            None => zero(&mut self.ir(), ty),
        }
    }

    fn paired(&mut self, value: Value) -> Value {
        let (primal, tangent) = (self.ir().read(value), self.tangent_or_zero(value));
        pair(&mut self.ir(), primal, tangent)
    }

    fn instruction(&mut self, value: Value) {
        let op = self.function[value].op.clone();
        if let Op::Call { function: callee, arguments } = &op {
            return self.call(value, *callee, arguments);
        }
        self.function[self.block].push(value);
        match op {
            Op::Store { place, value } | Op::StoreLanes { place, value, .. } => {
                if let Some(place) = self.tangent(place) {
                    let value = self.tangent_or_zero(value);
                    self.ir().statement(match op {
                        Op::StoreLanes { lanes, .. } => Op::StoreLanes { place, lanes, value },
                        _ => Op::Store { place, value },
                    });
                }
            }
            ref op @ (Op::Primitive { .. } | Op::Inline(_)) if rules::operands(op).is_none() => {
                op.for_each_operand(|argument| self.clear(argument));
            }
            _ if !self.is_active(value) || self.tangents.contains_key(&value) => {}
            Op::Variable { initial } => {
                let ty = self.function.ty(value);
                let initial = match initial {
                    Some(initial) => self.tangent_or_zero(initial),
                    None => zero(&mut self.ir(), ty),
                };
                let ty = self.function.ty(initial);
                let variable = self.ir().variable("", ty, Some(initial));
                self.define(value, Some(variable));
            }
            _ if self.function.is_place(value) => {}
            op => {
                let tangent = self.linearize(value, op);
                self.define(value, tangent);
            }
        }
    }

    fn define(&mut self, value: Value, tangent: Option<Value>) {
        let Some(tangent) = tangent else { return };
        let name = derivative_name(self.function, value);
        if !name.is_empty() && self.function[tangent].name.is_none() && !self.function[tangent].op.is_floating() {
            self.function[tangent].name = Some(name);
        }
        self.tangents.insert(value, tangent);
    }

    fn linearize(&mut self, value: Value, mut op: Op) -> Option<Value> {
        let ty = self.function.ty(value);
        let differential = self.cx.module.types.differential(ty)?;
        match op {
            Op::Load(place) => return self.tangent(place).map(|place| self.ir().load(place)),
            Op::Field { .. } | Op::Index { .. } => {
                let root = self.tangent(self.function.root(value))?;
                return Some(mirror(self, value, root));
            }
            Op::Select { ref mut accept, ref mut reject, .. } => {
                (*accept, *reject) = (self.tangent_or_zero(*accept), self.tangent_or_zero(*reject));
            }
            Op::Construct(ref mut parts) if self.cx.module.types.as_struct(ty).is_some() => {
                let none = zero(&mut self.ir(), ty);
                let mut fields = self.ir().members(none);
                for (index, &part) in parts.iter().enumerate() {
                    if let Some(at) = self.cx.module.types.fields(ty)[index].derivative {
                        fields[at as usize] = self.tangent_or_zero(part);
                    }
                }
                *parts = fields;
            }
            Op::Construct(_) | Op::Splat(_) | Op::Swizzle { .. } | Op::Convert(_) => {
                op.for_each_operand_mut(|operand| *operand = self.tangent_or_zero(*operand));
            }
            _ => {
                let term = |(position, operand)| {
                    let tangent = self.tangent(operand)?;
                    Some(rules::scale(self, value, position, tangent))
                };
                let terms: Vec<_> = rules::operands(&op)?.into_iter().filter_map(term).collect();
                return self.sum(terms);
            }
        }
        Some(self.ir().push(op, differential))
    }

    fn sum(&mut self, terms: Vec<Value>) -> Option<Value> {
        terms.into_iter().reduce(|sum, term| self.ir().binary(BinaryOp::Add, sum, term))
    }

    fn call(&mut self, call: Value, callee: FunctionId, arguments: &[Value]) {
        let is_busy = self.activity.is_busy(call)
            && (self.outputs.is_some() || gives_pointer(&self.cx.module.types, self.function, call, arguments))
            && !self.function[call].no_diff
            && self.cx.is_differentiable(callee, Mode::Forward);
        if is_busy && !rules::is_dot(&self.cx.module.functions[callee]) {
            let is_active: Vec<_> = arguments.iter().map(|&argument| self.is_active(argument)).collect();
            if let Some((derivative, convention)) = self.cx.derivative(callee, Mode::Forward, &is_active, self.span) {
                return self.call_derivative(call, derivative, &convention, arguments);
            }
        }
        self.function[self.block].push(call);
        if let (true, &[left, right]) = (is_busy, arguments) {
            let ty = self.function.ty(call);
            let term =
                |(varied, fixed)| self.tangent(varied).map(|tangent| self.ir().call(callee, vec![tangent, fixed], ty));
            let terms = [(left, right), (right, left)].into_iter().filter_map(term).collect();
            let tangent = self.sum(terms);
            return self.define(call, tangent);
        }
        arguments.iter().for_each(|&argument| self.clear(argument));
    }

    /// A callee without a derivative may have written to this argument.
    fn clear(&mut self, argument: Value) {
        if self.function.is_place(argument)
            && let Some(place) = self.tangent(argument)
        {
            let ty = self.function.ty(argument);
            let zero = zero(&mut self.ir(), ty);
            self.ir().store(place, zero);
        }
    }

    fn call_derivative(&mut self, call: Value, derivative: FunctionId, convention: &Convention, arguments: &[Value]) {
        let (mut passed, mut pairs) = (Vec::new(), Vec::new());
        for (&argument, (role, position)) in arguments.iter().zip(convention.positions()) {
            let Some(position) = position else { continue };
            let parameter = &self.cx.module.functions[derivative].parameters[position as usize];
            let (ty, direction) = (parameter.ty, parameter.direction);
            let is_place = self.function.is_place(argument);
            let value = match role {
                Role::Plain if is_place && direction != Direction::In => argument,
                Role::Plain => self.ir().read(argument),
                _ if direction == Direction::Out => self.ir().zero(ty),
                _ => self.paired(argument),
            };
            let needs_variable = direction != Direction::In && !self.function.is_place(value);
            passed.push(if needs_variable { self.ir().variable("", ty, Some(value)) } else { value });
            pairs.push((argument, passed.last().copied().filter(|_| needs_variable && is_place)));
        }
        let ty = self.cx.module.functions[derivative].result;
        let result = self.ir().call(derivative, passed, ty);
        for (argument, pair) in pairs {
            let Some(pair) = pair else {
                self.clear(argument);
                continue;
            };
            for (index, place) in (0..).zip([Some(argument), self.tangent(argument)]) {
                if let Some(place) = place {
                    let mut builder = self.ir();
                    let part = builder.field(pair, index);
                    let part = builder.load(part);
                    builder.store(place, part);
                }
            }
        }
        let primal = if convention.has_result { self.ir().field(result, 0) } else { result };
        self.function[primal].name = self.function[call].name.clone();
        self.results.insert(call, primal);
        let tangent = convention.has_result.then(|| self.ir().field(result, 1));
        self.define(call, tangent);
    }
}
