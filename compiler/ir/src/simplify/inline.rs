//! Replaces calls and short-circuit choices by plain statements.

use crate::{Arm, BlockId, Builder, Copier, Function, Op, Rewrite, TypeId, Types, Value, rewrite};

/// Appends a copy of `callee`'s body, and gives its result unless that is `void`.
pub fn inline_call(builder: &mut Builder, callee: &Function, arguments: Vec<Value>) -> Option<Value> {
    let mut copier = Copier::new(callee, arguments);
    let mut returns = 0;
    callee.walk(callee.body, &mut |_, inst| returns += usize::from(matches!(inst.op, Op::Return(_))));
    let (straight, result) = match callee[callee.body].split_last() {
        Some((&last, rest)) if returns == 1 => match callee[last].op {
            Op::Return(result) => (Some(rest), result),
            _ => (None, None),
        },
        _ => ((returns == 0).then_some(&callee[callee.body][..]), None),
    };
    let has_result = callee.result != TypeId::VOID;
    if let Some(values) = straight {
        for &value in values {
            copier.instruction(builder, value);
        }
        let result = result.map(|result| copier.value(builder, result));
        return result.or_else(|| has_result.then(|| builder.zero(callee.result)));
    }
    let result = has_result.then(|| builder.variable("result", callee.result, None));
    builder.labelled(|builder, scope| {
        let (body, ()) = builder.nested(|builder| copier.block(builder, callee.body));
        returns_to_breaks(builder, body, result, scope);
        Op::Scope(body)
    });
    result.map(|result| builder.load(result))
}

fn returns_to_breaks(builder: &mut Builder, block: BlockId, result: Option<Value>, scope: Value) {
    for value in builder.function[block].clone() {
        for inner in builder.function[value].op.blocks() {
            returns_to_breaks(builder, inner, result, scope);
        }
        if let Op::Return(returned) = builder.function[value].op {
            builder.function[block].pop();
            let outer = std::mem::replace(&mut builder.block, block);
            if let (Some(result), Some(returned)) = (result, returned) {
                builder.store(result, returned);
            }
            builder.statement(Op::Break(scope));
            builder.block = outer;
        }
    }
}

/// Turns each [`Op::Choose`] that `wanted` accepts into a variable and an [`Op::If`].
pub fn expand_choices(types: &mut Types, function: &mut Function, wanted: &dyn Fn(&Function, Value) -> bool) {
    if !function.may_have(|op| matches!(op, Op::Choose { .. })) {
        return;
    }
    rewrite(types, function, &mut |builder, value| {
        let Op::Choose { condition, accept, reject } = builder.function[value].op else { return Rewrite::Keep };
        if !wanted(builder.function, value) {
            return Rewrite::Keep;
        }
        let name = builder.function[value].name.clone().unwrap_or_default();
        let result = builder.variable(&name, builder.ty(value), None);
        builder.function[result].precise = builder.function[value].precise;
        let outer = builder.block;
        for Arm { block, value } in [accept, reject] {
            builder.block = block;
            builder.store(result, value);
        }
        builder.block = outer;
        builder.statement(Op::If { condition, accept: accept.block, reject: reject.block });
        let loaded = builder.load(result);
        builder.function[loaded].no_diff = builder.function[value].no_diff;
        Rewrite::Replace(loaded)
    });
}
