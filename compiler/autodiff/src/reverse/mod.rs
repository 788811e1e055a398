//! Reverse mode: the primal code runs once, and then a mirror of it runs backward, handing each active value's
//! *adjoint* (the derivative of the output by that value) on to its operands.

mod calls;
mod counters;
mod structure;
mod tape;

use rustc_hash::FxHashMap;
use slangpad_ir::simplify::inline_call;
use slangpad_ir::{
    BinaryOp, BlockId, Builder, Function, Inst, Loop, Mode, Op, Rewrite, Type, TypeId, Unroll, Value, rewrite,
};
use slangpad_source::{Diagnostic, Span};

use crate::activity::{Activity, Tracks};
use crate::convention::{Convention, Role};
use crate::differentials::{Sweep, add_into, derivative_name, mirror, with_presence, zero};
use crate::forward::{ForwardSweep, incoming_tangents};
use crate::prepare::{Binding, Source, bind, mark_outputs, take_outputs};
use crate::{Differentiator, rules};
use tape::Tape;

struct ReverseSweep<'s, 'm> {
    cx: &'s mut Differentiator<'m>,
    function: &'s mut Function,
    activity: Activity,
    tape: Tape,
    notes: Notes,
    /// The derivatives of pointer-like values, which the primal code computes.
    pointers: FxHashMap<Value, Value>,
    /// The sum of what a number has been handed within the mirror of its own block.
    sums: FxHashMap<Value, Value>,
    /// The adjoints of variables, and what a value has been handed in any other way.
    variables: FxHashMap<Value, Value>,
    /// For each primal block, its mirror; and the adjoint variables that start each mirror.
    mirrors: FxHashMap<BlockId, BlockId>,
    declarations: FxHashMap<BlockId, Vec<Value>>,
    /// Where instructions go, last, after the blocks around it.
    open_blocks: Vec<BlockId>,
    block: BlockId,
    span: Span,
}

/// Values added to the primal code in case the reverse sweep needs them.
#[derive(Default)]
struct Notes {
    /// For each loop, its counter and how many passes it made.
    loops: FxHashMap<Value, (Value, Value)>,
    /// For each call and `inout` argument, what that held beforehand.
    arguments: FxHashMap<(Value, Value), Value>,
}

impl Differentiator<'_> {
    pub fn build_reverse(&mut self, function: &mut Function, source: &Source, convention: &Convention) {
        let mut builder = Builder::new(&mut self.module.types, function);
        let (arguments, bindings) = bind(&mut builder, &source.function, convention, Mode::Backward);
        let is_pointer =
            |binding: &Binding| binding.input.is_some_and(|input| builder.types.is_pointer_like(builder.ty(input)));
        let (pointers, bindings): (Vec<_>, Vec<_>) = bindings.into_iter().partition(is_pointer);
        let mut pointers = incoming_tangents(&mut builder, &pointers);
        let result = inline_call(&mut builder, &source.function, arguments);
        mark_outputs(&mut builder, &bindings, result.filter(|_| convention.has_result));
        let inputs: Vec<_> = bindings.iter().filter_map(|binding| binding.input).collect();
        self.prepare(function, &inputs, Mode::Backward, source.is_written);
        if !pointers.is_empty() || self.summarize(function).has_custom(Mode::Forward) {
            let inputs: Vec<_> = pointers.keys().copied().collect();
            let activity = self.activity(function, &inputs, Mode::Forward, Tracks::Pointers);
            pointers = ForwardSweep::run(self, function, &activity, pointers, None);
        }
        let inductions = counters::find_counters(&mut self.module.types, function);
        if !structure::remove_exits(&mut self.module.types, function) {
            let message =
                format!("reverse mode handles branches and exits that nest up to {} deep", structure::MAX_DEPTH);
            return self.report(Diagnostic::limit(function.span, message));
        }
        let notes = self.take_notes(function);
        let activity = self.activity(function, &inputs, Mode::Backward, Tracks::Numbers);
        let body = function.body;
        let mut primal = std::mem::take(&mut function[body]);
        let outputs = take_outputs(function, &mut primal).unwrap_or_default();
        function[body] = primal;
        let mut tape = Tape::new(function, inductions, self.summarize(function));
        tape.counters.extend(notes.loops.iter().map(|(&repeat, &(counter, _))| (repeat, counter)));
        let (block, span) = (function.new_block(), function.span);
        let sweep = ReverseSweep {
            cx: self,
            function,
            activity,
            tape,
            notes,
            pointers,
            sums: FxHashMap::default(),
            variables: FxHashMap::default(),
            mirrors: FxHashMap::from_iter([(body, block)]),
            declarations: FxHashMap::default(),
            open_blocks: vec![block],
            block,
            span,
        };
        sweep.run(&bindings, outputs);
    }

    fn take_notes(&mut self, function: &mut Function) -> Notes {
        let mut notes = Notes::default();
        rewrite(&mut self.module.types, function, &mut |builder, value| match builder.function[value].op.clone() {
            Op::Loop(repeat) => {
                let (start, one) = (builder.i32(0), builder.i32(1));
                let counter = builder.variable("passes", TypeId::I32, Some(start));
                // The loop's own counter stays next to it, so that the two still print as a `for`.
                let block = builder.block;
                let mut values = std::mem::take(&mut builder.function[block]);
                let is_variable = |value: &&Value| matches!(builder.function[**value].op, Op::Variable { .. });
                let first = values.len() - values.iter().rev().take_while(is_variable).count();
                values[first..].rotate_right(1);
                builder.function[block] = values;
                builder.function[block].push(value);
                notes.loops.insert(value, (counter, builder.load(counter)));
                builder.block = repeat.step;
                let count = builder.load(counter);
                let count = builder.binary(BinaryOp::Add, count, one);
                builder.store(counter, count);
                Rewrite::Remove
            }
            Op::Call { arguments, .. } => {
                for argument in arguments {
                    if builder.function.is_place(argument) {
                        notes.arguments.insert((value, argument), builder.load(argument));
                    }
                }
                Rewrite::Keep
            }
            _ => Rewrite::Keep,
        });
        notes
    }
}

