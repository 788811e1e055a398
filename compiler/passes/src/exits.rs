//! Leaves only the exits that C can say: `break` out of the innermost loop, switch or scope, and `continue` of the
//! innermost loop through nothing but switches. Any other sets a flag, which is tested after each construct it leaves.

use slangpad_ir::{BlockId, Builder, Inst, Module, Op, TypeId, Value};

pub fn exits_to_flags(module: &mut Module) {
    for id in module.reachable_with(&|op| matches!(op, Op::Break(_) | Op::Continue(_))) {
        let builder = Builder::new(&mut module.types, &mut module.functions[id]);
        let body = builder.function.body;
        Flagger { builder, frames: Vec::new() }.block(body);
    }
}

/// A loop, a switch or a scope that is being visited.
struct Frame {
    label: Value,
    /// The exits that pass through it, and their flags.
    escapes: Vec<(Op, Value)>,
}

struct Flagger<'a> {
    builder: Builder<'a>,
    frames: Vec<Frame>,
}

impl Flagger<'_> {
    fn block(&mut self, block: BlockId) {
        for value in std::mem::take(&mut self.builder.function[block]) {
            let op = &self.builder.function[value].op;
            let is_label = matches!(op, Op::Loop(_) | Op::Switch { .. } | Op::Scope(_));
            if is_label {
                self.frames.push(Frame { label: value, escapes: Vec::new() });
            }
            op.blocks().into_iter().for_each(|inner| self.block(inner));
            (self.builder.block, self.builder.span) = (block, self.builder.function[value].span);
            match self.builder.function[value].op {
                Op::Break(target) | Op::Continue(target) => self.exit(value, target),
                _ if is_label => self.leave(value),
                _ => self.builder.function[block].push(value),
            }
        }
    }

    fn exit(&mut self, value: Value, target: Value) {
        let function = &mut *self.builder.function;
        let exit = function[value].op.clone();
        let first_crossed = self.frames.iter().rposition(|frame| frame.label == target).map_or(0, |index| index + 1);
        let crossed = &mut self.frames[first_crossed..];
        let is_switch = |frame: &Frame| matches!(function[frame.label].op, Op::Switch { .. });
        let is_direct = matches!(exit, Op::Continue(_)) && crossed.iter().all(is_switch);
        if let ([outermost, ..], [.., innermost], false) = (&*crossed, &*crossed, is_direct) {
            let known = outermost.escapes.iter().find(|(known, _)| *known == exit).map(|&(_, flag)| flag);
            let name = if matches!(exit, Op::Break(_)) { "done" } else { "skip" };
            let declaration = Inst::new(Op::Variable { initial: None }, TypeId::BOOL, function[outermost.label].span);
            let flag = known.unwrap_or_else(|| function.insts.push(Inst { name: Some(name.into()), ..declaration }));
            function[value].op = Op::Break(innermost.label);
            for frame in crossed.iter_mut().filter(|frame| frame.escapes.iter().all(|(known, _)| *known != exit)) {
                frame.escapes.push((exit.clone(), flag));
            }
            let set = self.builder.bool(true);
            self.builder.store(flag, set);
        }
        let block = self.builder.block;
        self.builder.function[block].push(value);
    }

    /// Puts a visited construct back, with the flags of the exits that pass through it.
    fn leave(&mut self, label: Value) {
        let escapes = self.frames.pop().map(|frame| frame.escapes).unwrap_or_default();
        let (builder, parent) = (&mut self.builder, self.frames.last().map(|frame| frame.label));
        let block = builder.block;
        // The variable of a `for` stays next to its loop.
        let is_variable = |&last: &Value| matches!(builder.function[last].op, Op::Variable { .. });
        let start =
            builder.function[block].len() - usize::from(builder.function[block].last().is_some_and(is_variable));
        builder.function[block].push(label);
        for (mut exit, flag) in escapes {
            match (&exit, parent) {
                (Op::Break(target) | Op::Continue(target), Some(parent)) if *target != parent => {
                    exit = Op::Break(parent)
                }
                _ => {
                    builder.function[flag].op = Op::Variable { initial: Some(builder.bool(false)) };
                    builder.function[block].insert(start, flag);
                }
            }
            let is_set = builder.load(flag);
            builder.if_else(is_set, |builder| _ = builder.statement(exit), |_| {});
        }
    }
}
