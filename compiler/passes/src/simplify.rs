//! Tidies what lowering and the other passes leave: constants, parts of values just put together, branches that are
//! decided, scopes that nothing leaves, and code whose result is unused.

use slangpad_ir::primitive::Effects;
use slangpad_ir::simplify::{fold, promote_variables, remove_dead_code};
use slangpad_ir::{BinaryOp, BlockId, Builder, Function, Module, Op, Rewrite, Type, UnaryOp, Value, rewrite_counted};

use crate::effects::Summary;
use crate::structure::{nest_guards, remove_tail_exits};

pub fn simplify(module: &mut Module) {
    simplify_grown(module, &[]);
}

/// A second `simplify`, which leaves out the functions that have not grown since [`Module::sizes`] gave `sizes`.
pub fn simplify_grown(module: &mut Module, sizes: &[usize]) {
    let summary = Summary::new(module);
    for &id in &summary.order {
        let function = &mut module.functions[id];
        // Taking a scope apart leaves branches that have not been looked at.
        if sizes.get(id.index()) == Some(&function.insts.len()) && !function.may_have(|op| matches!(op, Op::Scope(_))) {
            continue;
        }
        promote_variables(function);
        let uses = function.use_counts();
        rewrite_counted(&mut module.types, function, &uses, &mut |builder, value| match builder.function[value].op {
            Op::Call { function, ref arguments }
                if uses[value] == 0
                    && summary.function(function) < Effects::Convergent
                    && arguments.iter().all(|&argument| !builder.function.is_place(argument)) =>
            {
                Rewrite::Remove
            }
            Op::If { .. } | Op::Scope(_) | Op::Loop(_) => control(builder, value),
            _ => expression(builder, value).map_or(Rewrite::Keep, |simpler| replace(builder, value, simpler)),
        });
        cut_after_exits(function);
        remove_dead_code(function);
    }
}

/// Hands the user's name, and `precise`, to the value that takes over.
fn replace(builder: &mut Builder, value: Value, simpler: Value) -> Rewrite {
    let (name, precise) = (builder.function[value].name.clone(), builder.function[value].precise);
    let inst = &mut builder.function[simpler];
    if !inst.op.is_floating() {
        inst.name = inst.name.take().or(name);
        inst.precise |= precise;
    }
    Rewrite::Replace(simpler)
}

fn control(builder: &mut Builder, value: Value) -> Rewrite {
    let function = &mut *builder.function;
    let kept: BlockId = match function[value].op {
        Op::If { condition, accept, reject } => match function.literal(condition) {
            Some(known) if known.as_bool() => accept,
            Some(_) => reject,
            None if function[accept].is_empty() => {
                let condition = opposite(builder, condition).unwrap_or_else(|| builder.unary(UnaryOp::Not, condition));
                builder.function[value].op = Op::If { condition, accept: reject, reject: accept };
                return Rewrite::Keep;
            }
            None => return Rewrite::Keep,
        },
        Op::Loop(shape) => {
            remove_tail_exits(function, shape.body, &Op::Continue(value));
            return Rewrite::Keep;
        }
        Op::Scope(body) => {
            let exit = Op::Break(value);
            nest_guards(function, body, &|op| *op == exit);
            remove_tail_exits(function, body, &exit);
            let mut is_left = false;
            function.walk(body, &mut |_, inst| is_left |= inst.op == exit);
            if is_left {
                return Rewrite::Keep;
            }
            body
        }
        _ => return Rewrite::Keep,
    };
    let values = std::mem::take(&mut function[kept]);
    function[builder.block].extend(values);
    Rewrite::Remove
}

/// A block that was spliced into its parent may have ended in an exit.
fn cut_after_exits(function: &mut Function) {
    for block in function.blocks.ids() {
        if let Some(exit) = function[block].iter().position(|&value| function[value].op.is_exit()) {
            function[block].truncate(exit + 1);
        }
    }
}

