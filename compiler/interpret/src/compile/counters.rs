//! Finds the loop counters that have one value in all the lanes that are still in their loop.
//!
//! Lanes go round a loop together. So that holds of a variable that is declared beside the loop, is read only inside
//! it, and is changed only by the loop's step, with a constant. It must also start the same in every lane.

use rustc_hash::{FxHashMap, FxHashSet};
use slangpad_ir::{BlockId, Function, Op, Value};

pub(super) fn counters(function: &Function) -> FxHashSet<Value> {
    let mut search = Search { function, uses: FxHashMap::default(), updates: FxHashSet::default() };
    search.block(function.body);
    let is_counter = |uses: &Uses| uses.is_stepped && !uses.is_used_otherwise;
    search.uses.into_iter().filter(|(_, uses)| is_counter(uses)).map(|(variable, _)| variable).collect()
}

struct Uses {
    declared_in: BlockId,
    is_stepped: bool,
    /// Whether the search is in the loop that steps it.
    is_open: bool,
    is_used_otherwise: bool,
}

struct Search<'a> {
    function: &'a Function,
    uses: FxHashMap<Value, Uses>,
    /// The stores that step a counter.
    updates: FxHashSet<Value>,
}

impl Search<'_> {
    fn block(&mut self, block: BlockId) {
        let function = self.function;
        for &value in &function[block] {
            let (op, mut opened) = (&function[value].op, Vec::new());
            match *op {
                Op::Variable { .. } => {
                    let uses = Uses { declared_in: block, is_stepped: false, is_open: false, is_used_otherwise: false };
                    self.uses.insert(value, uses);
                }
                Op::Load(place) if self.uses.get(&place).is_some_and(|uses| uses.is_open) => {}
                Op::Store { .. } if self.updates.contains(&value) => {}
                Op::Loop(shape) => {
                    for &update in &function[shape.step] {
                        let Some(variable) = stepped(function, update) else { continue };
                        let uses = self.uses.get_mut(&variable).filter(|it| it.declared_in == block && !it.is_stepped);
                        let Some(uses) = uses else { continue };
                        (uses.is_stepped, uses.is_open) = (true, true);
                        self.updates.insert(update);
                        opened.push(variable);
                    }
                }
                _ => op.for_each_operand(|operand| {
                    self.uses.entry(operand).and_modify(|uses| uses.is_used_otherwise = true);
                }),
            }
            op.for_each_block(|inner| self.block(inner));
            for variable in opened {
                self.uses.entry(variable).and_modify(|uses| uses.is_open = false);
            }
        }
    }
}

/// The scalar variable, if `update` is `variable = variable op literal`.
fn stepped(function: &Function, update: Value) -> Option<Value> {
    let Op::Store { place, value } = function[update].op else { return None };
    let Op::Binary(_, old, change) = function[value].op else { return None };
    (function[old].op == Op::Load(place) && function.literal(change).is_some()).then_some(place)
}
