//! Inlines the functions that a target cannot have as functions.

use slangpad_ir::simplify::inline_call;
use slangpad_ir::{Function, Module, Op, Rewrite, Types, rewrite};

/// Replaces every call of a function that `wanted` accepts by its body. Callees are judged after their own inlining.
pub fn inline(module: &mut Module, wanted: &dyn Fn(&Types, &Function) -> bool) {
    let mut inlined = module.functions.table(false);
    for id in module.reachable_functions() {
        let mut function = std::mem::take(&mut module.functions[id]);
        if function.callees().into_iter().any(|callee| inlined[callee]) {
            rewrite(&mut module.types, &mut function, &mut |builder, value| match builder.function[value].op.clone() {
                Op::Call { function: callee, arguments } if inlined[callee] => {
                    inline_call(builder, &module.functions[callee], arguments).map_or(Rewrite::Remove, Rewrite::Replace)
                }
                _ => Rewrite::Keep,
            });
        }
        inlined[id] = wanted(&module.types, &function);
        module.functions[id] = function;
    }
}
