//! Passes functions only the places that the target lets them take, and copies of the others.

use slangpad_ir::{Builder, Direction, Function, Module, Op, Rewrite, Stage, Type, Types, Value, rewrite};

use crate::for_each_function;

/// WGSL takes pointers to whole locals, and to each at most once. Any other argument is copied in and out.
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
            call_and_copy_back(b, value, Op::Call { function, arguments: passed }, copies)
        });
    });
}

/// DXC lets no function take a part of a mesh shader's output, which cannot be read. A local is copied out instead.
pub fn copy_mesh_arguments(module: &mut Module) {
    for entry_point in module.entry_points.iter().filter(|entry_point| entry_point.stage == Stage::Mesh) {
        let mut shader = std::mem::take(&mut module.functions[entry_point.function]);
        rewrite(&mut module.types, &mut shader, &mut |b, value| {
            let Op::Call { function, mut arguments } = b.function[value].op.clone() else { return Rewrite::Keep };
            let mut copies = Vec::new();
            for (argument, parameter) in arguments.iter_mut().zip(&module.functions[function].parameters) {
                if parameter.direction == Direction::Out && is_in_output(b.types, b.function, *argument) {
                    let copy = b.variable(&parameter.name, parameter.ty, None);
                    copies.push((std::mem::replace(argument, copy), copy));
                }
            }
            if copies.is_empty() {
                return Rewrite::Keep;
            }
            call_and_copy_back(b, value, Op::Call { function, arguments }, copies)
        });
        module.functions[entry_point.function] = shader;
    }
}

fn is_in_output(types: &Types, function: &Function, place: Value) -> bool {
    match function[function.root(place)].op {
        Op::Element { buffer, .. } => matches!(types[function.ty(buffer)], Type::Opaque(_)),
        Op::Parameter(_) => function.root(place) != place,
        _ => false,
    }
}

/// `call` takes over from `old`. Each of `copies` is a place, and the local that stood in for it.
fn call_and_copy_back(b: &mut Builder, old: Value, call: Op, copies: Vec<(Value, Value)>) -> Rewrite {
    let result = b.push(call, b.ty(old));
    b.function[result].name = b.function[old].name.take();
    for (place, copy) in copies {
        let changed = b.load(copy);
        b.store(place, changed);
    }
    Rewrite::Replace(result)
}