impl Sweep for ReverseSweep<'_, '_> {
    fn ir(&mut self) -> Builder<'_> {
        Builder { types: &mut self.cx.module.types, function: self.function, block: self.block, span: self.span }
    }

    fn primal(&mut self, value: Value) -> Value {
        self.recall(value)
    }
}

impl ReverseSweep<'_, '_> {
    fn run(mut self, bindings: &[Binding], outputs: Vec<Value>) {
        let mut outputs = outputs.into_iter();
        for (binding, output) in bindings.iter().filter(|binding| binding.variable.is_some()).zip(&mut outputs) {
            let mut builder = self.ir();
            let seed =
                if binding.role == Role::Paired { builder.field(binding.parameter, 1) } else { binding.parameter };
            let seed = builder.read(seed);
            self.hand(output, seed);
        }
        if let Some(result) = outputs.next() {
            let last = self.function.parameters.len() - 1;
            self.function.parameters[last].name = "d_result".into();
            let seed = self.ir().parameter(last as u32);
            self.hand(result, seed);
        }
        let inputs: Vec<_> = bindings.iter().filter_map(|binding| binding.input).collect();
        let body = self.function.body;
        self.reverse(body, &inputs);
        for (binding, input) in bindings.iter().filter_map(|binding| Some((binding, binding.input?))) {
            let adjoint = self.adjoint_or_zero(input);
            let mut builder = self.ir();
            let (place, adjoint) = (builder.field(binding.parameter, 1), with_presence(&mut builder, input, adjoint));
            if builder.function.is_place(place) {
                builder.store(place, adjoint);
            }
        }
        for (block, variables) in self.declarations {
            self.function[block].splice(..0, variables);
        }
        let backward = std::mem::take(&mut self.function[self.block]);
        self.tape.finish(self.function);
        self.function[body].extend(backward);
    }

    fn is_active(&self, value: Value) -> bool {
        self.activity.is_active(self.function, value)
    }

    /// The adjoint variable of a variable or a value, which starts as zero in the mirror of its block.
    fn variable(&mut self, owner: Value) -> Value {
        if let Some(&variable) = self.variables.get(&owner) {
            return variable;
        }
        let home = self.mirrors[&self.tape.site(owner).map_or(self.function.body, |site| site.block)];
        let (name, Inst { ty, span, .. }) = (derivative_name(self.function, owner), self.function[owner].clone());
        let mut builder = Builder { span, ..self.ir() };
        let (block, variable) = builder.nested(|builder| {
            let initial = zero(builder, ty);
            builder.variable(&name, builder.ty(initial), Some(initial))
        });
        self.declarations.entry(home).or_default().append(&mut self.function[block]);
        *self.variables.entry(owner).or_insert(variable)
    }

