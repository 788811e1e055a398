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
        links: function.insts.table(Links::default()),
        dependants: Vec::new(),
        pending: Vec::with_capacity(function.insts.len()),
    };
    liveness.survey(function.body, None);
    let links = liveness.propagate();
    for block in function.blocks.values_mut() {
        block.retain(|&value| links[value].is_live);
    }
}

#[derive(Clone, Copy, Default)]
struct Links {
    /// The instruction whose block holds this one.
    parent: Option<Value>,
    /// For a variable, the writes that matter only if it is read; for a construct, its exits. They are a list through
    /// `dependants`, whose entries each name the one before.
    last_dependant: Option<u32>,
    is_live: bool,
}

struct Liveness<'a> {
    function: &'a Function,
    is_pure: Option<&'a dyn Fn(FunctionId) -> bool>,
    links: Arena<Value, Links>,
    dependants: Vec<(Value, Option<u32>)>,
    pending: Vec<Value>,
}

impl Liveness<'_> {
    fn survey(&mut self, block: BlockId, parent: Option<Value>) {
        let function = self.function;
        for &value in &function[block] {
            self.links[value].parent = parent;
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
            if op.has_blocks() {
                op.for_each_block(|inner| self.survey(inner, Some(value)));
            }
        }
    }

    fn keep_with(&mut self, owner: Value, dependant: Value) {
        let before = self.links[owner].last_dependant.replace(self.dependants.len() as u32);
        self.dependants.push((dependant, before));
    }

    fn propagate(mut self) -> Arena<Value, Links> {
        while let Some(value) = self.pending.pop() {
            let links = &mut self.links[value];
            if !std::mem::replace(&mut links.is_live, true) {
                self.function[value].op.for_each_operand(|operand| self.pending.push(operand));
                self.pending.extend(links.parent);
                let mut next = links.last_dependant;
                while let Some((dependant, before)) = next.map(|index| self.dependants[index as usize]) {
                    self.pending.push(dependant);
                    next = before;
                }
            }
        }
        self.links
    }
}
