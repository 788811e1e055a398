//! Leaves only `if`s and loops that end by their own test, since those are what can be run backward. Switches become
//! chains of `if`s, and every exit becomes a flag that guards the code which it would have skipped.

use rustc_hash::FxHashMap;
use slangpad_ir::{
    Arm, BinaryOp, BlockId, Builder, Case, Function, Literal, Loop, Op, Rewrite, Scalar, TypeId, Types, UnaryOp, Value,
    rewrite,
};

/// How deeply the result may nest. Each exit in a row nests what follows it.
pub(super) const MAX_DEPTH: u32 = 200;

/// False if the result would nest too deeply.
pub(super) fn remove_exits(types: &mut Types, function: &mut Function) -> bool {
    rewrite(types, function, &mut |builder, value| {
        if let Op::Switch { selector, ref cases } = builder.function[value].op {
            let cases = cases.clone();
            let (body, ()) = builder.nested(|builder| chain(builder, selector, &cases));
            builder.function[value].op = Op::Scope(body);
        }
        Rewrite::Keep
    });
    let body = function.body;
    let mut remover =
        Remover { builder: Builder::new(types, function), flags: FxHashMap::default(), depth: 0, fits: true };
    remover.block(body);
    remover.fits
}

fn matches(builder: &mut Builder, selector: Value, values: &[i64]) -> Value {
    let scalar = builder.types.scalar_of(builder.ty(selector)).unwrap_or(Scalar::I32);
    let test = |&value| {
        let value = builder.literal(Literal::from_i64(scalar, value));
        builder.binary(BinaryOp::Equal, selector, value)
    };
    let tests = values.iter().map(test).collect();
    any(builder, tests)
}

fn any(builder: &mut Builder, conditions: Vec<Value>) -> Value {
    conditions.into_iter().reduce(|a, b| builder.binary(BinaryOp::Or, a, b)).unwrap_or_else(|| builder.bool(false))
}

/// Each case runs if its own label matches, or if the one before it ran and fell through.
fn chain(builder: &mut Builder, selector: Value, cases: &[Case]) {
    let mut falling = None;
    for case in cases {
        let mut conditions: Vec<_> = falling.into_iter().collect();
        conditions.extend((!case.values.is_empty()).then(|| matches(builder, selector, &case.values)));
        if case.is_default {
            let labelled: Vec<_> = cases.iter().flat_map(|case| case.values.iter().copied()).collect();
            let is_labelled = matches(builder, selector, &labelled);
            conditions.push(builder.unary(UnaryOp::Not, is_labelled));
        }
        let (condition, reject) = (any(builder, conditions), builder.function.new_block());
        builder.statement(Op::If { condition, accept: case.body, reject });
        falling = (!builder.function.ends_in_exit(case.body)).then_some(condition);
    }
}

struct Remover<'a> {
    builder: Builder<'a>,
    /// By the construct, and by whether the exit is a `continue`.
    flags: FxHashMap<(Value, bool), Value>,
    depth: u32,
    fits: bool,
}

