//! Recognises `for (int i = a; i < b; i += c)`. Such a counter need not be saved, since it follows from the number of
//! the pass, and constant limits bound the loop without `[MaxIters]`.

use rustc_hash::{FxHashMap, FxHashSet};
use slangpad_ir::{BinaryOp, BlockId, Builder, Function, Loop, Op, Rewrite, Types, Value, rewrite};

/// In pass `k` of its loop, a load of the counter gives `start + k * stride`.
#[derive(Clone, Copy)]
pub(super) struct Induction {
    pub repeat: Value,
    pub start: Value,
    pub stride: i64,
}

/// Gives the loads of counters, and fills in the loops' `max_iterations` where they are constant.
pub(super) fn find_counters(types: &mut Types, function: &mut Function) -> FxHashMap<Value, Induction> {
    let mut inductions = FxHashMap::default();
    rewrite(types, function, &mut |builder, value| {
        let Op::Loop(mut repeat) = builder.function[value].op else { return Rewrite::Keep };
        let Some((counter, stride)) = counter(builder, &repeat) else { return Rewrite::Keep };
        let start = known_start(builder.function, builder.block, counter).unwrap_or_else(|| builder.load(counter));
        builder.function.walk(repeat.body, &mut |load, inst| {
            if inst.op == Op::Load(counter) {
                inductions.insert(load, Induction { repeat: value, start, stride });
            }
        });
        let passes = passes(builder.function, &repeat, counter, start, stride);
        repeat.max_iterations = passes.or(repeat.max_iterations).min(repeat.max_iterations.or(passes));
        builder.function[value].op = Op::Loop(repeat);
        Rewrite::Keep
    });
    inductions
}

/// The variables that a block may write.
fn written(function: &Function, block: BlockId) -> FxHashSet<Value> {
    let mut written = FxHashSet::default();
    function.walk(block, &mut |_, inst| {
        if !matches!(inst.op, Op::Load(_) | Op::Field { .. } | Op::Index { .. }) {
            inst.op.for_each_operand(|operand| _ = written.insert(function.root(operand)));
        }
    });
    written
}

/// The integer variable that the step, and nothing else in the loop, changes by a constant.
fn counter(builder: &Builder, repeat: &Loop) -> Option<(Value, i64)> {
    let function = &*builder.function;
    let &[load, sum, store] = &function[repeat.step][..] else { return None };
    let (&Op::Load(counter), &Op::Binary(op, left, right)) = (&function[load].op, &function[sum].op) else {
        return None;
    };
    let amount = function.literal(right).filter(|amount| amount.scalar.is_integer())?.as_i64();
    let stride = match op {
        BinaryOp::Add => amount,
        BinaryOp::Subtract => amount.checked_neg()?,
        _ => return None,
    };
    let is_counter = left == load
        && function[store].op == Op::Store { place: counter, value: sum }
        && matches!(function[counter].op, Op::Variable { .. })
        && [repeat.test, repeat.body].iter().all(|&block| !written(function, block).contains(&counter));
    is_counter.then_some((counter, stride))
}

/// The constant that the counter was just given, at the end of `block`.
fn known_start(function: &Function, block: BlockId, counter: Value) -> Option<Value> {
    let given = match function[*function[block].last()?].op {
        Op::Variable { initial } if function[block].last() == Some(&counter) => initial?,
        Op::Store { place, value } if place == counter => value,
        _ => return None,
    };
    function.literal(given).and(Some(given))
}

fn passes(function: &Function, repeat: &Loop, counter: Value, start: Value, stride: i64) -> Option<u32> {
    let Op::Binary(op, tested, limit) = function[repeat.condition.filter(|_| repeat.test_first)?].op else {
        return None;
    };
    let limit = function.literal(limit).filter(|_| function[tested].op == Op::Load(counter))?;
    let distance = limit.as_i64().checked_sub(function.literal(start)?.as_i64())?.checked_mul(stride.signum())?;
    let distance = match (op, stride.signum()) {
        (BinaryOp::Less, 1) | (BinaryOp::Greater, -1) => distance,
        (BinaryOp::LessEqual, 1) | (BinaryOp::GreaterEqual, -1) => distance.checked_add(1)?,
        (BinaryOp::NotEqual, 1 | -1) if distance >= 0 && distance % stride == 0 => distance,
        _ => return None,
    };
    (distance.max(0) as u64).div_ceil(stride.unsigned_abs()).try_into().ok()
}
