//! Asks the target to unroll counted loops without branches that read buffers or group-shared memory.
//!
//! Once such a nest is straight code, loads of the same address merge and the rest overlap. NVRTC's own choice depends
//! on the shape of the text: it leaves the outer loop of a stencil rolled, which makes the kernel half as slow again.

use slangpad_ir::primitive::{Effects, Kind};
use slangpad_ir::{
    Arena, Attribute, BinaryOp, BlockId, Builder, Function, FunctionId, GlobalKind, Literal, Loop, Module, Op, Unroll,
    Value,
};

use super::ranges::Ranges;

/// The attribute of a function whose time goes to a long loop over group-shared memory. Registers in which to overlap
/// its rounds gain more than further threads would.
pub const PREFERS_REGISTERS: &str = "__prefers_registers";

const MOST_ROUNDS: u32 = 16;
/// In operations after unrolling. Beyond it, the time to compile and the instruction cache cost more than is gained.
const LARGEST_NEST: u32 = 2000;
/// The same for a longer loop, which is unrolled by the first of `FACTORS` that fits.
const LARGEST_PART: u32 = 1000;
const FACTORS: [u32; 2] = [32, 16];
/// The same for a loop whose rounds all threads go through, whether or not each needs them.
const LARGEST_PREDICATED: u32 = 32;

#[derive(Clone, Copy, Default)]
struct Cost {
    /// Saturates, and is the maximum for what must stay in a loop.
    operations: u32,
    reads_buffer: bool,
    reads_shared: bool,
    prefers_registers: bool,
}

pub fn hint_unrolling(module: &mut Module) {
    if !module.may_have(|op| matches!(op, Op::Loop(_))) {
        return;
    }
    let mut costs = module.functions.table(Cost::default());
    for id in module.reachable_functions() {
        let ranges = Ranges::new(module, id);
        let mut function = std::mem::take(&mut module.functions[id]);
        let body = function.body;
        let cost = Unroller { module, costs: &costs, ranges, function: &mut function }.block(body);
        if cost.prefers_registers {
            function.decorations.attributes.push(Attribute::new(PREFERS_REGISTERS, Vec::new()));
        }
        (costs[id], module.functions[id]) = (cost, function);
    }
}

struct Unroller<'a> {
    module: &'a mut Module,
    costs: &'a Arena<FunctionId, Cost>,
    ranges: Ranges,
    function: &'a mut Function,
}

impl Unroller<'_> {
    /// The cost of a block once its loops are unrolled, hinting those that should be.
    fn block(&mut self, block: BlockId) -> Cost {
        let mut total = Cost::default();
        for value in self.function[block].clone() {
            let mut cost = Cost::default();
            for inner in self.function[value].op.blocks() {
                cost.add(self.block(inner));
            }
            match self.function[value].op {
                Op::Loop(shape) => cost = self.repetition(value, shape, cost),
                Op::If { .. } | Op::Switch { .. } | Op::Break(_) | Op::Continue(_) => cost.operations = u32::MAX,
                Op::Call { function: callee, .. } => cost = self.costs[callee],
                Op::Primitive { primitive, .. } => {
                    let orders = primitive.effects() > Effects::Reads && !matches!(primitive.kind(), Kind::Atomic(_));
                    // A maths function may be dozens of instructions.
                    cost.operations = if orders { u32::MAX } else { 4 };
                }
                Op::Binary(..) => cost.operations = 1,
                Op::Load(place) => match self.function[self.function.root(place)].op {
                    Op::Global(id) => cost.reads_shared = self.module.globals[id].kind == GlobalKind::GroupShared,
                    Op::Element { .. } => cost.reads_buffer = true,
                    _ => {}
                },
                _ => {}
            }
            total.add(cost);
        }
        total
    }

    /// The cost of a loop, from that of one round.
    fn repetition(&mut self, statement: Value, mut shape: Loop, round: Cost) -> Cost {
        let rolled = Cost { operations: u32::MAX, ..round };
        let (Some(counted), Some(rounds)) =
            (self.ranges.counted(statement), self.ranges.rounds(self.function, statement))
        else {
            return rolled;
        };
        // Unrolling does away with the comparison and the increment.
        let work = if round.operations == u32::MAX { u32::MAX } else { round.operations.saturating_sub(2) };
        let size = |rounds: u32| work.saturating_mul(rounds);
        let is_open = shape.unroll == Unroll::Unspecified && (round.reads_buffer || round.reads_shared);
        let mut cost = rolled;
        if self.function.literal(counted.limit).is_none() {
            if is_open && !round.reads_buffer && counted.is_private && size(rounds) <= LARGEST_PREDICATED {
                shape = self.predicate(statement, shape).unwrap_or(shape);
            }
        } else if rounds <= MOST_ROUNDS && shape.unroll != Unroll::Never {
            cost.operations = size(rounds);
            if is_open && cost.operations <= LARGEST_NEST {
                shape.unroll = Unroll::Hint(None);
            }
        } else if let Some(factor) = FACTORS.into_iter().find(|&it| rounds % it == 0 && size(it) <= LARGEST_PART)
            && is_open
        {
            shape.unroll = Unroll::Hint(Some(factor));
            cost.prefers_registers |= !round.reads_buffer;
        }
        self.function[statement].op = Op::Loop(shape);
        cost
    }

    /// Makes `for (; i < n; i++) body` into `for (; i < most; i++) if (i < n) body`, which unrolls to code without a
    /// jump. The limit must stay the same from round to round, and the step do nothing but count.
    fn predicate(&mut self, statement: Value, shape: Loop) -> Option<Loop> {
        let (function, counted) = (&mut *self.function, self.ranges.counted(statement)?);
        let [_, last] = self.ranges.counter(function, statement)?;
        let condition = shape.condition?;
        let Op::Binary(_, tested, _) = function[condition].op else { return None };
        let is_steady = |&value: &Value| {
            let mut is_steady = function[value].op.effects() == Effects::Pure;
            function[value].op.for_each_operand(|operand| is_steady &= operand != tested);
            is_steady || value == tested || value == condition
        };
        if !function[shape.test].iter().all(is_steady) || function[shape.step].len() != 3 {
            return None;
        }
        let scalar = self.module.types.scalar_of(function.ty(counted.counter))?;
        let mut builder = Builder::new(&mut self.module.types, function);
        (builder.block, builder.span) = (shape.test, builder.function[statement].span);
        let reject = builder.function.new_block();
        builder.statement(Op::If { condition, accept: shape.body, reject });
        let (test, condition) = builder.nested(|builder| {
            let (counter, end) = (builder.load(counted.counter), builder.literal(Literal::from_i64(scalar, last + 1)));
            Some(builder.binary(BinaryOp::Less, counter, end))
        });
        Some(Loop { test, condition, body: shape.test, unroll: Unroll::Hint(None), ..shape })
    }
}

impl Cost {
    fn add(&mut self, other: Self) {
        self.operations = self.operations.saturating_add(other.operations);
        self.reads_buffer |= other.reads_buffer;
        self.reads_shared |= other.reads_shared;
        self.prefers_registers |= other.prefers_registers;
    }
}