/// A simpler value that equals `value`.
fn expression(builder: &mut Builder, value: Value) -> Option<Value> {
    let (function, ty) = (&*builder.function, builder.ty(value));
    let (mut operands, mut constants) = (0, 0);
    function[value].op.for_each_operand(|operand| {
        operands += 1;
        constants += usize::from(function.constant(operand).is_some());
    });
    if operands > 0
        && operands == constants
        && function[value].name.is_none()
        && let Some(constant) = fold(builder.types, function, value)
    {
        return Some(builder.constant(constant, ty));
    }
    match function[value].op {
        Op::Field { base, index } => member(builder, base, index),
        Op::Index { base, index } => member(builder, base, function.literal(index)?.bits.try_into().ok()?),
        Op::Swizzle { vector, lanes } => match *anonymous(builder, vector)? {
            Op::Swizzle { vector, lanes: inner } => {
                Some(builder.swizzle(vector, lanes.iter().map(|&lane| inner[usize::from(lane)]).collect()))
            }
            Op::Splat(scalar) => Some(builder.splat(scalar, ty)),
            _ => None,
        },
        Op::Convert(operand) => match *anonymous(builder, operand)? {
            Op::Splat(scalar) => {
                let element = builder.types.with_scalar(builder.ty(scalar), builder.types.scalar_of(ty)?);
                let scalar = builder.convert(scalar, element);
                Some(builder.splat(scalar, ty))
            }
            _ => None,
        },
        Op::Bitcast(operand) => match *anonymous(builder, operand)? {
            Op::Bitcast(original) => Some(builder.bitcast(original, ty)),
            _ => None,
        },
        Op::Unary(UnaryOp::Not, operand) => opposite(builder, operand),
        Op::Binary(op, left, right) => identity(function, op, left, right),
        Op::Select { condition, accept, reject } => {
            function.literal(condition).map(|known| if known.as_bool() { accept } else { reject })
        }
        _ => None,
    }
}

/// `!value` or `~value` without the operator, if there is such a value. With a NaN, `<` and `>=` are both false.
fn opposite(builder: &mut Builder, value: Value) -> Option<Value> {
    let (op, left, right) = match *anonymous(builder, value)? {
        Op::Unary(UnaryOp::Not, original) => return Some(original),
        Op::Binary(op, left, right) => (op, left, right),
        _ => return None,
    };
    let is_ordered = builder.types.scalar_of(builder.ty(left)).is_some_and(|scalar| scalar.is_integer());
    let op = match op {
        BinaryOp::Equal => BinaryOp::NotEqual,
        BinaryOp::NotEqual => BinaryOp::Equal,
        BinaryOp::Less if is_ordered => BinaryOp::GreaterEqual,
        BinaryOp::LessEqual if is_ordered => BinaryOp::Greater,
        BinaryOp::Greater if is_ordered => BinaryOp::LessEqual,
        BinaryOp::GreaterEqual if is_ordered => BinaryOp::Less,
        _ => return None,
    };
    Some(builder.binary(op, left, right))
}

/// The operand that an integer operation leaves as it is. Floats have signed zeros and NaNs, and so no identities.
fn identity(function: &Function, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    use BinaryOp::{Add, Divide, Multiply, Or, ShiftLeft, ShiftRight, Subtract, Xor};
    let integer = |value| function.literal(value).filter(|literal| literal.scalar.is_integer()).map(|known| known.bits);
    match (op, integer(left), integer(right)) {
        (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight, _, Some(0)) | (Multiply | Divide, _, Some(1)) => {
            Some(left)
        }
        (Add | Or | Xor, Some(0), _) | (Multiply, Some(1), _) => Some(right),
        _ => None,
    }
}

/// The operation behind a value, unless the user named it. Names do not protect resources, which some targets cannot
/// hold in locals at all.
fn anonymous<'a>(builder: &'a Builder, value: Value) -> Option<&'a Op> {
    let inst = &builder.function[value];
    ((inst.name.is_none() && !inst.precise) || builder.types.contains_resource(inst.ty)).then_some(&inst.op)
}

fn member(builder: &mut Builder, base: Value, mut index: u32) -> Option<Value> {
    let is_vector = matches!(builder.types[builder.ty(base)], Type::Vector { .. });
    match *anonymous(builder, base)? {
        Op::Construct(ref parts) if !is_vector => parts.get(index as usize).copied(),
        Op::Construct(ref parts) => {
            let (part, width) = parts.iter().find_map(|&part| {
                let width = builder.types.member_count(builder.ty(part));
                let rest = index.checked_sub(width.unwrap_or(1));
                index = rest.unwrap_or(index);
                rest.is_none().then_some((part, width))
            })?;
            Some(if width.is_some() { builder.member(part, index) } else { part })
        }
        Op::Swizzle { vector, lanes } => Some(builder.member(vector, (*lanes.get(index as usize)?).into())),
        Op::Splat(scalar) if is_vector => Some(scalar),
        _ => None,
    }
}
