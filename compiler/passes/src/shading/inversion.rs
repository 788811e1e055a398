//! `-fvk-invert-y`: flips each vertex that a stage gives to the rasteriser, since Vulkan's y points down.

use slangpad_ir::primitive::{Kind, StageOp};
use slangpad_ir::{Module, Op, Rewrite, Stage, UnaryOp, rewrite};
use slangpad_source::Diagnostic;

use super::marks;
use super::signature::stage_globals;

/// Run it when the outputs are globals.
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
