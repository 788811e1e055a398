//! Carries `NonUniformResourceIndex` to the array of resources that the index picks from.
//!
//! Vulkan wants the mark on the access itself, and the source may put it any number of variables and calls earlier.

use rustc_hash::{FxHashMap, FxHashSet};
use slangpad_ir::primitive::Kind;
use slangpad_ir::{Function, FunctionId, GlobalId, Module, Op, Primitive, Rewrite, Value, rewrite};

/// Something that may hold a marked value. A variable counts as a whole, and wherever it is read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Value(FunctionId, Value),
    Parameter(FunctionId, u32),
    Result(FunctionId),
    Global(GlobalId),
}

pub fn is_non_uniform(op: &Op) -> bool {
    op.kind() == Some(Kind::NonUniform)
}

/// Run it when each resource is a global, or an element of one.
pub fn mark_non_uniform_accesses(module: &mut Module) {
    let Some(mark) =
        Primitive::from_kind(Kind::NonUniform).filter(|_| !module.reachable_with(&is_non_uniform).is_empty())
    else {
        return;
    };
    let marked = marked_holders(module);
    for id in module.reachable_functions() {
        rewrite(&mut module.types, &mut module.functions[id], &mut |b, value| {
            if let Op::Index { base, index } = b.function[value].op
                && marked.contains(&holder(id, b.function, index))
                && b.types.contains_resource(b.ty(value))
                && !is_non_uniform(&b.function[index].op)
            {
                let index = b.primitive(mark, vec![index], b.ty(index));
                b.function[value].op = Op::Index { base, index };
            }
            Rewrite::Keep
        });
    }
}

fn holder(id: FunctionId, function: &Function, value: Value) -> Holder {
    match function[value].op {
        Op::Parameter(index) => Holder::Parameter(id, index),
        Op::Global(global) => Holder::Global(global),
        _ => Holder::Value(id, value),
    }
}

fn marked_holders(module: &Module) -> FxHashSet<Holder> {
    let (mut pending, mut flows) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
    for id in module.reachable_functions() {
        let function = &module.functions[id];
        let of = |value| holder(id, function, value);
        let mut flow = |from, to| flows.entry(from).or_default().push(to);
        function.walk(function.body, &mut |value, inst| match inst.op {
            ref op if is_non_uniform(op) => pending.push(of(value)),
            Op::Store { place, value } | Op::StoreLanes { place, value, .. } => {
                flow(of(value), of(function.root(place)))
            }
            Op::Return(Some(result)) => flow(of(result), Holder::Result(id)),
            Op::Call { function: callee, ref arguments } => {
                flow(Holder::Result(callee), of(value));
                for (index, &argument) in (0..).zip(arguments) {
                    flow(of(argument), Holder::Parameter(callee, index));
                    if function.is_place(argument) {
                        flow(Holder::Parameter(callee, index), of(function.root(argument)));
                    }
                }
            }
            ref op => op.for_each_operand(|operand| flow(of(operand), of(value))),
        });
    }
    let mut marked = FxHashSet::default();
    while let Some(next) = pending.pop() {
        if marked.insert(next) {
            pending.extend(flows.get(&next).into_iter().flatten());
        }
    }
    marked
}
