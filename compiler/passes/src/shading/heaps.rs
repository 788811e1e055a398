//! Gives Vulkan the descriptor heaps that handles index: one unsized array for each type, aliased by binding.

use rustc_hash::FxHashMap;
use slangpad_ir::primitive::{Kind, StageOp};
use slangpad_ir::{Attribute, AttributeArgument, Global, GlobalKind, Module, Op, Rewrite, Type, rewrite};

/// Adds the heaps as global parameters in the descriptor set `set`. Returns whether it added any.
pub fn declare_descriptor_heaps(module: &mut Module, set: u32) -> bool {
    let mut heaps = FxHashMap::default();
    for id in module.reachable_with(&|op| matches!(op.kind(), Some(Kind::Stage(_)))) {
        rewrite(&mut module.types, &mut module.functions[id], &mut |b, value| {
            let Op::Primitive { primitive, ref arguments } = b.function[value].op else { return Rewrite::Keep };
            if primitive.kind() != Kind::Stage(StageOp::DescriptorFromHandle) {
                return Rewrite::Keep;
            }
            let (handle, element) = (arguments[0], b.ty(value));
            let ty = b.types.intern(Type::Array { element, len: None });
            let heap = *heaps.entry(element).or_insert_with(|| {
                let (name, binding) = match b.types[element] {
                    Type::Sampler { .. } => ("samplerHeap", 0),
                    Type::Texture(texture) if texture.combined => ("combinedSamplerHeap", 1),
                    _ => ("resourceHeap", 2),
                };
                let mut heap = Global { span: b.span, ..Global::new(name, ty, GlobalKind::Parameter) };
                let place = [binding, set.into()].map(AttributeArgument::Int);
                heap.decorations.attributes.push(Attribute::new("vk_binding", place.into()));
                module.globals.push(heap)
            });
            let (heap, index) = (b.global(heap, ty), b.member(handle, 0));
            let descriptor = b.index(heap, index);
            Rewrite::Replace(b.load(descriptor))
        });
    }
    !heaps.is_empty()
}
