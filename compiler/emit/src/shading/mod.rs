//! What the HLSL, GLSL, SPIR-V, WGSL and Metal back ends have in common.

mod definitions;
mod pipelines;
mod textures;

use slangpad_ir::primitive::{self, Reach};
use slangpad_ir::{
    Access, BinaryOp, BufferKind, Decorations, EntryPoint, Function, FunctionId, Global, GlobalId, GlobalKind, Module,
    Op, Parameter, Scalar, Texture, Type, TypeId, Types, Value,
};
use slangpad_layout::Rules;
use slangpad_passes::shading::is_odd_matrix;

pub use self::definitions::{Definitions, TypeNames};
pub use self::pipelines::{bind, declare_for_vulkan, finish_with_whole_pointers, name_and_store, name_resources};
pub use self::textures::{
    compared_textures, has_levels, rank, require_constant_offset, texel, texel_scalar, texture_operands,
};
use crate::writer::{Dialect, Expr, Writer};

/// The globals that these functions use, in the order of the source, with the outputs last.
pub fn used_globals(module: &Module, functions: &[FunctionId]) -> Vec<GlobalId> {
    let mut is_used = module.globals.table(false);
    functions.iter().flat_map(|&id| module.functions[id].globals()).for_each(|id| is_used[id] = true);
    let mut used: Vec<_> = module.globals.ids().filter(|&id| is_used[id]).collect();
    used.sort_by_cached_key(|&id| module.globals[id].span.start as usize);
    used.sort_by_cached_key(|&id| usize::from(module.globals[id].kind == GlobalKind::Output));
    used
}

fn global_of(function: &Function, value: Value) -> Option<GlobalId> {
    if let Op::Global(global) = function[value].op { Some(global) } else { None }
}

/// The global that a handle is, or is an element of.
pub fn named_global(function: &Function, handle: Value) -> Option<GlobalId> {
    let Op::Load(place) = function[handle].op else { return None };
    global_of(function, function.root(place))
}

/// The type inside all the dimensions of an array, and those dimensions as C writes them: `[2][3]`.
pub fn dimensions(types: &Types, mut ty: TypeId) -> (TypeId, String) {
    let mut text = String::new();
    while let Type::Array { element, len } = types[ty] {
        text += &len.map_or("[]".into(), |len| format!("[{len}]"));
        ty = element;
    }
    (ty, text)
}

pub fn has_unsized_array(types: &Types, ty: TypeId) -> bool {
    types.contains(ty, &|part| matches!(types[part], Type::Array { len: None, .. }))
}

/// The set and the binding of a global in Vulkan or WebGPU.
pub fn descriptor(global: &Global) -> Option<(u32, u32)> {
    global.decorations.registers.first().map(|register| (register.space.unwrap_or(0), register.index))
}

/// The packing of what a buffer or a pointer refers to.
pub fn vulkan_rules(options: &slangpad_layout::Options, types: &Types, handle: TypeId) -> Option<Rules> {
    match types[handle] {
        Type::Buffer { kind: BufferKind::ByteAddress, .. } => Some(Rules::Std430),
        Type::Buffer { layout, .. } => Some(options.storage_rules(layout)),
        Type::ConstantBuffer { layout, .. } => Some(options.constant_rules(layout)),
        Type::Pointer { .. } => Some(Rules::Natural),
        _ => None,
    }
}

/// The text of those operands that are there.
pub fn present(w: &mut Writer, dialect: &mut dyn Dialect, operands: &[Option<Value>]) -> Vec<Expr> {
    operands.iter().flatten().map(|&operand| w.operand(dialect, operand)).collect()
}

/// A `Select` as a branch, for the types that the target cannot choose between in an expression.
pub fn select_by_branch(w: &mut Writer, dialect: &mut dyn Dialect, ty: TypeId, operands: [Value; 3]) -> Expr {
    let [condition, accept, reject] = operands.map(|operand| w.operand(dialect, operand));
    let result = w.temporary(dialect, ty, Some(&reject));
    w.open(&format!("if ({condition})"));
    w.line(format!("{result} = {accept};"));
    w.close();
    result
}

/// The scalar that an atomic place holds.
pub fn atomic_scalar(w: &Writer, place: Value) -> Scalar {
    let (types, ty) = (&w.module.types, w.function().ty(place));
    types.scalar_of(types.inner(ty).unwrap_or(ty)).unwrap_or(Scalar::U32)
}

/// Whether an instruction is an element-wise primitive on operands wider than its spelling takes.
pub fn outreaches(types: &Types, function: &Function, value: Value, dialect: primitive::Dialect) -> bool {
    let Op::Primitive { primitive, ref arguments } = function[value].op else { return false };
    let ty = function.ty(value);
    let key = types.scalar_of(arguments.first().map_or(ty, |&first| function.ty(first)));
    let width = if matches!(types[ty], Type::Matrix { .. }) { Reach::Matrix } else { Reach::Vector };
    primitive.spelling(dialect, key).is_some_and(|spelling| spelling.reach(dialect) < width)
}

/// Whether GLSL and WGSL both lack an operation on a whole matrix. They can add, subtract and convert those of floats.
pub fn lacks_on_matrix(types: &Types, function: &Function, value: Value) -> bool {
    let inst = &function[value];
    let mut is_odd = is_odd_matrix(types, inst.ty);
    inst.op.for_each_operand(|operand| is_odd |= is_odd_matrix(types, function.ty(operand)));
    let has_it = matches!(inst.op, Op::Binary(BinaryOp::Add | BinaryOp::Subtract, ..) | Op::Convert(_));
    matches!(types[inst.ty], Type::Matrix { .. }) && (is_odd || !has_it)
}

/// Whether other groups must see what is written to a resource, or to any field of its elements.
pub fn is_coherent(types: &Types, global: &Global) -> bool {
    let asks = |decorations: &Decorations| decorations.has("globallycoherent") || decorations.has("coherent");
    let has_field = |ty| types.contains(ty, &|part| types.fields(part).iter().any(|field| asks(&field.decorations)));
    match types[dimensions(types, global.ty).0] {
        Type::Buffer { access, element, .. } | Type::Texture(Texture { access, element, .. }) => {
            access != Access::Read && (asks(&global.decorations) || has_field(element))
        }
        _ => false,
    }
}

/// The length of the patch, the stream, the array of vertices or the mesh output that has one of `words` as its modifier
/// or as the name of its type.
pub fn parameter_length(types: &Types, parameters: &[Parameter], words: &[&str]) -> Option<u32> {
    parameters.iter().find_map(|parameter| match &types[parameter.ty] {
        Type::Opaque(opaque) if words.contains(&&*opaque.name) => Some(opaque.count().unwrap_or(0) as u32),
        &Type::Array { len, .. } if words.iter().any(|word| parameter.decorations.has(word)) => len,
        _ => None,
    })
}

/// The specialisation constant that sizes a thread group along an axis. `numthreads` has it as its name.
pub fn group_size_constant(module: &Module, entry_point: &EntryPoint, axis: usize) -> Option<GlobalId> {
    let name = module.functions[entry_point.function].decorations.attribute("numthreads")?.string(axis)?;
    module.globals.iter().find(|(_, global)| global.name == name).map(|(id, _)| id)
}
