//! The flags that give positions in Vulkan the meaning that they have in Direct3D.

use slangpad_ir::primitive::{Kind, StageOp};
use slangpad_ir::{
    BinaryOp, Builder, FunctionId, Global, GlobalKind, Module, Op, Rewrite, Stage, TypeId, UnaryOp, Value, rewrite,
};
use slangpad_source::Diagnostic;

use super::marks;
use super::signature::stage_globals;

/// `-fvk-invert-y`: flips each vertex that a stage gives to the rasteriser, since Vulkan's y points down. Run it when
/// the outputs are globals.
pub(super) fn invert_y(module: &mut Module) -> Result<(), Diagnostic> {
    for entry_point in module.entry_points.clone() {
        let reachable = module.reachable_from(vec![entry_point.function]);
        let mut used = reachable.iter().flat_map(|&id| stage_globals(module, &module.functions[id]));
        let position = used.find(|&id| marks::text_of(&module.globals[id], marks::BUILT_IN) == Some("gl_Position"));
        let position = position.map(|id| (id, module.globals[id].ty));
        let functions = match entry_point.stage {
            Stage::Vertex | Stage::Domain => vec![entry_point.function],
            Stage::Geometry => reachable,
            Stage::Mesh => {
                reachable.into_iter().try_for_each(|id| flip_stores(module, id))?;
                continue;
            }
            _ => continue,
        };
        for id in functions {
            rewrite(&mut module.types, &mut module.functions[id], &mut |b, value| {
                let is_handed_on = match b.function[value].op {
                    Op::Primitive { primitive, .. } => primitive.kind() == Kind::Stage(StageOp::AppendVertex),
                    Op::Return(_) => entry_point.stage != Stage::Geometry,
                    _ => false,
                };
                if let Some((global, ty)) = position.filter(|_| is_handed_on) {
                    let whole = b.global(global, ty);
                    let y = b.member(whole, 1);
                    let upright = b.load(y);
                    let flipped = b.unary(UnaryOp::Negate, upright);
                    b.store(y, flipped);
                }
                Rewrite::Keep
            });
        }
    }
    Ok(())
}

/// A mesh shader cannot read its vertices back, so each position is flipped as it is written.
fn flip_stores(module: &mut Module, id: FunctionId) -> Result<(), Diagnostic> {
    let (globals, mut error) = (&module.globals, None);
    rewrite(&mut module.types, &mut module.functions[id], &mut |b, at| {
        let is_position = |b: &Builder, place: Value| {
            matches!(b.function[b.function.root(place)].op, Op::Global(id)
                if marks::text_of(&globals[id], marks::BUILT_IN) == Some("gl_MeshVerticesEXT[].gl_Position"))
        };
        let (place, value, lanes) = match b.function[at].op {
            Op::Store { place, value } if is_position(b, place) => (place, value, vec![0, 1, 2, 3]),
            Op::StoreLanes { place, lanes, value } if is_position(b, place) => (place, value, lanes.to_vec()),
            Op::Index { .. } => return Rewrite::Keep,
            ref other => {
                other.for_each_operand(|operand| {
                    if is_position(b, operand) {
                        error = Some(Diagnostic::unsupported(b.span, "this use of a position with `-fvk-invert-y`"));
                    }
                });
                return Rewrite::Keep;
            }
        };
        let flipped = match b.function[place].op {
            Op::Index { index, .. } if b.ty(value) == TypeId::F32 => {
                let (y, negated) = (b.number(b.ty(index), 1.0), b.unary(UnaryOp::Negate, value));
                let is_y = b.binary(BinaryOp::Equal, index, y);
                b.select(is_y, negated, value)
            }
            _ => {
                let signs =
                    lanes.iter().map(|&lane| b.number(TypeId::F32, if lane == 1 { -1.0 } else { 1.0 })).collect();
                let signs = b.construct(b.ty(value), signs);
                b.binary(BinaryOp::Multiply, value, signs)
            }
        };
        if let Op::Store { value, .. } | Op::StoreLanes { value, .. } = &mut b.function[at].op {
            *value = flipped;
        }
        Rewrite::Keep
    });
    error.map_or(Ok(()), Err)
}

/// `-fvk-use-dx-position-w`: Vulkan tells a fragment the reciprocal of its `w`. The code reads a corrected copy instead.
pub(super) fn invert_w(module: &mut Module) {
    for copy in module.globals.ids() {
        let given = &module.globals[copy];
        if marks::text_of(given, marks::BUILT_IN) != Some("gl_FragCoord") {
            continue;
        }
        let (ty, corrected) = (given.ty, Global::new(&given.name, given.ty, GlobalKind::Static));
        let given = std::mem::replace(&mut module.globals[copy], corrected);
        let given = module.globals.push(given);
        for entry_point in module.entry_points.iter().filter(|entry_point| entry_point.stage == Stage::Fragment) {
            let function = &mut module.functions[entry_point.function];
            let body = function.body;
            let rest = std::mem::take(&mut function[body]);
            let mut b = Builder::new(&mut module.types, function);
            let (given, copy, one) = (b.global(given, ty), b.global(copy, ty), b.number(TypeId::F32, 1.0));
            let given = b.load(given);
            let mut parts = b.members(given);
            parts[3] = b.binary(BinaryOp::Divide, one, parts[3]);
            let corrected = b.construct(ty, parts);
            b.store(copy, corrected);
            function[body].extend(rest);
        }
    }
}
