//! Bounds on the 32-bit integers of one function that follow from constants, thread ids and the counters of loops.

use rustc_hash::FxHashMap;
use slangpad_ir::{BinaryOp, BlockId, Function, FunctionId, Loop, Module, Op, Scalar, TypeId, Value};

/// The most operations that one question looks at.
const PATIENCE: u32 = 64;

/// The least and the greatest value.
pub(super) type Range = [i64; 2];

/// `for (counter = start; counter < limit; counter += stride)`, where nothing else changes the counter.
#[derive(Clone, Copy)]
pub(super) struct Counted {
    pub counter: Value,
    start: Value,
    pub limit: Value,
    /// The test is `<=`.
    is_inclusive: bool,
    stride: i64,
    /// Whether the counter is declared beside the loop and is read only by it.
    pub is_private: bool,
}

/// The executions that a range covers.
#[derive(Clone, Copy)]
pub(super) enum View {
    All,
    /// The thread with this index in its group, in the first round of each loop but the second of `ahead`.
    Thread {
        index: u32,
        ahead: Option<Value>,
    },
}

pub(super) struct Ranges {
    /// For an entry point that declares it.
    group_size: Option<[u32; 3]>,
    loops: FxHashMap<Value, Counted>,
    /// The loop of each load of a counter in that loop's body.
    counter_loads: FxHashMap<Value, Value>,
}

impl Ranges {
    pub fn new(module: &Module, id: FunctionId) -> Self {
        let function = &module.functions[id];
        let entry_point = module.entry_points.iter().find(|entry_point| entry_point.function == id);
        let group_size = entry_point.filter(|_| function.decorations.has("numthreads")).map(|it| it.thread_group_size);
        let is_launchable = |size: &[u32; 3]| size.iter().all(|side| (1..=1024).contains(side));
        let mut survey = Survey {
            function,
            variables: FxHashMap::default(),
            ranges: Self {
                group_size: group_size.filter(is_launchable),
                loops: FxHashMap::default(),
                counter_loads: FxHashMap::default(),
            },
        };
        if function.may_have(|op| matches!(op, Op::Loop(_))) {
            survey.block(function.body);
        }
        let Survey { variables, mut ranges, .. } = survey;
        ranges.loops.retain(|_, counted| {
            let uses = variables.get(&counted.counter).copied().unwrap_or_default();
            counted.is_private &= uses.loads_outside == 0;
            uses.other == 1
        });
        ranges
    }

    pub fn group_size(&self) -> Option<[u32; 3]> {
        self.group_size
    }

    pub fn counted(&self, statement: Value) -> Option<Counted> {
        self.loops.get(&statement).copied()
    }

    pub fn of(&self, function: &Function, value: Value, view: View) -> Option<Range> {
        Question { ranges: self, function, view, patience: PATIENCE }.range(value)
    }

    /// The values that a loop's counter has in its body.
    pub fn counter(&self, function: &Function, statement: Value) -> Option<Range> {
        Question { ranges: self, function, view: View::All, patience: PATIENCE }.counter(statement)
    }

    /// How often a loop's body runs at most.
    pub fn rounds(&self, function: &Function, statement: Value) -> Option<u32> {
        let [first, last] = self.counter(function, statement)?;
        u32::try_from((last - first) / self.counted(statement)?.stride + 1).ok()
    }
}

/// What is done with a variable.
#[derive(Clone, Copy, Default)]
struct Uses {
    declared_in: Option<BlockId>,
    /// The loop that counts with it and is being walked, and whether the walk is in its body.
    open: Option<(Value, bool)>,
    loads_outside: u32,
    other: u32,
}

struct Survey<'a> {
    function: &'a Function,
    variables: FxHashMap<Value, Uses>,
    ranges: Ranges,
}

impl Survey<'_> {
    fn block(&mut self, block: BlockId) {
        let function = self.function;
        for &value in &function[block] {
            match function[value].op {
                Op::Variable { initial: Some(_) } if limits(function.ty(value)).is_some() => {
                    self.variables.insert(value, Uses { declared_in: Some(block), ..Uses::default() });
                }
                Op::Load(place) if let Some(uses) = self.variables.get_mut(&place) => match uses.open {
                    Some((statement, true)) => _ = self.ranges.counter_loads.insert(value, statement),
                    Some(_) => {}
                    None => uses.loads_outside += 1,
                },
                Op::Loop(shape) if let Some(counted) = counted(function, shape) => {
                    let is_private =
                        self.variables.get(&counted.counter).is_some_and(|it| it.declared_in == Some(block));
                    self.ranges.loops.insert(value, Counted { is_private, ..counted });
                    for inner in [shape.test, shape.body, shape.step] {
                        self.set_open(counted.counter, Some((value, inner == shape.body)));
                        self.block(inner);
                    }
                    self.set_open(counted.counter, None);
                }
                ref op => {
                    op.for_each_operand(|operand| {
                        self.variables.get_mut(&operand).into_iter().for_each(|it| it.other += 1)
                    });
                    op.for_each_block(|inner| self.block(inner));
                }
            }
        }
    }

    fn set_open(&mut self, counter: Value, open: Option<(Value, bool)>) {
        self.variables.get_mut(&counter).into_iter().for_each(|uses| uses.open = open);
    }
}

