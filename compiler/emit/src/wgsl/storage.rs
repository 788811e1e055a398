//! The types that make WGSL's one layout, which is std430, agree with reflection: std140 in uniform buffers.

use rustc_hash::FxHashSet;
use slangpad_ir::{Decorations, MatrixLayout, Module, Scalar, StructId, Type, TypeId, Types};
use slangpad_layout::{Memory, Rules};
use slangpad_passes::shading::is_odd_matrix;
use slangpad_passes::storage::{Form, Policy};

use crate::shading::dimensions;

pub(super) struct Storage;

impl Policy for Storage {
    fn contents(&self, types: &Types, handle: TypeId) -> Option<Rules> {
        match types[handle] {
            Type::Buffer { .. } => Some(Rules::Std430),
            Type::ConstantBuffer { .. } => Some(Rules::Std140),
            _ => None,
        }
    }

    fn form(&self, types: &mut Types, ty: TypeId, rules: Rules) -> Form {
        let is_loose = |ty| rules == Rules::Std140 && is_underaligned(types, ty);
        match types[ty] {
            Type::Scalar(Scalar::Bool) | Type::Vector { element: Scalar::Bool, .. } => {
                Form::Converted(types.with_scalar(ty, Scalar::U32))
            }
            Type::Matrix { layout: MatrixLayout::ColumnMajor, .. } => Form::Vectors { by_column: true },
            Type::Matrix { .. } if is_loose(ty) || is_odd_matrix(types, ty) => Form::Vectors { by_column: false },
            Type::Array { element, .. } if is_loose(element) && is_number(types, element) => {
                Form::Wrapped(Decorations::default())
            }
            Type::Struct(_) if is_loose(ty) => Form::Copied,
            _ => Form::Same,
        }
    }
}

fn is_number(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Scalar(_) | Type::Vector { .. })
}

/// Whether WGSL aligns a type to less than std140 aligns every aggregate.
pub(super) fn is_underaligned(types: &Types, ty: TypeId) -> bool {
    Memory::new(Rules::Std430).of(types, ty).align < 16
}

/// The structs that lie in uniform buffers. Those that are underaligned are copies that lie nowhere else.
pub(super) fn uniform_structs(module: &Module) -> FxHashSet<StructId> {
    let types = &module.types;
    let contents = |ty| {
        if let Type::ConstantBuffer { element, .. } = types[dimensions(types, ty).0] { Some(element) } else { None }
    };
    let mut pending: Vec<_> = module.globals.values().filter_map(|global| contents(global.ty)).collect();
    let mut structs = FxHashSet::default();
    while let Some(ty) = pending.pop() {
        if let Type::Struct(id) = types[dimensions(types, ty).0]
            && structs.insert(id)
        {
            pending.extend(types[id].fields.iter().map(|field| field.ty));
        }
    }
    structs
}
