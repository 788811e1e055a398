//! Removes what cannot change a function's result or effects, including variables that are only written.

use crate::primitive::Effects;
use crate::{Arena, BlockId, Function, FunctionId, Op, Value};

/// Calls and loops always stay.
pub fn remove_dead_code(function: &mut Function) {
    sweep(function, None);
}

/// Also removes the loops, and the calls of pure functions, whose results nothing needs.
pub fn remove_unneeded_code(function: &mut Function, is_pure: &dyn Fn(FunctionId) -> bool) {
    sweep(function, Some(is_pure));
}

fn sweep(function: &mut Function, is_pure: Option<&dyn Fn(FunctionId) -> bool>) {
    let mut liveness = Liveness {
        is_pure,
        function,
        parents: function.insts.table(None),
        last_dependant: function.insts.table(None),
        dependants: Vec::new(),
        pending: Vec::with_capacity(function.insts.len()),
    };
    liveness.survey(function.body, None);
    let live = liveness.propagate();
    for block in function.blocks.values_mut() {
        block.retain(|&value| live[value]);
    }
}

struct Liveness<'a> {
    function: &'a Function,
    is_pure: Option<&'a dyn Fn(FunctionId) -> bool>,
    /// The instruction whose block holds each instruction.
    parents: Arena<Value, Option<Value>>,
    /// For each variable, the writes that matter only if it is read; for each construct, its exits. They are a list
    /// through `dependants`, whose entries each name the one before.
    last_dependant: Arena<Value, Option<u32>>,
    dependants: Vec<(Value, Option<u32>)>,
    pending: Vec<Value>,
}

impl Liveness<'_> {
    fn survey(&mut self, block: BlockId, parent: Option<Value>) {
        let function = self.function;
        for &value in &function[block] {
            self.parents[value] = parent;
            let op = &function[value].op;
            match *op {
                Op::Store { place, .. } | Op::StoreLanes { place, .. }
                    if matches!(function[function.root(place)].op, Op::Variable { .. }) =>
                {
                    self.keep_with(function.root(place), value);
                }
                Op::Call { function: callee, ref arguments } if self.is_pure.is_some_and(|is_pure| is_pure(callee)) => {
                    for root in arguments
                        .iter()
                        .filter(|&&argument| function.is_place(argument))
                        .map(|&place| function.root(place))
                    {
                        if matches!(function[root].op, Op::Variable { .. }) {
                            self.keep_with(root, value)
                        } else {
                            self.pending.push(value)
                        }
                    }
                }
                Op::Break(label) | Op::Continue(label) => self.keep_with(label, value),
                Op::Loop(_) if self.is_pure.is_some() => {}
                Op::If { .. } | Op::Choose { .. } | Op::Switch { .. } | Op::Scope(_) => {}
                _ if op.effects() == Effects::Writes => self.pending.push(value),
                _ => {}
            }
            op.for_each_block(|inner| self.survey(inner, Some(value)));
        }
    }

    fn keep_with(&mut self, owner: Value, dependant: Value) {
        let before = self.last_dependant[owner].replace(self.dependants.len() as u32);
        self.dependants.push((dependant, before));
    }

    fn propagate(mut self) -> Arena<Value, bool> {
        let mut live = self.function.insts.table(false);
        while let Some(value) = self.pending.pop() {
            if !std::mem::replace(&mut live[value], true) {
                self.function[value].op.for_each_operand(|operand| self.pending.push(operand));
                self.pending.extend(self.parents[value]);
                let mut next = self.last_dependant[value];
                while let Some((dependant, before)) = next.map(|index| self.dependants[index as usize]) {
                    self.pending.push(dependant);
                    next = before;
                }
            }
        }
        live
    }
}