impl Remover<'_> {
    /// Gives the flags that may be set at the end of the block.
    fn block(&mut self, block: BlockId) -> Vec<Value> {
        self.fits &= self.depth < MAX_DEPTH;
        if !self.fits {
            return Vec::new();
        }
        self.depth += 1;
        let mut rest = std::mem::take(&mut self.builder.function[block]).into_iter();
        let mut flags = Vec::new();
        while let Some(value) = rest.next() {
            flags = self.instruction(block, value, &mut rest);
            if !flags.is_empty() && rest.len() > 0 {
                let accept = self.builder.function.blocks.push(rest.collect());
                self.builder.block = block;
                self.guard(&flags, accept);
                flags.extend(self.block(accept));
                break;
            }
        }
        self.depth -= 1;
        flags.sort_by_cached_key(|flag| flag.index());
        flags.dedup();
        flags
    }

    fn none_set(&mut self, flags: &[Value]) -> Value {
        let loaded = flags.iter().map(|&flag| self.builder.load(flag)).collect();
        let is_set = any(&mut self.builder, loaded);
        self.builder.unary(UnaryOp::Not, is_set)
    }

    fn guard(&mut self, flags: &[Value], accept: BlockId) {
        let (condition, reject) = (self.none_set(flags), self.builder.function.new_block());
        self.builder.statement(Op::If { condition, accept, reject });
    }

    fn declare(&mut self, label: Value, is_continue: bool) -> Value {
        let no = self.builder.bool(false);
        let flag = self.builder.variable(if is_continue { "skipped" } else { "done" }, TypeId::BOOL, Some(no));
        self.flags.insert((label, is_continue), flag);
        flag
    }

    fn instruction(&mut self, block: BlockId, value: Value, rest: &mut std::vec::IntoIter<Value>) -> Vec<Value> {
        (self.builder.block, self.builder.span) = (block, self.builder.function[value].span);
        let flags = match self.builder.function[value].op {
            ref op @ (Op::Break(label) | Op::Continue(label)) => {
                let flag = self.flags.get(&(label, matches!(op, Op::Continue(_)))).copied();
                let yes = self.builder.bool(true);
                return flag.inspect(|&flag| self.builder.store(flag, yes)).into_iter().collect();
            }
            Op::If { accept, reject, .. } => {
                // What follows a branch that always leaves belongs to the other branch, and needs no flag.
                let function = &mut *self.builder.function;
                match (function.ends_in_exit(accept), function.ends_in_exit(reject)) {
                    (true, true) => rest.for_each(drop),
                    (true, false) => function[reject].extend(rest),
                    (false, true) => function[accept].extend(rest),
                    (false, false) => {}
                }
                [self.block(accept), self.block(reject)].concat()
            }
            Op::Scope(body) => {
                let own = self.declare(value, false);
                let flags = self.block(body);
                let inside = std::mem::take(&mut self.builder.function[body]);
                self.builder.function[block].extend(inside);
                return flags.into_iter().filter(|&flag| flag != own).collect();
            }
            Op::Loop(repeat) => self.repeat(value, repeat),
            _ => Vec::new(),
        };
        self.builder.function[block].push(value);
        flags
    }

    fn repeat(&mut self, label: Value, mut repeat: Loop) -> Vec<Value> {
        let done = self.declare(label, false);
        let start = self.builder.function.new_block();
        self.builder.block = start;
        let skipped = self.declare(label, true);
        self.move_test(label, &mut repeat);
        let mut flags = self.block(repeat.body);
        self.block(repeat.step);
        let declaration = std::mem::take(&mut self.builder.function[start]);
        self.builder.function[repeat.body].splice(..0, declaration);
        flags.retain(|&flag| flag != skipped);
        if !repeat.test_first {
            self.test_after_step(&mut repeat, done, &mut flags);
        }
        if !flags.is_empty() {
            let (step, test) = (self.builder.function.new_block(), self.builder.function.new_block());
            self.builder.block = step;
            self.guard(&flags, repeat.step);
            self.builder.block = test;
            let mut condition = self.none_set(&flags);
            if let Some(value) = repeat.condition {
                let reject = Arm { block: self.builder.function.new_block(), value: self.builder.bool(false) };
                condition = self
                    .builder
                    .push(Op::Choose { condition, accept: Arm { block: repeat.test, value }, reject }, TypeId::BOOL);
            }
            repeat = Loop { step, test, condition: Some(condition), ..repeat };
        }
        self.builder.function[label].op = Op::Loop(repeat);
        flags.into_iter().filter(|&flag| flag != done).collect()
    }

    /// A test that changes anything must be run backward too, so it becomes the start of the body.
    fn move_test(&mut self, label: Value, repeat: &mut Loop) {
        let mut is_inert = true;
        self.builder.function.walk(repeat.test, &mut |_, inst| {
            is_inert &= !matches!(
                inst.op,
                Op::Store { .. } | Op::StoreLanes { .. } | Op::Call { .. } | Op::Scope(_) | Op::Switch { .. }
            );
        });
        if is_inert || !repeat.test_first {
            return;
        }
        self.builder.block = repeat.test;
        if let Some(holds) = repeat.condition {
            self.builder.if_else(holds, |_| {}, |builder| _ = builder.statement(Op::Break(label)));
        }
        let body = std::mem::take(&mut self.builder.function[repeat.body]);
        self.builder.function[repeat.test].extend(body);
        let max_iterations = repeat.max_iterations.map(|count| count.saturating_add(1));
        *repeat = Loop { test: repeat.body, body: repeat.test, condition: None, max_iterations, ..*repeat };
    }

    /// A `do` loop becomes one whose step ends by setting its flag.
    fn test_after_step(&mut self, repeat: &mut Loop, done: Value, flags: &mut Vec<Value>) {
        self.block(repeat.test);
        let test = std::mem::take(&mut self.builder.function[repeat.test]);
        self.builder.function[repeat.step].extend(test);
        if let Some(holds) = repeat.condition.take() {
            self.builder.block = repeat.step;
            let fails = self.builder.unary(UnaryOp::Not, holds);
            self.builder.store(done, fails);
            flags.extend((!flags.contains(&done)).then_some(done));
        }
        repeat.test_first = true;
    }
}