    /// Where the adjoint of a place, or of a part of a value, is kept.
    fn adjoint_place(&mut self, part: Value) -> Value {
        let root = self.variable(self.function.root(part));
        mirror(self, part, root)
    }

    /// Adds to the adjoint of a value or a place.
    fn hand(&mut self, to: Value, amount: Value) {
        if !self.is_active(to) {
            return;
        }
        let is_at_home = self.tape.site(to).is_some_and(|site| self.mirrors.get(&site.block) == Some(&self.block));
        let is_number = self.cx.module.types.scalar_of(self.function.ty(to)).is_some();
        let is_whole = !self.function.is_place(to)
            && (self.function.root(to) == to || self.function[to].name.is_some() && is_number);
        match self.sums.get(&to).copied() {
            None if is_at_home && is_whole => _ = self.sums.insert(to, amount),
            Some(sum) if is_at_home && is_number => {
                let sum = self.ir().binary(BinaryOp::Add, sum, amount);
                self.sums.insert(to, sum);
            }
            _ => {
                let place = self.adjoint_place(to);
                add_into(&mut self.ir(), place, amount);
            }
        }
    }

    /// All that a value has been handed, if anything.
    fn adjoint(&mut self, value: Value) -> Option<Value> {
        let adjoint = match (self.sums.remove(&value), self.variables.get(&value).copied()) {
            (sum, Some(variable)) => {
                sum.inspect(|&sum| add_into(&mut self.ir(), variable, sum));
                return Some(self.ir().load(variable));
            }
            (sum, None) => sum?,
        };
        let name = derivative_name(self.function, value);
        if !name.is_empty() && self.function[adjoint].name.is_none() && !self.function[adjoint].op.is_floating() {
            self.function[adjoint].name = Some(name);
        }
        Some(adjoint)
    }

    fn adjoint_or_zero(&mut self, value: Value) -> Value {
        let ty = self.function.ty(value);
        self.adjoint(value).unwrap_or_else(|| zero(&mut self.ir(), ty))
    }

    /// Takes the adjoint out of a place that the primal code overwrote here.
    fn withdraw(&mut self, place: Value) -> Value {
        let ty = self.function.ty(place);
        if !self.is_active(place) {
            return zero(&mut self.ir(), ty);
        }
        let place = self.adjoint_place(place);
        let mut builder = self.ir();
        let (adjoint, zero) = (builder.load(place), zero(&mut builder, ty));
        builder.store(place, zero);
        adjoint
    }

    /// Appends the mirror of `block`, in which the `inputs` keep what they are handed.
    fn reverse(&mut self, block: BlockId, inputs: &[Value]) {
        self.mirrors.insert(block, self.block);
        for value in self.function[block].clone().into_iter().rev().filter(|value| !inputs.contains(value)) {
            self.span = self.function[value].span;
            self.instruction(value);
        }
    }

    fn nested(&mut self, build: impl FnOnce(&mut Self)) -> BlockId {
        let (outer, span, block) = (self.block, self.span, self.function.new_block());
        self.open_blocks.push(block);
        self.block = block;
        build(self);
        self.open_blocks.pop();
        (self.block, self.span) = (outer, span);
        block
    }

    fn instruction(&mut self, value: Value) {
        match self.function[value].op.clone() {
            Op::If { condition, accept, reject } => {
                let [accept, reject] = [accept, reject].map(|block| self.nested(|sweep| sweep.reverse(block, &[])));
                if !self.function[accept].is_empty() || !self.function[reject].is_empty() {
                    let condition = self.recall(condition);
                    self.ir().statement(Op::If { condition, accept, reject });
                }
            }
            Op::Loop(repeat) => self.repeat(value, repeat),
            Op::Call { function, arguments } => self.call(value, function, &arguments),
            ref op @ (Op::Primitive { .. } | Op::Inline(_)) if rules::operands(op).is_none() => {
                op.for_each_operand(|argument| self.forget(argument));
            }
            Op::Store { place, value } if self.is_active(place) => {
                let adjoint = self.withdraw(place);
                self.hand(value, adjoint);
            }
            Op::StoreLanes { place, lanes, value } if self.is_active(place) => {
                let (place, ty) = (self.adjoint_place(place), self.function.ty(value));
                let mut builder = self.ir();
                let (whole, zero) = (builder.load(place), builder.zero(ty));
                let adjoint = builder.swizzle(whole, lanes);
                builder.statement(Op::StoreLanes { place, lanes, value: zero });
                self.hand(value, adjoint);
            }
            Op::Variable { initial: Some(initial) } => {
                if let Some(adjoint) = self.adjoint(value) {
                    self.hand(initial, adjoint);
                }
            }
            op => {
                if let Some(adjoint) = (!self.function.is_place(value)).then(|| self.adjoint(value)).flatten() {
                    self.distribute(value, op, adjoint);
                }
            }
        }
    }

