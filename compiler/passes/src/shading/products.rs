//! Writes out the linear algebra that GLSL and WGSL have only for true vectors and matrices: not for a lone component,
//! nor for a matrix of one row or one column.

use slangpad_ir::{BinaryOp, Builder, Primitive, Type, TypeId, Value};

use super::narrow_types::is_odd_matrix;
use super::split::transpose;

/// What replaces the primitive, if it needs replacing.
pub(super) fn expand(b: &mut Builder, primitive: Primitive, arguments: &[Value], ty: TypeId) -> Option<Value> {
    let is_lone = |value| b.types.member_count(b.ty(value)).unwrap_or(1) == 1;
    let is_odd = |&value: &Value| is_odd_matrix(b.types, b.ty(value));
    Some(match (primitive.name(), arguments) {
        ("dot", &[left, right]) if is_lone(left) => {
            let (left, right) = (components(b, left), components(b, right));
            sum_of_products(b, &left, &right)?
        }
        ("all" | "any", &[operand]) if is_lone(operand) || is_odd(&operand) => {
            let op = if primitive.name() == "all" { BinaryOp::And } else { BinaryOp::Or };
            components(b, operand).into_iter().reduce(|left, right| b.binary(op, left, right))?
        }
        ("normalize", &[operand]) if is_lone(operand) => {
            let length = b.primitive(Primitive::from_name("abs")?, vec![operand], ty);
            b.binary(BinaryOp::Divide, operand, length)
        }
        ("determinant", &[matrix]) if is_odd(&matrix) => *components(b, matrix).first()?,
        ("transpose", &[matrix]) if is_odd(&matrix) => transpose(b, matrix, ty),
        ("mul", &[left, right]) if arguments.iter().any(is_odd) => multiply(b, left, right, ty)?,
        _ => return None,
    })
}

/// Row by row.
fn components(b: &mut Builder, value: Value) -> Vec<Value> {
    match b.types.member_count(b.ty(value)) {
        Some(_) => b.members(value).into_iter().flat_map(|member| components(b, member)).collect(),
        None => vec![value],
    }
}

fn sum_of_products(b: &mut Builder, left: &[Value], right: &[Value]) -> Option<Value> {
    let products: Vec<_> =
        left.iter().zip(right).map(|(&left, &right)| b.binary(BinaryOp::Multiply, left, right)).collect();
    products.into_iter().reduce(|sum, product| b.binary(BinaryOp::Add, sum, product))
}

/// A vector is a row on the left and a column on the right.
fn multiply(b: &mut Builder, left: Value, right: Value, ty: TypeId) -> Option<Value> {
    let Some(inner) = b.types.member_count(b.ty(right)).filter(|_| b.types.member_count(b.ty(left)).is_some()) else {
        let [left, right] = [left, right].map(|operand| b.splat(operand, ty));
        return Some(b.binary(BinaryOp::Multiply, left, right));
    };
    let (left, right) = (components(b, left), components(b, right));
    let columns = right.len() / inner as usize;
    let mut cells = Vec::new();
    for row in left.chunks(inner as usize) {
        for column in 0..columns {
            let column: Vec<_> = right[column..].iter().copied().step_by(columns).collect();
            cells.push(sum_of_products(b, row, &column)?);
        }
    }
    if matches!(b.types[ty], Type::Matrix { .. }) {
        let row = b.types.element(ty)?;
        cells = cells.chunks(columns).map(|cells| b.construct(row, cells.into())).collect();
    }
    Some(b.construct(ty, cells))
}
