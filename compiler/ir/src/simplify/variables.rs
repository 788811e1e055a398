//! Turns variables that are written once into named values.

use crate::{Arena, Constant, Function, Op, Value};

/// Moves each variable's declaration down to a store that is its first use, then replaces the variables that are only
/// read by their initial values. One that holds a constant stays, so that the constant keeps its name.
pub fn promote_variables(function: &mut Function) {
    if function.may_have(|op| matches!(op, Op::Variable { initial: None })) {
        merge_first_stores(function);
    }
    let (mut values, mut has_work) = (Vec::with_capacity(function.insts.len()), false);
    function.walk(function.body, &mut |value, inst| {
        values.push(value);
        has_work |= matches!(inst.op, Op::Variable { initial: Some(_) })
            || matches!(inst.op, Op::Load(source) if !function.is_place(source));
    });
    if !has_work {
        return;
    }
    let written = written_places(function, &values);
    let mut replacements: Arena<Value, Option<Value>> = function.insts.table(None);
    let mut is_changed = false;
    for &value in &values {
        if is_changed {
            function[value].op.for_each_operand_mut(|operand| *operand = replacements[*operand].unwrap_or(*operand));
        }
        match function[value].op {
            Op::Variable { initial: Some(initial) } if !written[value] && !keeps_name(function, value, initial) => {
                let (name, precise) = (function[value].name.take(), function[value].precise);
                let inst = &mut function[initial];
                if !inst.op.is_floating() {
                    inst.name = name.or(inst.name.take());
                    inst.precise |= precise;
                }
                replacements[value] = Some(initial);
            }
            Op::Load(source) if !function.is_place(source) => {
                if !function[source].op.is_floating() && function[source].name.is_none() {
                    function[source].name = function[value].name.take();
                }
                replacements[value] = Some(source);
            }
            _ => continue,
        }
        is_changed = true;
    }
    if !is_changed {
        return;
    }
    // Loop conditions and the values of arms come before their definitions in the order above.
    function.replace_operands(|operand| replacements[operand].unwrap_or(operand));
    for block in function.blocks.values_mut() {
        block.retain(|&value| replacements[value].is_none());
    }
}

fn keeps_name(function: &Function, variable: Value, initial: Value) -> bool {
    let is_number = function.constant(initial).is_some_and(|constant| !matches!(constant, Constant::String(_)));
    function[variable].no_diff || is_number && function[variable].name.is_some()
}

/// The roots of the places that are used for anything but loading.
fn written_places(function: &Function, values: &[Value]) -> Arena<Value, bool> {
    let mut written = function.insts.table(false);
    for &value in values {
        let op = &function[value].op;
        if !matches!(op, Op::Load(_) | Op::Field { .. } | Op::Index { .. }) {
            op.for_each_operand(|operand| written[function.root(operand)] = true);
        }
    }
    written
}

/// `T x; ...; x = v;` becomes `...; T x = v;`.
fn merge_first_stores(function: &mut Function) {
    let mut first_use = function.insts.table(None);
    function.walk(function.body, &mut |value, inst| {
        inst.op.for_each_operand(|operand| {
            first_use[operand].get_or_insert(value);
        });
    });
    let mut home = function.insts.table(None);
    let mut moved = function.insts.table(false);
    for block in function.blocks.ids() {
        let mut values = std::mem::take(&mut function[block]);
        for value in &mut values {
            match function[*value].op {
                Op::Variable { initial: None } => home[*value] = Some(block),
                Op::Store { place, value: stored }
                    if home[place] == Some(block) && first_use[place] == Some(*value) =>
                {
                    function[place].op = Op::Variable { initial: Some(stored) };
                    function[place].span = function[*value].span;
                    moved[place] = true;
                    *value = place;
                }
                _ => {}
            }
        }
        // A moved variable is now listed twice, and the first goes.
        values.retain(|&value| !std::mem::take(&mut moved[value]));
        function[block] = values;
    }
}
