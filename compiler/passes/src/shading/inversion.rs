//! The flags that give positions in Vulkan the meaning that they have in Direct3D.

use slangpad_ir::primitive::{Kind, StageOp};
use slangpad_ir::{BinaryOp, Builder, Global, GlobalKind, Module, Op, Rewrite, Stage, TypeId, UnaryOp, rewrite};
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
                let span = module.functions[entry_point.function].span;
                return Err(Diagnostic::unsupported(span, "`-fvk-invert-y` for a mesh shader"));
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
