//! The bytes that a host passes to a CUDA or CPU kernel: one block of globals, and the entry point's uniform arguments.

use slangpad_ir::{Direction, EntryPoint, GlobalId, GlobalKind, Module, Parameter, Stage, Type, TypeId, Types};

use crate::Memory;

/// Parameters packed as the fields of one struct.
#[derive(Clone, Debug)]
pub struct ParameterBlock<Id> {
    pub parameters: Vec<Placed<Id>>,
    pub size: u32,
    pub align: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Placed<Id> {
    pub id: Id,
    pub ty: TypeId,
    pub offset: u32,
    pub size: u32,
}

/// The contents of `SLANG_globalParams`.
pub fn kernel_globals(module: &Module, memory: &mut Memory) -> ParameterBlock<GlobalId> {
    let parameters = module.globals.iter().filter(|(_, global)| global.kind == GlobalKind::Parameter);
    pack(&module.types, memory, parameters.map(|(id, global)| (id, global.ty)).collect())
}

/// The uniform parameters of an entry point, by their positions in its signature.
pub fn kernel_arguments(module: &Module, entry_point: &EntryPoint, memory: &mut Memory) -> ParameterBlock<u32> {
    let parameters = (0..).zip(&module.functions[entry_point.function].parameters);
    let uniforms = parameters.filter(|(_, parameter)| is_uniform(&module.types, entry_point.stage, parameter));
    pack(&module.types, memory, uniforms.map(|(index, parameter)| (index, parameter.ty)).collect())
}

fn pack<Id>(types: &Types, memory: &mut Memory, parameters: Vec<(Id, TypeId)>) -> ParameterBlock<Id> {
    let whole =
        memory.pack(types, &parameters.iter().map(|&(_, ty)| (ty, crate::memory::Placement::Next)).collect::<Vec<_>>());
    let place = |((id, ty), offset)| Placed { id, ty, offset, size: memory.size(types, ty) };
    let parameters = parameters.into_iter().zip(whole.offsets).map(place).collect();
    ParameterBlock { parameters, size: whole.size, align: whole.align }
}

/// Whether the host supplies this parameter of an entry point. The others are stage inputs and outputs.
pub fn is_uniform(types: &Types, stage: Stage, parameter: &Parameter) -> bool {
    let is_bound = |ty| match &types[ty] {
        Type::Opaque(opaque) => opaque.element().is_none(),
        _ => types.is_resource(ty),
    };
    let has_semantic = |ty| types.fields(ty).iter().any(|field| field.decorations.semantic.is_some());
    // These stages have no inputs but system values.
    let is_dispatched = matches!(stage, Stage::Compute | Stage::RayGeneration | Stage::Amplification);
    parameter.decorations.has("uniform")
        || types.contains(parameter.ty, &is_bound)
        || is_dispatched
            && parameter.direction == Direction::In
            && parameter.decorations.semantic.is_none()
            && !types.contains(parameter.ty, &has_semantic)
}
