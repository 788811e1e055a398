//! Splits operations on matrices into rows, and operations on vectors into components, where a target lacks them whole.

use slangpad_ir::{Builder, Function, Module, Op, Rewrite, Type, TypeId, Types, Value, rewrite};

use crate::for_each_function;

/// Whether the target lacks an instruction as it stands.
type Lacks<'a> = &'a dyn Fn(&Types, &Function, Value) -> bool;

/// Splits each instruction that `lacks` accepts by one level, and asks again about the parts.
///
/// It can split operators, selects, conversions, splats and element-wise primitives; a swizzle, into a `Construct`; a
/// `StoreLanes`, into stores; and the vectors in a vector's `Construct`, into scalars. `lacks` is asked of no other.
pub fn scalarize(module: &mut Module, lacks: Lacks) {
    for_each_function(module, &mut |types, function| {
        let mut has_any = false;
        function.walk(function.body, &mut |value, _| has_any = has_any || is_split(types, function, value, lacks));
        if !has_any {
            return;
        }
        rewrite(types, function, &mut |builder, value| {
            let Some(whole) = split(builder, value, lacks) else { return Rewrite::Keep };
            let original = builder.function[value].clone();
            let inst = &mut builder.function[whole];
            if !inst.op.is_floating() {
                (inst.name, inst.precise) = (original.name, original.precise);
            }
            Rewrite::Replace(whole)
        });
    });
}

fn is_split(types: &Types, function: &Function, value: Value, lacks: Lacks) -> bool {
    let is_shaped = |value| matches!(types[function.ty(value)], Type::Vector { .. } | Type::Matrix { .. });
    let can_split = match &function[value].op {
        Op::Unary(..) | Op::Binary(..) | Op::Select { .. } | Op::Convert(_) | Op::Bitcast(_) | Op::Splat(_) => {
            is_shaped(value)
        }
        Op::Primitive { primitive, .. } => primitive.is_elementwise() && is_shaped(value),
        Op::Construct(parts) => {
            matches!(types[function.ty(value)], Type::Vector { .. }) && parts.iter().any(|&part| is_shaped(part))
        }
        Op::Swizzle { .. } | Op::StoreLanes { .. } => true,
        _ => false,
    };
    can_split && lacks(types, function, value)
}

/// Builds the parts of `value` and gives what replaces it, or `None` if it stays.
fn split(builder: &mut Builder, value: Value, lacks: Lacks) -> Option<Value> {
    if !is_split(builder.types, builder.function, value, lacks) {
        return None;
    }
    let ty = builder.ty(value);
    let is_shaped = |builder: &Builder, ty| matches!(builder.types[ty], Type::Vector { .. } | Type::Matrix { .. });
    let parts = match builder.function[value].op.clone() {
        Op::StoreLanes { place, lanes, value: stored } => {
            for (&lane, component) in lanes.iter().zip(builder.members(stored)) {
                let target = builder.member(place, lane.into());
                builder.store(target, component);
            }
            return Some(builder.bool(false));
        }
        Op::Swizzle { vector, lanes } => lanes.iter().map(|&lane| builder.member(vector, lane.into())).collect(),
        Op::Construct(parts) => {
            let flatten = |part| if is_shaped(builder, builder.ty(part)) { builder.members(part) } else { vec![part] };
            parts.into_iter().flat_map(flatten).collect()
        }
        op => {
            let (part_type, count) = (builder.types.element(ty)?, builder.types.member_count(ty)?);
            let part = |index| {
                if let (Op::Splat(scalar), false) = (&op, is_shaped(builder, part_type)) {
                    return *scalar;
                }
                let mut op = op.clone();
                op.for_each_operand_mut(|operand| {
                    if is_shaped(builder, builder.ty(*operand)) {
                        *operand = builder.member(*operand, index);
                    }
                });
                match op {
                    // Matrices that differ only in layout have the same rows.
                    Op::Convert(operand) if builder.ty(operand) == part_type => operand,
                    _ => add_part(builder, op, part_type, lacks),
                }
            };
            (0..count).map(part).collect()
        }
    };
    Some(builder.push(Op::Construct(parts), ty))
}

/// Adds one part of a split instruction, splitting it in turn if need be.
fn add_part(builder: &mut Builder, op: Op, ty: TypeId, lacks: Lacks) -> Value {
    let (part, block) = (builder.push(op, ty), builder.block);
    builder.function[block].pop();
    split(builder, part, lacks).unwrap_or_else(|| {
        builder.function[block].push(part);
        part
    })
}
