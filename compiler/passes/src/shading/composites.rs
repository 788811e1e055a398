//! Turns the handles that are really several things into structs of those things.
//!
//! A constant buffer or a parameter block becomes the value that it holds, which never changes. Where the target has no
//! such handle, a combined sampler becomes a texture and a sampler, and an append buffer its elements and its counter.

use slangpad_ir::primitive::{BufferOp, Kind, StageOp};
use slangpad_ir::simplify::{promote_variables, remove_dead_code};
use slangpad_ir::{
    Access, BufferKind, Builder, DataLayout, Field, Module, Op, Rewrite, Struct, Texture, Type, TypeId, Types, Value,
    rewrite,
};
use slangpad_layout::Api;

use super::retype::{TypeMap, succeed};
use crate::for_each_function;

pub(super) fn dissolve(module: &mut Module, api: Api) {
    let all = module.types.all();
    if !all.values().any(|ty| is_group(ty) || has_parts(ty, api)) {
        return;
    }
    let mut replace = |types: &mut Types, ty| match types[ty] {
        Type::ConstantBuffer { element, .. } | Type::ParameterBlock { element } => Some(element),
        _ => {
            let (name, parts) = parts(types, ty, api)?;
            Some(types.add_struct(Struct::new(name, parts.map(|(name, ty)| Field::new(name, ty)).into())))
        }
    };
    let mut map = TypeMap::new(&mut replace);
    map.declarations(module, &|_| true);
    for_each_function(module, &mut |types, function| {
        let before: Vec<_> = function.insts.values().map(|inst| inst.ty).collect();
        map.function(types, function, &|_| true);
        if function.insts.values().map(|inst| &inst.ty).eq(&before) {
            return;
        }
        let old =
            |value: Value, b: &Builder| b.types[before.get(value.index()).copied().unwrap_or(b.ty(value))].clone();
        rewrite(types, function, &mut |b, value| match b.function[value].op.clone() {
            Op::Deref(group) if b.ty(group) == b.ty(value) => {
                Rewrite::Replace(b.variable("", b.ty(value), Some(group)))
            }
            Op::Element { buffer, index } if b.types.as_struct(b.ty(buffer)).is_some() => {
                let elements = b.field(buffer, 0);
                Rewrite::Replace(b.element(elements, index))
            }
            Op::Primitive { primitive, arguments }
                if primitive.kind() == Kind::Stage(StageOp::DescriptorFromHandle) =>
            {
                let old = old(value, b);
                from_heap(b, value, old, primitive, arguments[0])
            }
            Op::Primitive { primitive, arguments } => use_parts(b, value, primitive.kind(), arguments),
            _ => Rewrite::Keep,
        });
        promote_variables(function);
        remove_dead_code(function);
    });
}

fn is_group(ty: &Type) -> bool {
    matches!(ty, Type::ConstantBuffer { .. } | Type::ParameterBlock { .. })
}

fn has_parts(ty: &Type, api: Api) -> bool {
    match ty {
        Type::Texture(texture) => texture.combined && api != Api::Vulkan,
        Type::Buffer { kind, .. } => matches!(kind, BufferKind::Append | BufferKind::Consume) && api != Api::Direct3D,
        _ => false,
    }
}

/// The name of the struct that stands for `ty`, and its fields.
pub(super) fn parts(types: &mut Types, ty: TypeId, api: Api) -> Option<(&'static str, [(&'static str, TypeId); 2])> {
    match types[ty] {
        _ if !has_parts(&types[ty], api) => None,
        Type::Texture(texture) => {
            let sampler = types.intern(Type::Sampler { comparison: texture.shadow });
            let texture = types.intern(Type::Texture(Texture { combined: false, ..texture }));
            Some(("CombinedSampler", [("texture", texture), ("sampler", sampler)]))
        }
        Type::Buffer { element, layout, .. } => {
            let count = types.intern(Type::Atomic(TypeId::I32));
            let [elements, counter] = [(element, layout), (count, DataLayout::Default)].map(|(element, layout)| {
                types.intern(Type::Buffer { kind: BufferKind::Structured, element, access: Access::ReadWrite, layout })
            });
            Some(("CountedBuffer", [("elements", elements), ("counter", counter)]))
        }
        _ => None,
    }
}

/// Hands a primitive the part of its first operand that it works on.
fn use_parts(b: &mut Builder, value: Value, kind: Kind, mut arguments: Vec<Value>) -> Rewrite {
    let Some(&whole) = arguments.first().filter(|&&first| b.types.as_struct(b.ty(first)).is_some()) else {
        return Rewrite::Keep;
    };
    match kind {
        Kind::Buffer(BufferOp::Counter) => {
            let (counter, first) = (b.field(whole, 1), b.i32(0));
            return Rewrite::Replace(b.element(counter, first));
        }
        Kind::Texture(op) if op.operands(false, &[0, 1]).is_some_and(|named| named.sampler.is_some()) => {
            arguments.splice(..1, b.members(whole));
        }
        Kind::Buffer(_) | Kind::Texture(_) => arguments[0] = b.field(whole, 0),
        _ => return Rewrite::Keep,
    }
    if let Op::Primitive { arguments: old, .. } = &mut b.function[value].op {
        *old = arguments;
    }
    Rewrite::Keep
}

/// Reads a composite out of Direct3D's descriptor heaps. A handle's `y` is the sampler of a combined one.
fn from_heap(b: &mut Builder, value: Value, old: Type, primitive: slangpad_ir::Primitive, handle: Value) -> Rewrite {
    let ty = b.ty(value);
    let whole = if is_group(&old) {
        let group = b.types.intern(Type::ConstantBuffer { element: ty, layout: DataLayout::Default });
        let group = b.primitive(primitive, vec![handle], group);
        let contents = b.deref(group);
        b.load(contents)
    } else if let [texture, sampler] = b.types.fields(ty) {
        let (texture, sampler) = (texture.ty, sampler.ty);
        let second = b.swizzle(handle, [1, 1].into_iter().collect());
        let parts = vec![b.primitive(primitive, vec![handle], texture), b.primitive(primitive, vec![second], sampler)];
        b.construct(ty, parts)
    } else {
        return Rewrite::Keep;
    };
    succeed(b, value, whole)
}
