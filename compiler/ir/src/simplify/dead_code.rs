//! Removes what cannot change a function's result or effects, including variables that are only written.

use crate::primitive::Effects;
use crate::{Arena, BlockId, Function, Op, Value};

/// Calls and loops always stay.
pub fn remove_dead_code(function: &mut Function) {
    let mut liveness = Liveness {
        function,
        parents: function.insts.table(None),
        stores: function.insts.table(Vec::new()),
        pending: Vec::new(),
    };
    liveness.survey(function.body, None);
    let live = liveness.propagate();
    for block in function.blocks.values_mut() {
        block.retain(|&value| live[value]);
    }
}

struct Liveness<'a> {
    function: &'a Function,
    /// The instruction whose block holds each instruction.
    parents: Arena<Value, Option<Value>>,
    /// For each variable, the stores that matter only if it is read.
    stores: Arena<Value, Vec<Value>>,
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
                    self.stores[function.root(place)].push(value);
                }
                Op::If { .. } | Op::Choose { .. } | Op::Switch { .. } | Op::Scope(_) => {}
                _ if op.effects() == Effects::Writes => self.pending.push(value),
                _ => {}
            }
            op.for_each_block(|inner| self.survey(inner, Some(value)));
        }
    }

    fn propagate(mut self) -> Arena<Value, bool> {
        let mut live = self.function.insts.table(false);
        while let Some(value) = self.pending.pop() {
            if !std::mem::replace(&mut live[value], true) {
                self.function[value].op.for_each_operand(|operand| self.pending.push(operand));
                self.pending.extend(self.parents[value]);
                self.pending.append(&mut self.stores[value]);
            }
        }
        live
    }
}
