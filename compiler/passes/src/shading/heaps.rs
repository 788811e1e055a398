//! Gives Vulkan the descriptor heaps that handles index: one unsized array for each type, aliased by binding.

use rustc_hash::FxHashMap;
use slangpad_ir::primitive::{Kind, StageOp};
use slangpad_ir::{
    Access, Attribute, AttributeArgument, Global, GlobalKind, Module, Op, Primitive, Rewrite, TextureShape, Type,
    rewrite,
};
use slangpad_source::Diagnostic;

use super::marks;

/// Adds the heaps as global parameters in the descriptor set `set`. Returns whether it added any.
pub fn declare_descriptor_heaps(module: &mut Module, set: u32) -> Result<bool, Diagnostic> {
    let (mut heaps, mut error) = (FxHashMap::default(), None);
    let is_lookup = |op: &Op| op.kind() == Some(Kind::Stage(StageOp::DescriptorFromHandle));
    for id in module.reachable_with(&is_lookup) {
        rewrite(&mut module.types, &mut module.functions[id], &mut |b, value| {
            let (handle, options) = match &b.function[value].op {
                op @ Op::Primitive { arguments, .. } if is_lookup(op) => (arguments[0], arguments[1]),
                _ => return Rewrite::Keep,
            };
            let element = b.ty(value);
            // The handle of an acceleration structure is its address.
            if let (Type::Opaque(_), Some(at)) = (&b.types[element], Primitive::from_name("acceleration_structure_at"))
            {
                return Rewrite::Replace(b.primitive(at, vec![handle], element));
            }
            let Some(options) = b.function.literal(options) else {
                error = Some(Diagnostic::unsupported(b.span, "bindless options that are not a constant"));
                return Rewrite::Keep;
            };
            let (name, binding) = place(&b.types[element], options.as_bool());
            let ty = b.types.intern(Type::Array { element, len: None });
            let heap = *heaps.entry((element, binding)).or_insert_with(|| {
                let mut heap = Global { span: b.span, ..Global::new(name, ty, GlobalKind::Parameter) };
                let place = [binding, set.into()].map(AttributeArgument::Int);
                heap.decorations.attributes =
                    vec![Attribute::new("vk_binding", place.into()), marks::text(marks::HEAP, &[])];
                module.globals.push(heap)
            });
            let (heap, index) = (b.global(heap, ty), b.member(handle, 0));
            let descriptor = b.index(heap, index);
            Rewrite::Replace(b.load(descriptor))
        });
    }
    error.map_or(Ok(!heaps.is_empty()), Err)
}

/// The name and the binding of a resource's heap. Without mutable descriptors, each type of descriptor has its own.
fn place(resource: &Type, is_mutable: bool) -> (&'static str, i64) {
    match *resource {
        Type::Sampler { .. } => ("samplerHeap", 0),
        Type::Texture(texture) if texture.combined => ("combinedSamplerHeap", 1),
        _ if is_mutable => ("resourceHeap", 2),
        Type::Texture(texture) => match (texture.shape, texture.access) {
            (TextureShape::Buffer, Access::Read) => ("texelBufferHeap", 4),
            (TextureShape::Buffer, _) => ("imageBufferHeap", 5),
            (_, Access::Read) => ("textureHeap", 2),
            _ => ("imageHeap", 3),
        },
        Type::ConstantBuffer { .. } => ("uniformBufferHeap", 6),
        _ => ("storageBufferHeap", 7),
    }
}
