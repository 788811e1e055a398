//! Changes of control flow that keep its meaning: scopes that branches can replace, and switches as branches.

use slangpad_ir::{BinaryOp, BlockId, Builder, Function, Literal, Op, Scalar, UnaryOp, Value};

/// More guard clauses than this in one block stay as they are, since nesting them would bury the code.
const DEEPEST_NESTING: usize = 8;

/// Rewrites `if (c) { exit } rest` as `if (c) { exit } else { rest }`, wherever `wanted` accepts the exit, throughout
/// the tail of `block`.
pub(crate) fn nest_guards(function: &mut Function, block: BlockId, wanted: &dyn Fn(&Op) -> bool) {
    nest_from(function, block, wanted, DEEPEST_NESTING);
}

fn nest_from(function: &mut Function, block: BlockId, wanted: &dyn Fn(&Op) -> bool, depth: usize) {
    let leaves = |arm: BlockId| function[arm].last().is_some_and(|&last| wanted(&function[last].op));
    let guard = function[block].iter().enumerate().find_map(|(index, &value)| match function[value].op {
        Op::If { accept, reject, .. } if leaves(accept) && !function.ends_in_exit(reject) => Some((index, reject)),
        Op::If { accept, reject, .. } if leaves(reject) && !function.ends_in_exit(accept) => Some((index, accept)),
        _ => None,
    });
    let Some(depth) = depth.checked_sub(1) else { return };
    if let Some((index, other)) = guard {
        let rest = function[block].split_off(index + 1);
        function[other].extend(rest);
    }
    if let Some(&Op::If { accept, reject, .. }) = function[block].last().map(|&last| &function[last].op) {
        nest_from(function, accept, wanted, depth);
        nest_from(function, reject, wanted, depth);
    }
}

/// Removes `exit` wherever control would go to the same point without it: at the end of `block` and of its last branch.
pub(crate) fn remove_tail_exits(function: &mut Function, block: BlockId, exit: &Op) {
    if function[block].last().is_some_and(|&last| function[last].op == *exit) {
        function[block].pop();
    }
    if let Some(&Op::If { accept, reject, .. }) = function[block].last().map(|&last| &function[last].op) {
        remove_tail_exits(function, accept, exit);
        remove_tail_exits(function, reject, exit);
    }
}

/// Turns `switch` into a scope with a branch for each case, building before it the values that the scope needs.
pub fn switch_to_branches(builder: &mut Builder, switch: Value) {
    let Op::Switch { selector, cases } = builder.function[switch].op.clone() else { return };
    let scalar = builder.types.scalar_of(builder.ty(selector)).unwrap_or(Scalar::I32);
    let matches = |builder: &mut Builder, labels: &mut dyn Iterator<Item = &i64>| {
        let mut any = None;
        for &label in labels {
            let label = builder.literal(Literal::from_i64(scalar, label));
            let equal = builder.binary(BinaryOp::Equal, selector, label);
            any = Some(any.map_or(equal, |any| builder.binary(BinaryOp::Or, any, equal)));
        }
        any.unwrap_or_else(|| builder.bool(false))
    };
    let (body, ()) = builder.nested(|builder| {
        let mut falls_in = None;
        for (index, case) in cases.iter().enumerate() {
            let mut condition = if case.is_default {
                let others = cases.iter().enumerate().filter(|&(other, _)| other != index);
                let taken = matches(builder, &mut others.flat_map(|(_, other)| &other.values));
                builder.unary(UnaryOp::Not, taken)
            } else {
                matches(builder, &mut case.values.iter())
            };
            if let Some(previous) = falls_in {
                condition = builder.binary(BinaryOp::Or, previous, condition);
            }
            falls_in = (!builder.function.ends_in_exit(case.body)).then_some(condition);
            let reject = builder.function.new_block();
            builder.statement(Op::If { condition, accept: case.body, reject });
        }
    });
    builder.function[switch].op = Op::Scope(body);
}
