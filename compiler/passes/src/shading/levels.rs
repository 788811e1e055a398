//! Gives each sample an explicit mip level where the stage has no derivatives to find one from.

use rustc_hash::FxHashMap;
use slangpad_ir::primitive::{Kind, Level, TextureOp};
use slangpad_ir::{
    BinaryOp, Builder, EntryPoint, Function, FunctionId, Module, Op, Primitive, Rewrite, Stage, Type, TypeId, Value,
    rewrite,
};
use slangpad_layout::Api;

/// Such a sample reads level 0, as on CUDA. A function that stages of both kinds call is copied.
pub fn sample_without_derivatives(module: &mut Module, api: Api) {
    if module.reachable_with(&|op| implicit_sample(op).is_some()).is_empty() {
        return;
    }
    let reached = |wanted| {
        let entry_points = module.entry_points.iter().filter(|entry| has_derivatives(module, entry, api) == wanted);
        module.reachable_from(entry_points.map(|entry| entry.function).collect())
    };
    let (without, with) = (reached(false), reached(true));
    let mut copies = FxHashMap::default();
    for id in without {
        if !must_change(&module.functions[id], &copies) {
            continue;
        }
        let own = if with.contains(&id) { module.functions.push(module.functions[id].clone()) } else { id };
        copies.extend((own != id).then_some((id, own)));
        rewrite(&mut module.types, &mut module.functions[own], &mut |b, value| {
            if let Op::Call { function, .. } = &mut b.function[value].op {
                *function = *copies.get(function).unwrap_or(function);
            } else if let Some(explicit) = with_level(b, value) {
                b.function[value].op = explicit;
            }
            Rewrite::Keep
        });
    }
}

/// The threads of a group have them if they fall into quads.
fn has_derivatives(module: &Module, entry_point: &EntryPoint, api: Api) -> bool {
    let [x, y, z] = entry_point.thread_group_size;
    let has = |name| module.functions[entry_point.function].decorations.has(name);
    match (entry_point.stage, api) {
        (Stage::Fragment, _) => true,
        (Stage::Compute | Stage::Mesh | Stage::Amplification, Api::Direct3D | Api::Vulkan) => {
            let is_row_of_quads = api == Api::Direct3D && x % 4 == 0 && [y, z] == [1, 1];
            x % 2 == 0 && y % 2 == 0 || is_row_of_quads || has("DerivativeGroupQuad") || has("DerivativeGroupLinear")
        }
        _ => false,
    }
}

fn implicit_sample(op: &Op) -> Option<(TextureOp, bool, &[Value])> {
    let Op::Primitive { primitive, arguments } = op else { return None };
    let Kind::Texture(op @ TextureOp::Sample { level: Level::Implicit | Level::Bias, compare }) = primitive.kind()
    else {
        return None;
    };
    Some((op, compare, arguments))
}

fn must_change(function: &Function, copies: &FxHashMap<FunctionId, FunctionId>) -> bool {
    let mut must = false;
    function.walk(function.body, &mut |_, inst| {
        must |= matches!(inst.op, Op::Call { function, .. } if copies.contains_key(&function))
            || implicit_sample(&inst.op).is_some();
    });
    must
}

/// A bias and a lowest level both count from level 0.
fn with_level(b: &mut Builder, sample: Value) -> Option<Op> {
    let (op, compare, arguments) = implicit_sample(&b.function[sample].op)?;
    let Type::Texture(texture) = b.types[b.ty(arguments[0])] else { return None };
    let named = op.operands(texture.combined, arguments)?;
    // GLSL's functions on a cube put the lowest level where an offset would be.
    let lowest = named.clamp.or(named.offset.filter(|&offset| b.ty(offset) == TypeId::F32));
    let level = match (named.level, lowest) {
        (Some(bias), Some(lowest)) => {
            let is_lower = b.binary(BinaryOp::Less, bias, lowest);
            Some(b.select(is_lower, lowest, bias))
        }
        (bias, lowest) => bias.or(lowest).or_else(|| (!compare).then(|| b.zero(TypeId::F32))),
    };
    let kind = TextureOp::Sample { level: if level.is_some() { Level::Explicit } else { Level::Zero }, compare };
    let offset = named.offset.filter(|&offset| Some(offset) != lowest);
    let arguments = [Some(named.texture), named.sampler, named.coordinate, named.reference, level, offset];
    Some(Op::Primitive {
        primitive: Primitive::from_kind(Kind::Texture(kind))?,
        arguments: arguments.into_iter().flatten().collect(),
    })
}
