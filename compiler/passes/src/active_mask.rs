//! Works out which lanes of a wave are active at each point, for targets whose wave operations name their lanes.
//!
//! CUDA's `__activemask()` tells which lanes happen to run together, not which lanes took the same path. So the mask is
//! threaded through the program as a value, and every branch that leads to a use of it splits it with a ballot. A lane
//! that left early could not vote, so such exits first become a pending code that makes the lane skip what follows.

use slangpad_ir::primitive::{Kind, WaveOp};
use slangpad_ir::simplify::expand_choices;
use slangpad_ir::{
    Arena, Arm, BinaryOp, BlockId, Builder, Direction, Function, FunctionId, Module, Op, Parameter, Primitive, Rewrite,
    TypeId, UnaryOp, Value, rewrite,
};

use crate::structure::{nest_guards, switch_to_branches};

pub fn thread_active_mask(module: &mut Module) {
    if !module.may_have(is_mask) {
        return;
    }
    let order = module.reachable_functions();
    let mut users = module.functions.table(false);
    for &id in &order {
        let function = &module.functions[id];
        let mut uses = false;
        function.walk(function.body, &mut |_, inst| uses |= is_use(&inst.op, &users));
        users[id] = uses;
    }
    if !users.values().any(|&uses| uses) {
        return;
    }
    let Some(ballot) = Primitive::from_kind(Kind::Wave(WaveOp::Ballot)) else { return };
    let mut has_parameter = users.clone();
    let roots =
        module.entry_points.iter().map(|entry_point| entry_point.function).chain(module.exports.iter().copied());
    roots.for_each(|root| has_parameter[root] = false);

    for id in order.into_iter().filter(|&id| users[id]) {
        let (types, function) = (&mut module.types, &mut module.functions[id]);
        let body = function.body;
        let needs = needs_of(function, &users);
        rewrite(types, function, &mut |builder, value| {
            if matches!(builder.function[value].op, Op::Switch { .. })
                && (needs[value] || is_left(builder.function, value))
            {
                switch_to_branches(builder, value);
            }
            Rewrite::Keep
        });
        nest_guards(function, body, &|op| matches!(op, Op::Return(_)));
        let needs = needs_of(function, &users);
        Deferrer::run(Builder::new(types, function), needs);
        let needs = needs_of(function, &users);
        expand_choices(types, function, &|_, value| needs[value]);

        let needs = needs_of(function, &users);
        let values = std::mem::take(&mut function[body]);
        let mut builder = Builder::new(types, function);
        let mask = if has_parameter[id] {
            builder.function.parameters.push(Parameter::new("lanes", TypeId::U32, Direction::In));
            builder.parameter(builder.function.parameters.len() as u32 - 1)
        } else if module.entry_points.iter().any(|entry_point| entry_point.function == id) {
            let arguments = vec![builder.bool(true), builder.u32(u32::MAX)];
            let all = builder.primitive(ballot, arguments, TypeId::U32);
            named(&mut builder, all)
        } else {
            // An export cannot know how its caller diverged, so it takes the lanes that run together.
            let Some(present) = Primitive::from_kind(Kind::Wave(WaveOp::ActiveMask)) else { return };
            let present = builder.primitive(present, Vec::new(), TypeId::U32);
            named(&mut builder, present)
        };
        let masks = builder.function.insts.table(None);
        let mut threader = Threader { builder, ballot, needs, has_parameter: &has_parameter, masks };
        threader.append(values, mask);
        let masks = threader.masks;
        function
            .replace_operands(|value| if value.index() < masks.len() { masks[value].unwrap_or(value) } else { value });
    }
}

fn is_mask(op: &Op) -> bool {
    matches!(op, Op::Primitive { primitive, .. } if primitive.kind() == Kind::Wave(WaveOp::ActiveMask))
}

fn is_use(op: &Op, users: &Arena<FunctionId, bool>) -> bool {
    is_mask(op) || matches!(op, Op::Call { function, .. } if users[*function])
}

/// Which instructions use the mask, or hold one that does.
fn needs_of(function: &Function, users: &Arena<FunctionId, bool>) -> Arena<Value, bool> {
    let mut needs = function.insts.table(false);
    for value in function.live_values().into_iter().rev() {
        let mut needed = is_use(&function[value].op, users);
        function[value].op.for_each_block(|block| needed |= function[block].iter().any(|&inner| needs[inner]));
        needs[value] = needed;
    }
    needs
}

