//! Facts about textures, and about the operations on them.

use slangpad_ir::primitive::{Kind, TextureOp, TextureOperands};
use slangpad_ir::{
    Access, Attribute, AttributeArgument, Function, GlobalId, Module, Op, Scalar, Texture, TextureShape, Type, TypeId,
    Types, Value,
};
use slangpad_layout::image_format;

use super::{dimensions, named_global};
use crate::writer::Writer;

/// The texture of each depth comparison, where it is a global.
pub fn compared_textures(module: &Module) -> Vec<Option<GlobalId>> {
    textures_of(module, |op| {
        matches!(op, TextureOp::Sample { compare: true, .. } | TextureOp::Gather { compare: true, .. })
    })
}

/// Vulkan's atomic operations need a format, so a texture that has them is given the one of its texels.
pub(super) fn give_atomic_textures_formats(module: &mut Module) {
    for id in textures_of(module, |op| op == TextureOp::Texel).into_iter().flatten() {
        let global = &mut module.globals[id];
        if let Type::Texture(texture) = module.types[dimensions(&module.types, global.ty).0]
            && let Some(format) = image_format(&module.types, &global.decorations, texture)
        {
            global.decorations.attributes.push(Attribute::new("format", vec![AttributeArgument::String(format)]));
        }
    }
}

/// The texture of each operation that `wanted` accepts, where it is a global.
fn textures_of(module: &Module, wanted: fn(TextureOp) -> bool) -> Vec<Option<GlobalId>> {
    let mut textures = Vec::new();
    let is_wanted = |op: &Op| matches!(op, Op::Primitive { primitive, .. } if matches!(primitive.kind(), Kind::Texture(op) if wanted(op)));
    for function in module.reachable_with(&is_wanted).into_iter().map(|id| &module.functions[id]) {
        function.walk(function.body, &mut |_, inst| {
            if let Op::Primitive { arguments, .. } = &inst.op
                && is_wanted(&inst.op)
            {
                textures.push(named_global(function, arguments[0]));
            }
        });
    }
    textures
}

/// The component type of a texel, and how many components it has.
pub fn texel(types: &Types, texture: Texture) -> (Scalar, u32) {
    (types.scalar_of(texture.element).unwrap_or(Scalar::F32), types.member_count(texture.element).unwrap_or(1))
}

/// The component type of the four-vectors that Vulkan reads from a texture and writes to it.
pub fn texel_scalar(types: &Types, texture: Texture) -> Scalar {
    match texel(types, texture).0 {
        wide @ (Scalar::I64 | Scalar::U64) => wide,
        scalar if scalar.is_float() => Scalar::F32,
        scalar if scalar.is_signed() => Scalar::I32,
        _ => Scalar::U32,
    }
}

/// How many numbers measure one layer of a texture.
pub fn rank(texture: Texture) -> usize {
    match texture.shape {
        TextureShape::D1 | TextureShape::Buffer => 1,
        TextureShape::D2 | TextureShape::Cube | TextureShape::Subpass => 2,
        TextureShape::D3 => 3,
    }
}

/// The type of the texture that an operation works on, and its operands by name.
pub fn texture_operands(
    types: &Types,
    function: &Function,
    op: TextureOp,
    arguments: &[Value],
) -> Option<(Texture, TextureOperands<Value>)> {
    let Type::Texture(texture) = types[function.ty(*arguments.first()?)] else { return None };
    let mut named = op.operands(texture.combined, arguments)?;
    // A cube takes no offset, so what stands in its place is the clamp, or a zero.
    if texture.shape == TextureShape::Cube {
        let offset = named.offset.take();
        named.clamp = named.clamp.or(offset.filter(|&offset| function.ty(offset) == TypeId::F32));
    }
    Some((texture, named))
}

/// Whether a load from a texture names a mip level.
pub fn has_levels(texture: Texture) -> bool {
    texture.access == Access::Read && !texture.multisample && texture.shape != TextureShape::Buffer
}

/// Refuses a texel offset that is not a constant.
pub fn require_constant_offset(w: &mut Writer, offset: Option<Value>) {
    if offset.is_some_and(|offset| w.function().constant(offset).is_none()) {
        w.unsupported("a texel offset that is not a constant");
    }
}
