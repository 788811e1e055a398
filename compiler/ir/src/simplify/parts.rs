//! Follows the fields and elements of a variable within the block that declares it: a part that is still zero need not
//! be loaded, and one that is never loaded again need not be stored.

use rustc_hash::FxHashMap;

use crate::{BlockId, Constant, Function, Op, Types, Value};

/// A variable with more uses than this in one scan is left alone, which keeps the scans linear.
const MAX_USES: usize = 64;

pub fn simplify_parts(types: &Types, function: &mut Function) {
    let mut blocks = vec![function.body];
    let mut escaped = Vec::new();
    function.walk(function.body, &mut |_, inst| {
        inst.op.for_each_block(|block| blocks.push(block));
        if let Op::AddressOf(place) = inst.op {
            escaped.push(function.root(place));
        }
    });
    for block in blocks {
        let is_own = |value: &Value| matches!(function[*value].op, Op::Variable { .. }) && !escaped.contains(value);
        let own: Uses = function[block].iter().copied().filter(is_own).map(|variable| (variable, Vec::new())).collect();
        if !own.is_empty() {
            fold_zero_loads(types, function, block, own.clone());
            remove_unread_stores(function, block, own);
        }
    }
}

/// For each variable that is still followed, the places in it that have been met.
type Uses = FxHashMap<Value, Vec<Value>>;

/// Notes the places that an instruction, or any inside it, uses in a way that `counts`.
fn note(function: &Function, value: Value, uses: &mut Uses, counts: fn(&Op) -> bool) {
    let op = &function[value].op;
    if counts(op) && !matches!(op, Op::Field { .. } | Op::Index { .. }) {
        op.for_each_operand(|place| {
            let root = function.root(place);
            uses.entry(root).and_modify(|places| places.push(place));
            if uses.get(&root).is_some_and(|places| places.len() > MAX_USES) {
                uses.remove(&root);
            }
        });
    }
    op.for_each_block(|block| function[block].iter().for_each(|&inner| note(function, inner, uses, counts)));
}

fn is_untouched(function: &Function, place: Value, uses: &Uses) -> bool {
    uses.get(&function.root(place)).is_some_and(|met| !met.iter().any(|&other| function.may_overlap(place, other)))
}

fn fold_zero_loads(types: &Types, function: &mut Function, block: BlockId, mut written: Uses) {
    written.retain(|&variable, _| match function[variable].op {
        Op::Variable { initial: Some(initial) } => function.constant(initial).is_some_and(Constant::is_zero),
        _ => false,
    });
    for value in std::mem::take(&mut function[block]) {
        match function[value].op {
            Op::Load(place) if is_untouched(function, place, &written) => {
                (function[value].op, function[value].name) =
                    (Op::Constant(Constant::zero(types, function.ty(value))), None);
            }
            _ => {
                note(function, value, &mut written, |op| !matches!(op, Op::Load(_)));
                function[block].push(value);
            }
        }
    }
}

fn remove_unread_stores(function: &mut Function, block: BlockId, mut read: Uses) {
    let mut values = std::mem::take(&mut function[block]);
    values.reverse();
    values.retain(|&value| {
        note(function, value, &mut read, |op| !matches!(op, Op::Store { .. } | Op::StoreLanes { .. }));
        !matches!(function[value].op, Op::Store { place, .. } if is_untouched(function, place, &read))
    });
    values.reverse();
    function[block] = values;
}
