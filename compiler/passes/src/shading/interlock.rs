//! Vulkan has no rasteriser-ordered resources. A fragment shader that uses one runs inside the pixel's interlock.

use slangpad_ir::{Access, Attribute, Module, Op, Primitive, Stage, Texture, Type, TypeId, Types};

use super::retype::wrap;

/// Run it when resources are globals of their own, and entry points have no parameters.
pub fn order_fragments(module: &mut Module) {
    let is_fragment = |index: &usize| module.entry_points[*index].stage == Stage::Fragment;
    for index in Vec::from_iter((0..module.entry_points.len()).filter(is_fragment)) {
        let id = module.entry_points[index].function;
        let [begin, end] = ["begin_interlock", "end_interlock"].map(Primitive::from_name);
        let (mut ordered, mut is_locked) = (Vec::new(), false);
        if module.globals.values().any(|global| is_rasterizer_ordered(&module.types, global.ty)) {
            for function in module.reachable_from(vec![id]).into_iter().map(|id| &module.functions[id]) {
                for value in function.live_values() {
                    match function[value].op {
                        Op::Global(global) if is_rasterizer_ordered(&module.types, function.ty(value)) => {
                            ordered.push(global);
                        }
                        Op::Primitive { primitive, .. } => is_locked |= Some(primitive) == begin,
                        _ => {}
                    }
                }
            }
        }
        for &global in &ordered {
            let decorations = &mut module.globals[global].decorations;
            if !decorations.has("coherent") {
                decorations.attributes.push(Attribute::new("coherent", Vec::new()));
            }
        }
        if let (Some(begin), Some(end)) = (begin, end.filter(|_| !ordered.is_empty() && !is_locked)) {
            wrap(module, id, &mut |b, shade| {
                b.primitive(begin, Vec::new(), TypeId::VOID);
                b.call(shade, Vec::new(), TypeId::VOID);
                b.primitive(end, Vec::new(), TypeId::VOID);
            });
        }
    }
}

/// Whether a type is such a resource, or holds one.
pub fn is_rasterizer_ordered(types: &Types, ty: TypeId) -> bool {
    types.contains(ty, &|part| {
        matches!(types[part], Type::Buffer { access, .. } | Type::Texture(Texture { access, .. })
            if access == Access::RasterizerOrdered)
    })
}