    fn distribute(&mut self, value: Value, op: Op, adjoint: Value) {
        match op {
            Op::Load(place) => self.hand(place, adjoint),
            Op::Field { .. } | Op::Index { .. } => {
                let place = self.adjoint_place(value);
                add_into(&mut self.ir(), place, adjoint);
            }
            Op::Convert(operand) => {
                let ty = self.function.ty(operand);
                let adjoint = self.ir().convert(adjoint, ty);
                self.hand(operand, adjoint);
            }
            Op::Splat(scalar) => {
                let total = self.total(adjoint);
                self.hand(scalar, total);
            }
            Op::Swizzle { vector, lanes } => {
                let place = self.adjoint_place(vector);
                let mut builder = self.ir();
                for (index, &lane) in (0..).zip(lanes.iter()) {
                    let (place, amount) = (builder.member(place, lane.into()), builder.member(adjoint, index));
                    add_into(&mut builder, place, amount);
                }
            }
            Op::Construct(parts) => self.take_apart(self.function.ty(value), &parts, adjoint),
            op => {
                for (position, operand) in rules::operands(&op).unwrap_or_default() {
                    if self.is_active(operand) {
                        let amount = rules::scale(self, value, position, adjoint);
                        self.hand(operand, amount);
                    }
                }
            }
        }
    }

    /// The sum of the components of a vector or a matrix.
    fn total(&mut self, value: Value) -> Value {
        let mut builder = self.ir();
        match builder.members(value).into_iter().reduce(|sum, member| builder.binary(BinaryOp::Add, sum, member)) {
            Some(sum) => self.total(sum),
            None => value,
        }
    }

    fn take_apart(&mut self, ty: TypeId, parts: &[Value], adjoint: Value) {
        let mut next = 0;
        for (index, &part) in (0..).zip(parts) {
            let (types, part_type) = (&self.cx.module.types, self.function.ty(part));
            let (first, lanes) = match (&types[ty], &types[part_type]) {
                (Type::Struct(_), _) => (types.fields(ty)[index as usize].derivative, None),
                (Type::Vector { .. }, &Type::Vector { len, .. }) => (Some(next), Some(len)),
                _ => (Some(next), None),
            };
            next += lanes.map_or(1, u32::from);
            let Some(first) = first.filter(|_| self.is_active(part)) else { continue };
            let mut builder = self.ir();
            let amount = match lanes {
                Some(1) => {
                    let only = builder.member(adjoint, first);
                    builder.splat(only, part_type)
                }
                Some(len) => builder.swizzle(adjoint, (first as u8..).take(len.into()).collect()),
                None => builder.member(adjoint, first),
            };
            self.hand(part, amount);
        }
    }

    fn repeat(&mut self, value: Value, repeat: Loop) {
        let counter = self.function.insts.push(Inst::new(Op::Variable { initial: None }, TypeId::I32, self.span));
        let body = self.nested(|sweep| {
            let pass = sweep.ir().load(counter);
            sweep.tape.passes.insert(value, pass);
            sweep.mirrors.insert(repeat.body, sweep.block);
            sweep.reverse(repeat.step, &[]);
            sweep.reverse(repeat.body, &[]);
        });
        if self.function[body].len() == 1 {
            return;
        }
        let count = self.recall(self.notes.loops[&value].1);
        let mut builder = self.ir();
        let (zero, one) = (builder.i32(0), builder.i32(1));
        let last = builder.binary(BinaryOp::Subtract, count, one);
        builder.function[counter].op = Op::Variable { initial: Some(last) };
        builder.function[counter].name = Some("k".into());
        builder.function[builder.block].push(counter);
        let (test, condition) = builder.nested(|builder| {
            let pass = builder.load(counter);
            Some(builder.binary(BinaryOp::GreaterEqual, pass, zero))
        });
        let (step, ()) = builder.nested(|builder| {
            let pass = builder.load(counter);
            let previous = builder.binary(BinaryOp::Subtract, pass, one);
            builder.store(counter, previous);
        });
        builder.statement(Op::Loop(Loop {
            test,
            condition,
            body,
            step,
            test_first: true,
            unroll: Unroll::Unspecified,
            ..repeat
        }));
    }
}
