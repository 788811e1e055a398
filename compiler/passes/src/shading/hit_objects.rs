//! Builds each hit object where it will live, since GLSL can neither copy nor return one.

use rustc_hash::FxHashMap;
use slangpad_ir::{Builder, Function, Module, Op, Rewrite, Type, TypeId, Types, Value, rewrite};
use slangpad_source::Diagnostic;

use crate::{for_each_function, inline, simplify};

fn is_hit_object(types: &Types, ty: TypeId) -> bool {
    types.contains(ty, &|part| matches!(&types[part], Type::Opaque(opaque) if opaque.name == "HitObject"))
}

/// Afterwards a hit object is a variable, or an element of one, that only primitives touch.
pub fn place_hit_objects(module: &mut Module) -> Result<(), Diagnostic> {
    if !module.types.all().iter().any(|(ty, _)| is_hit_object(&module.types, ty)) {
        return Ok(());
    }
    inline(module, &|types, function| {
        is_hit_object(types, function.result) || function.parameters.iter().any(|it| is_hit_object(types, it.ty))
    });
    simplify(module);
    let mut copy = None;
    for_each_function(module, &mut |types, function| {
        while let Some((from, to)) = next_move(types, function) {
            merge(types, function, from, to);
        }
        function.walk(function.body, &mut |_, inst| {
            if matches!(inst.op, Op::Store { value, .. } | Op::Variable { initial: Some(value) } if is_hit_object(types, function.ty(value))) {
                copy = copy.or(Some(inst.span));
            }
        });
    });
    copy.map_or(Ok(()), |span| Err(Diagnostic::unsupported(span, "a copy of a `HitObject` in GLSL")))
}

/// A variable whose value is copied once and is otherwise only filled in, with the instruction that copies it.
fn next_move(types: &Types, function: &Function) -> Option<(Value, Value)> {
    let uses = function.use_counts();
    let mut loads = FxHashMap::<Value, u32>::default();
    let mut moves = Vec::new();
    function.walk(function.body, &mut |value, inst| match inst.op {
        Op::Load(place) => *loads.entry(place).or_default() += uses[value],
        Op::Store { value: copied, .. } | Op::Variable { initial: Some(copied) }
            if is_hit_object(types, function.ty(copied)) =>
        {
            if let Op::Load(from) = function[copied].op
                && matches!(function[from].op, Op::Variable { initial: None })
            {
                moves.push((from, value));
            }
        }
        _ => {}
    });
    let is_fixed = |copy: Value| match function[copy].op {
        Op::Store { place, .. } => is_rebuildable(function, place),
        _ => true,
    };
    moves.into_iter().find(|&(from, copy)| loads[&from] == 1 && is_fixed(copy))
}

/// Whether a place is a variable, or is reached from one by constant indices.
fn is_rebuildable(function: &Function, place: Value) -> bool {
    match function[place].op {
        Op::Variable { .. } => true,
        Op::Index { base, index } => function.literal(index).is_some() && is_rebuildable(function, base),
        _ => false,
    }
}

fn rebuild(b: &mut Builder, place: Value) -> Value {
    let Op::Index { base, index } = b.function[place].op else { return place };
    let base = rebuild(b, base);
    b.index(base, index)
}

/// Makes the variable `from` and the destination of `copy` one place, and drops the copy.
fn merge(types: &mut Types, function: &mut Function, from: Value, copy: Value) {
    let Op::Store { place, .. } = function[copy].op else {
        return rewrite(types, function, &mut |_, value| {
            if value == copy { Rewrite::Replace(from) } else { Rewrite::Keep }
        });
    };
    // The destination may be declared after `from`, so its variable moves to the start of the function.
    let (home, body) = (function.root(place), function.body);
    function.blocks.values_mut().for_each(|block| block.retain(|&value| value != home));
    function.blocks[body].insert(0, home);
    rewrite(types, function, &mut |b, value| match value {
        _ if value == from => Rewrite::Replace(rebuild(b, place)),
        _ if value == copy => Rewrite::Remove,
        _ => Rewrite::Keep,
    });
}
