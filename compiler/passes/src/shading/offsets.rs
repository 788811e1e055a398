//! Makes the texel offsets of samples literals, which is all that GLSL and WGSL take.

use slangpad_ir::primitive::{Kind, TextureOp};
use slangpad_ir::{Function, Module, Op, Type, Types};

use crate::{for_each_function, inline, simplify};

/// Inlines each function that is handed an offset, and gives up the names of the constants that make one. An offset that
/// still varies is the printer's to refuse.
pub fn fold_texel_offsets(module: &mut Module) {
    if !module.reachable_functions().into_iter().any(|id| has_varying_offset(&module.types, &module.functions[id])) {
        return;
    }
    inline(module, &has_varying_offset);
    // Each round can turn a variable that was set from another into a constant.
    for _ in 0..3 {
        for_each_function(module, &mut |types, function| {
            if has_varying_offset(types, function) {
                for value in function.insts.ids() {
                    if matches!(function[value].op, Op::Variable { initial: Some(initial) } if function.constant(initial).is_some())
                    {
                        function[value].name = None;
                    }
                }
            }
        });
        simplify(module);
    }
}

fn has_varying_offset(types: &Types, function: &Function) -> bool {
    let mut varies = false;
    function.walk(function.body, &mut |_, inst| {
        if let Op::Primitive { primitive, arguments } = &inst.op
            && let Kind::Texture(op @ (TextureOp::Sample { .. } | TextureOp::Gather { .. })) = primitive.kind()
            && let Type::Texture(texture) = types[function.ty(arguments[0])]
            && let Some(offset) = op.operands(texture.combined, arguments).and_then(|named| named.offset)
        {
            varies |= function.constant(offset).is_none();
        }
    });
    varies
}