/// Whether a switch holds any exit but its own `break`.
fn is_left(function: &Function, switch: Value) -> bool {
    let mut left = false;
    function[switch].op.for_each_block(|case| {
        function.walk(case, &mut |_, inst| left |= inst.op.is_exit() && inst.op != Op::Break(switch));
    });
    left
}

fn named(builder: &mut Builder, mask: Value) -> Value {
    builder.function[mask].name = Some("lanes".into());
    mask
}

/// Turns each exit that would skip a later vote of the other lanes into a store of a pending code.
struct Deferrer<'a> {
    builder: Builder<'a>,
    needs: Arena<Value, bool>,
    /// The exits that may be taken from here, outermost first, and whether any of each was deferred. The code of one is
    /// its position plus one.
    exits: Vec<(Op, bool)>,
    pending: Value,
    result: Option<Value>,
}

impl<'a> Deferrer<'a> {
    fn run(mut builder: Builder<'a>, needs: Arena<Value, bool>) {
        let (body, result_type) = (builder.function.body, builder.function.result);
        let (declarations, (pending, result)) = builder.nested(|builder| {
            let none = builder.i32(0);
            let pending = builder.variable("leaving", TypeId::I32, Some(none));
            (pending, (result_type != TypeId::VOID).then(|| builder.variable("result", result_type, None)))
        });
        let mut deferrer = Self { builder, needs, exits: vec![(Op::Return(None), false)], pending, result };
        deferrer.block(body, 0);
        let builder = &mut deferrer.builder;
        let declarations = std::mem::take(&mut builder.function[declarations]);
        builder.function[body].splice(0..0, declarations);
        if let (Some(result), false) = (result, builder.function.ends_in_exit(body)) {
            builder.block = body;
            let result = builder.load(result);
            builder.statement(Op::Return(Some(result)));
        }
    }

    /// The first `deferred` of `exits` have a vote between the end of `block` and where they lead. Gives the lowest
    /// code that may be pending after the block.
    fn block(&mut self, block: BlockId, mut deferred: usize) -> Option<usize> {
        let mut lowest = None;
        let mut reversed: Vec<Value> = Vec::new();
        for value in std::mem::take(&mut self.builder.function[block]).into_iter().rev() {
            self.builder.span = self.builder.function[value].span;
            let replacement = self.builder.function.new_block();
            let pending = self.statement(replacement, value, deferred);
            if pending.is_some() && !reversed.is_empty() {
                let rest = self.builder.function.new_block();
                self.builder.function[rest].extend(reversed.drain(..).rev());
                self.unless_pending(replacement, rest);
            }
            reversed.extend(self.builder.function[replacement].drain(..).rev());
            lowest = lowest.into_iter().chain(pending).min();
            if self.needs[value] {
                deferred = self.exits.len();
            }
        }
        self.builder.function[block].extend(reversed.into_iter().rev());
        lowest
    }

    /// Puts what `value` becomes in `block`.
    fn statement(&mut self, block: BlockId, value: Value, deferred: usize) -> Option<usize> {
        let op = self.builder.function[value].op.clone();
        let exit = if matches!(op, Op::Return(_)) { &Op::Return(None) } else { &op };
        if let Some(index) = self.exits[..deferred].iter().position(|(known, _)| known == exit) {
            self.builder.block = block;
            if let (Op::Return(Some(returned)), Some(result)) = (op, self.result) {
                self.builder.store(result, returned);
            }
            let code = self.builder.i32(index as i32 + 1);
            self.builder.store(self.pending, code);
            self.exits[index].1 = true;
            return Some(index + 1);
        }
        self.builder.function[block].push(value);
        let depth = self.exits.len();
        let pending = match op {
            Op::Scope(body) => {
                self.exits.push((Op::Break(value), false));
                self.block(body, deferred)
            }
            Op::Loop(mut shape) => {
                self.exits.extend([(Op::Break(value), false), (Op::Continue(value), false)]);
                let pending = self.block(shape.body, if self.needs[value] { depth + 1 } else { deferred });
                let step = std::mem::replace(&mut shape.step, self.builder.function.new_block());
                self.arrive(shape.step);
                if pending.is_some_and(|code| code <= depth + 1) {
                    self.unless_pending(shape.step, step);
                    let test = std::mem::replace(&mut shape.test, self.builder.function.new_block());
                    let goes_on = self.is_pending(shape.test, 0);
                    shape.condition = Some(shape.condition.map_or(goes_on, |value| {
                        let reject = Arm { block: self.builder.function.new_block(), value: self.builder.bool(false) };
                        let accept = Arm { block: test, value };
                        self.builder.push(Op::Choose { condition: goes_on, accept, reject }, TypeId::BOOL)
                    }));
                } else {
                    let step = std::mem::take(&mut self.builder.function[step]);
                    self.builder.function[shape.step].extend(step);
                }
                self.builder.function[value].op = Op::Loop(shape);
                pending
            }
            Op::If { accept, reject, .. } => {
                return self.block(accept, deferred).into_iter().chain(self.block(reject, deferred)).min();
            }
            _ => return None,
        };
        self.arrive(block);
        pending.filter(|&code| code <= depth)
    }

