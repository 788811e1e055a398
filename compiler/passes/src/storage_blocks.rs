//! Turns GLSL's `buffer` blocks into structured buffers, which is how the CUDA and C++ ABI passes them.
//!
//! A block that is one unsized array becomes a buffer of its elements, and any other a buffer of one struct.

use rustc_hash::FxHashMap;
use slangpad_ir::{BufferKind, Module, Op, Rewrite, Type, TypeId, Types, rewrite};
use slangpad_source::Diagnostic;

use crate::for_each_function;
use crate::shading::retype::TypeMap;

/// The code that `slangc` gives a block that it cannot pass so.
const UNHANDLED_BLOCK: u32 = 58002;

pub fn storage_blocks_to_buffers(module: &mut Module) -> Result<(), Diagnostic> {
    if !module.types.all().values().any(|ty| matches!(ty, Type::Buffer { kind: BufferKind::Storage, .. })) {
        return Ok(());
    }
    let mut replace = |types: &mut Types, ty| {
        let Type::Buffer { kind: BufferKind::Storage, element, access, layout } = types[ty] else { return None };
        let element = sole_array_element(types, element).unwrap_or(element);
        Some(types.intern(Type::Buffer { kind: BufferKind::Structured, element, access, layout }))
    };
    let mut map = TypeMap::new(&mut replace);
    map.declarations(module, &|_| true);
    let mut refused = None;
    for_each_function(module, &mut |types, function| {
        map.function(types, function, &|_| true);
        // For the place of a whole block that is one array, and of that array, the buffer.
        let mut buffers = FxHashMap::default();
        rewrite(types, function, &mut |builder, value| {
            let buffer_of = |place| buffers.get(&place).copied();
            match builder.function[value].op {
                Op::Deref(buffer) if matches!(builder.types[builder.ty(buffer)], Type::Buffer { .. }) => {
                    let (types, block) = (&*builder.types, builder.ty(value));
                    if sole_array_element(types, block).is_some() {
                        buffers.insert(value, buffer);
                        return Rewrite::Remove;
                    }
                    if types.contains(block, &|part| matches!(types[part], Type::Array { len: None, .. })) {
                        refused.get_or_insert(builder.span);
                    }
                    let first = builder.i32(0);
                    Rewrite::Replace(builder.element(buffer, first))
                }
                Op::Field { base, .. } if let Some(buffer) = buffer_of(base) => {
                    buffers.insert(value, buffer);
                    Rewrite::Remove
                }
                Op::Index { base, index } if let Some(buffer) = buffer_of(base) => {
                    Rewrite::Replace(builder.element(buffer, index))
                }
                ref op => {
                    op.for_each_operand(|operand| refused = refused.or(buffer_of(operand).map(|_| builder.span)));
                    Rewrite::Keep
                }
            }
        });
    });
    let message =
        "on this target an unsized array must be the only member of its buffer block, and can only be indexed";
    refused.map_or(Ok(()), |span| Err(Diagnostic::error(UNHANDLED_BLOCK, span, message)))
}

/// The element type, if `block` is a struct of one unsized array.
fn sole_array_element(types: &Types, block: TypeId) -> Option<TypeId> {
    let [field] = types.fields(block) else { return None };
    if let Type::Array { element, len: None } = types[field.ty] { Some(element) } else { None }
}
