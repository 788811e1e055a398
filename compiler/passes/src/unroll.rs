//! Asks the target to unroll short counted loops without branches that read buffers or group-shared memory.
//!
//! Once such a nest is straight code, loads of the same address merge and the rest overlap. NVRTC's own choice depends
//! on the shape of the text: it leaves the outer loop of a stencil rolled, which makes the kernel half as slow again.

use slangpad_ir::primitive::Effects;
use slangpad_ir::{Arena, BinaryOp, BlockId, Function, FunctionId, GlobalKind, Loop, Module, Op, Unroll};

const MOST_ROUNDS: i64 = 16;
/// In operations after unrolling. Beyond it, the time to compile and the instruction cache cost more than is gained.
const LARGEST_NEST: u32 = 2000;

#[derive(Clone, Copy, Default)]
struct Cost {
    /// Saturates, and is the maximum for what must stay in a loop.
    operations: u32,
    reads_memory: bool,
}

pub fn hint_unrolling(module: &mut Module) {
    let mut costs = module.functions.table(Cost::default());
    for id in module.reachable_functions() {
        let mut function = std::mem::take(&mut module.functions[id]);
        let body = function.body;
        costs[id] = measure(module, &costs, &mut function, body);
        module.functions[id] = function;
    }
}

/// The cost of a block once its loops are unrolled, hinting those that should be.
fn measure(module: &Module, costs: &Arena<FunctionId, Cost>, function: &mut Function, block: BlockId) -> Cost {
    let mut total = Cost::default();
    for value in function[block].clone() {
        let mut cost = Cost::default();
        for inner in function[value].op.blocks() {
            cost.add(measure(module, costs, function, inner));
        }
        match function[value].op {
            Op::Loop(shape) => {
                cost.operations =
                    rounds(function, shape).map_or(u32::MAX, |rounds| cost.operations.saturating_mul(rounds));
                if cost.reads_memory && cost.operations <= LARGEST_NEST && shape.unroll == Unroll::Unspecified {
                    function[value].op = Op::Loop(Loop { unroll: Unroll::Hint(None), ..shape });
                }
            }
            Op::If { .. } | Op::Switch { .. } => cost.operations = u32::MAX,
            Op::Call { function: callee, .. } => cost = costs[callee],
            Op::Primitive { primitive, .. } if primitive.effects() > Effects::Reads => cost.operations = u32::MAX,
            // A maths function may be dozens of instructions.
            Op::Primitive { .. } => cost.operations = 4,
            Op::Binary(..) => cost.operations = 1,
            Op::Load(place) => {
                cost.reads_memory = match function[function.root(place)].op {
                    Op::Global(global) => module.globals[global].kind == GlobalKind::GroupShared,
                    ref root => matches!(root, Op::Element { .. }),
                };
            }
            _ => {}
        }
        total.add(cost);
    }
    total
}

impl Cost {
    fn add(&mut self, other: Self) {
        self.operations = self.operations.saturating_add(other.operations);
        self.reads_memory |= other.reads_memory;
    }
}

/// How often a short loop of the form `for (i = a; i < b; ...)` runs at most, if it counts up. Only a hint rests on it.
fn rounds(function: &Function, shape: Loop) -> Option<u32> {
    let Op::Binary(op @ (BinaryOp::Less | BinaryOp::LessEqual), counter, limit) = function[shape.condition?].op else {
        return None;
    };
    let Op::Load(variable) = function[counter].op else { return None };
    let Op::Variable { initial: Some(initial) } = function[variable].op else { return None };
    let distance = function.literal(limit)?.as_i64().checked_sub(function.literal(initial)?.as_i64())?;
    let rounds = distance.saturating_add(i64::from(op == BinaryOp::LessEqual));
    (shape.unroll != Unroll::Never && (0..=MOST_ROUNDS).contains(&rounds)).then_some(rounds as u32)
}