    /// Ends the innermost exit's reach at the end of `block`: a lane that took it goes on from there.
    fn arrive(&mut self, block: BlockId) {
        let code = self.exits.len();
        if let Some((_, true)) = self.exits.pop() {
            let (arrived, pending) = (self.is_pending(block, code), self.pending);
            let clear = |builder: &mut Builder| {
                let none = builder.i32(0);
                builder.store(pending, none);
            };
            self.builder.if_else(arrived, clear, |_| {});
        }
    }

    fn unless_pending(&mut self, block: BlockId, accept: BlockId) {
        let (condition, reject) = (self.is_pending(block, 0), self.builder.function.new_block());
        self.builder.statement(Op::If { condition, accept, reject });
    }

    fn is_pending(&mut self, block: BlockId, code: usize) -> Value {
        self.builder.block = block;
        let (pending, code) = (self.builder.load(self.pending), self.builder.i32(code as i32));
        self.builder.binary(BinaryOp::Equal, pending, code)
    }
}

/// Gives each use its mask, once all the lanes that enter a statement are sure to reach its end.
struct Threader<'a> {
    builder: Builder<'a>,
    ballot: Primitive,
    needs: Arena<Value, bool>,
    has_parameter: &'a Arena<FunctionId, bool>,
    /// What replaces each request for the mask.
    masks: Arena<Value, Option<Value>>,
}

impl Threader<'_> {
    /// Adds `values` to the builder's block, where the lanes of `mask` run them.
    fn append(&mut self, values: Vec<Value>, mask: Value) {
        let block = self.builder.block;
        for value in values {
            self.builder.span = self.builder.function[value].span;
            if self.is_unanimous(value) {
                self.masks[value] = Some(mask);
                continue;
            }
            match &mut self.builder.function[value].op {
                _ if !self.needs[value] => {}
                Op::Primitive { .. } => {
                    self.masks[value] = Some(mask);
                    continue;
                }
                Op::Call { function, arguments } => arguments.extend(self.has_parameter[*function].then_some(mask)),
                &mut Op::Scope(body) => _ = self.within(body, &|_| mask),
                &mut Op::If { condition, accept, reject } => {
                    let taken = self.builder.primitive(self.ballot, vec![condition, mask], TypeId::U32);
                    let taken = named(&mut self.builder, taken);
                    self.within(accept, &|_| taken);
                    self.within(reject, &|builder| {
                        let others = builder.unary(UnaryOp::Not, taken);
                        builder.binary(BinaryOp::And, mask, others)
                    });
                }
                &mut Op::Loop(shape) => {
                    let looping = self.builder.variable("lanes", TypeId::U32, Some(mask));
                    self.within(shape.body, &|builder| builder.load(looping));
                    self.within(shape.step, &|builder| builder.load(looping));
                    let testing = self.within(shape.test, &|builder| builder.load(looping));
                    if let Some(condition) = shape.condition {
                        self.builder.block = shape.test;
                        let staying = self.builder.primitive(self.ballot, vec![condition, testing], TypeId::U32);
                        self.builder.store(looping, staying);
                        self.builder.block = block;
                    }
                }
                _ => {}
            }
            self.builder.function[block].push(value);
        }
    }

    /// Whether `value` is the ballot of `true` among the active lanes, which is their mask.
    fn is_unanimous(&self, value: Value) -> bool {
        let function = &*self.builder.function;
        let Op::Primitive { primitive, arguments } = &function[value].op else { return false };
        matches!(arguments[..], [vote, lanes] if *primitive == self.ballot
            && function.literal(vote).is_some_and(|vote| vote.as_bool())
            && self.needs[lanes]
            && matches!(function[lanes].op, Op::Primitive { .. }))
    }

    /// Threads through `block` the mask that `start` builds at its beginning.
    fn within(&mut self, block: BlockId, start: &dyn Fn(&mut Builder) -> Value) -> Value {
        let outer = std::mem::replace(&mut self.builder.block, block);
        let values = std::mem::take(&mut self.builder.function[block]);
        let mask = start(&mut self.builder);
        self.append(values, mask);
        self.builder.block = outer;
        mask
    }
}