/// The form of a loop, whatever else may change its counter.
fn counted(function: &Function, shape: Loop) -> Option<Counted> {
    let condition = shape.condition.filter(|_| shape.test_first)?;
    let Op::Binary(op @ (BinaryOp::Less | BinaryOp::LessEqual), tested, limit) = function[condition].op else {
        return None;
    };
    let loaded_in = |block: BlockId, value: Value| match function[value].op {
        Op::Load(place) if function[block].contains(&value) => Some(place),
        _ => None,
    };
    let counter = loaded_in(shape.test, tested)?;
    let Op::Variable { initial: Some(start) } = function[counter].op else { return None };
    let stride = function[shape.step].iter().find_map(|&value| match function[value].op {
        Op::Store { place, value } if place == counter => match function[value].op {
            Op::Binary(BinaryOp::Add, old, stride) if loaded_in(shape.step, old) == Some(counter) => {
                function.literal(stride).map(|stride| stride.as_i64()).filter(|&stride| stride > 0)
            }
            _ => None,
        },
        _ => None,
    })?;
    Some(Counted { counter, start, limit, is_inclusive: op == BinaryOp::LessEqual, stride, is_private: false })
}

fn limits(ty: TypeId) -> Option<Range> {
    match ty {
        TypeId::I32 => Some([i32::MIN.into(), i32::MAX.into()]),
        TypeId::U32 => Some([0, u32::MAX.into()]),
        _ => None,
    }
}

struct Question<'a> {
    ranges: &'a Ranges,
    function: &'a Function,
    view: View,
    patience: u32,
}

impl Question<'_> {
    /// `None` also where the value may have wrapped around.
    fn range(&mut self, value: Value) -> Option<Range> {
        self.patience = self.patience.checked_sub(1)?;
        let function = self.function;
        let [least, greatest] = limits(function.ty(value))?;
        let range = match function[value].op {
            Op::Constant(_) => [function.literal(value)?.as_i64(); 2],
            Op::Parameter(_) => self.thread_id(value, 0)?,
            Op::Index { base, index } => self.thread_id(base, function.literal(index)?.bits)?,
            Op::Load(_) => self.counter(*self.ranges.counter_loads.get(&value)?)?,
            Op::Convert(operand) | Op::Bitcast(operand) => self.range(operand)?,
            Op::Binary(op, left, right) => {
                let (left, right) = (self.range(left), self.range(right));
                binary(op, left.unwrap_or([least, greatest]), right?)?
            }
            _ => return None,
        };
        (least <= range[0] && range[1] <= greatest).then_some(range)
    }

    fn counter(&mut self, statement: Value) -> Option<Range> {
        let Counted { counter, start, limit, is_inclusive, stride, .. } = self.ranges.counted(statement)?;
        let start = self.range(start)?;
        if let View::Thread { ahead, .. } = self.view {
            return Some(start.map(|start| start + if ahead == Some(statement) { stride } else { 0 }));
        }
        let mut last = self.range(limit)?[1] - i64::from(!is_inclusive);
        if start[0] == start[1] {
            last -= (last - start[0]).rem_euclid(stride);
        }
        let wraps = last + stride > limits(self.function.ty(counter))?[1];
        (start[0] <= last && !wraps).then_some([start[0], last])
    }

    /// A component of a parameter that says where a thread is in its group.
    fn thread_id(&self, value: Value, axis: u64) -> Option<Range> {
        let Op::Parameter(index) = self.function[value].op else { return None };
        let semantic = self.function.parameters[index as usize].decorations.semantic.as_ref()?;
        let size = self.ranges.group_size.filter(|_| !self.function.is_place(value))?;
        let (step, count) = match size.get(axis as usize)? {
            &side if semantic.is("SV_GroupThreadID") => (size[..axis as usize].iter().product(), side),
            _ if semantic.is("SV_GroupIndex") => (1, size.iter().product()),
            _ => return None,
        };
        Some(match self.view {
            View::All => [0, i64::from(count) - 1],
            View::Thread { index, .. } => [i64::from(index / step % count); 2],
        })
    }
}

fn binary(op: BinaryOp, [a, b]: Range, [c, d]: Range) -> Option<Range> {
    let is_natural = a >= 0 && c >= 0;
    Some(match op {
        BinaryOp::Add => [a + c, b + d],
        BinaryOp::Subtract => [a - d, b - c],
        BinaryOp::Multiply if is_natural => [a.checked_mul(c)?, b.checked_mul(d)?],
        BinaryOp::Divide if is_natural && c > 0 => [a / d, b / c],
        BinaryOp::Remainder if is_natural && c > 0 && c == d && a / c == b / c => [a % c, b % c],
        BinaryOp::Remainder if is_natural && c > 0 => [0, b.min(d - 1)],
        BinaryOp::And if is_natural && a == b && c == d => [a & c; 2],
        BinaryOp::And if c >= 0 => [0, d],
        BinaryOp::ShiftLeft if is_natural && d < 31 => [a << c, b << d],
        BinaryOp::ShiftRight if is_natural && d < i64::from(Scalar::U32.bits()) => [a >> d, b >> c],
        _ => return None,
    })
}
