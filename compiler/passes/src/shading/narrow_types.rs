//! Replaces the vectors and matrices that GLSL and WGSL lack: a vector of one becomes its scalar, and a matrix that is
//! not of floats, or has one row or one column, becomes an array of its rows.

use slangpad_ir::{Builder, Module, Op, Rewrite, Type, TypeId, Types, Value, rewrite};

use super::retype::{TypeMap, succeed};
use crate::for_each_function;

/// Whether GLSL and WGSL have no such matrix.
pub fn is_odd_matrix(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Matrix { element, rows, columns, .. } if !element.is_float() || rows == 1 || columns == 1)
}

/// Run it when no operator works on an odd matrix as a whole, and no buffer holds a column-major one.
pub fn replace_narrow_types(module: &mut Module) {
    let is_narrow = |ty| matches!(module.types[ty], Type::Vector { len: 1, .. }) || is_odd_matrix(&module.types, ty);
    if !module.types.all().ids().any(is_narrow) {
        return;
    }
    let mut replace = |types: &mut Types, ty| match types[ty] {
        Type::Vector { element, len: 1 } => Some(TypeId::scalar(element)),
        Type::Matrix { element, rows, columns, .. } if is_odd_matrix(types, ty) => {
            let row = if columns == 1 { TypeId::scalar(element) } else { types.vector(element, columns) };
            Some(types.array(row, rows.into()))
        }
        _ => None,
    };
    let mut map = TypeMap::new(&mut replace);
    map.declarations(module, &|_| true);
    for_each_function(module, &mut |types, function| {
        map.function(types, function, &|_| true);
        rewrite(types, function, &mut mend);
    });
}

fn mend(b: &mut Builder, value: Value) -> Rewrite {
    let ty = b.ty(value);
    let is_scalar = |b: &Builder, value| matches!(b.types[b.ty(value)], Type::Scalar(_));
    let mended = match b.function[value].op {
        Op::Index { base: same, .. } if is_scalar(b, same) => same,
        Op::Convert(same) | Op::Bitcast(same) | Op::Splat(same) if b.ty(same) == ty => same,
        Op::Construct(ref parts) if is_scalar(b, value) => parts[0],
        Op::Swizzle { vector, .. } if is_scalar(b, vector) => b.splat(vector, ty),
        Op::Splat(scalar) => {
            let Type::Array { element, len: Some(rows) } = b.types[ty] else { return Rewrite::Keep };
            let row = b.splat(scalar, element);
            b.construct(ty, vec![row; rows as usize])
        }
        _ => return Rewrite::Keep,
    };
    succeed(b, value, mended)
}
