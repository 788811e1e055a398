//! Passes WGSL functions only the pointers that they can take: to whole locals, and to each at most once.

use slangpad_ir::{Module, Op, Rewrite, rewrite};

use crate::for_each_function;

/// Any other `out` or `inout` argument is copied in and out.
pub fn copy_pointer_arguments(module: &mut Module) {
    for_each_function(module, &mut |types, function| {
        rewrite(types, function, &mut |b, value| {
            let Op::Call { function, arguments } = b.function[value].op.clone() else { return Rewrite::Keep };
            let (mut passed, mut copies) = (Vec::new(), Vec::new());
            for &argument in &arguments {
                let root = &b.function[b.function.root(argument)].op;
                let is_same = |&&other: &&_| match root {
                    Op::Parameter(_) => b.function[b.function.root(other)].op == *root,
                    _ => b.function.root(other) == argument,
                };
                let is_whole = matches!(b.function[argument].op, Op::Variable { .. } | Op::Parameter(_));
                if !b.function.is_place(argument) || is_whole && arguments.iter().filter(is_same).count() == 1 {
                    passed.push(argument);
                    continue;
                }
                let initial = b.load(argument);
                let copy = b.variable("", b.ty(argument), Some(initial));
                passed.push(copy);
                copies.push((argument, copy));
            }
            if copies.is_empty() {
                return Rewrite::Keep;
            }
            let result = b.call(function, passed, b.ty(value));
            b.function[result].name = b.function[value].name.take();
            for (place, copy) in copies {
                let changed = b.load(copy);
                b.store(place, changed);
            }
            Rewrite::Replace(result)
        });
    });
}
