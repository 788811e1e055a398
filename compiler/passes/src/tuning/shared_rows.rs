//! Pads or trims the rows of a group-shared array to the length at which a wave's accesses take the fewest turns.
//!
//! Shared memory has 32 banks that each give one word in a turn, and a thread can load four aligned words at once. The
//! host never sees this memory, so its layout is free wherever a kernel only names single elements, in columns that
//! are proved to exist.

use rustc_hash::FxHashMap;
use slangpad_ir::{BlockId, Function, GlobalId, GlobalKind, Loop, Module, Op, Type, TypeId, Types, Unroll, Value};
use slangpad_layout::{Memory, Rules};

use super::ranges::{Ranges, View};

const BANKS: usize = 32;
const WAVE: u32 = 32;
/// Words in the widest load.
const WIDE: i64 = 4;
/// Bytes that a block may declare, and the alignment of each array in them.
const CAPACITY: u64 = 48 << 10;
const ALIGNMENT: u64 = 16;
/// The rounds that a loop is taken to have where nothing bounds them.
const UNKNOWN_ROUNDS: u32 = 8;

/// A load, a store or an atomic operation, as the first wave makes it.
struct Access {
    /// The row and the column of each lane.
    cells: Vec<[i64; 2]>,
    /// Whether unrolling puts it beside accesses to the following columns.
    has_neighbours: bool,
    /// About how often it runs.
    count: u64,
}

#[derive(Default)]
struct Usage {
    accesses: Vec<Access>,
    /// One more than the highest column.
    columns: i64,
}

pub fn choose_shared_row_lengths(module: &mut Module) {
    let (mut memory, mut bytes, mut has_rows) = (Memory::new(Rules::Cuda), 0, false);
    for global in module.globals.values().filter(|global| global.kind == GlobalKind::GroupShared) {
        bytes += u64::from(memory.size(&module.types, global.ty)).next_multiple_of(ALIGNMENT);
        has_rows |= row_length(&module.types, global.ty).is_some();
    }
    if !has_rows {
        return;
    }
    let mut usages = FxHashMap::default();
    for id in module.reachable_functions() {
        let (function, ranges) = (&module.functions[id], Ranges::new(module, id));
        Survey { module, function, ranges, loops: Vec::new(), usages: &mut usages }.block(function.body, 1);
    }
    for id in module.globals.ids() {
        let ty = module.globals[id].ty;
        let (Some(Some(usage)), Some(declared)) = (usages.get(&id), row_length(&module.types, ty)) else { continue };
        let Some(length) = best_length(usage, declared.into()).and_then(|it| u32::try_from(it).ok()) else { continue };
        let rows = u64::from(memory.size(&module.types, ty) / 4 / declared);
        let growth = (4 * rows * u64::from(length.saturating_sub(declared))).next_multiple_of(ALIGNMENT);
        if bytes + growth <= CAPACITY {
            bytes += growth;
            set_row_length(module, id, length);
        }
    }
}

/// The innermost length of an array of arrays of words.
fn row_length(types: &Types, ty: TypeId) -> Option<u32> {
    let Type::Array { element: row, len: Some(_) } = types[ty] else { return None };
    match types[row] {
        Type::Array { element, len: Some(len @ 1..) } if matches!(types[element], Type::Scalar(it) if it.bits() == 32) => {
            Some(len)
        }
        _ => row_length(types, row),
    }
}

/// A length that saves an eighth of the turns or more, for at most a quarter more memory.
fn best_length(usage: &Usage, declared: i64) -> Option<i64> {
    let turns = |length| usage.accesses.iter().fold(0u64, |sum, it| sum.saturating_add(it.quarter_turns(length)));
    let aligned = (usage.columns + WIDE - 1) / WIDE * WIDE;
    let lengths = [usage.columns | 1, aligned, aligned + WIDE].into_iter().filter(|length| 4 * length <= 5 * declared);
    let best = lengths.min_by_key(|&length| (turns(length), length))?;
    (usage.columns <= declared && turns(best) < turns(declared) - turns(declared) / 8).then_some(best)
}

impl Access {
    fn quarter_turns(&self, length: i64) -> u64 {
        let mut words: Vec<i64> = self.cells.iter().map(|[row, column]| row * length + column).collect();
        let is_wide = self.has_neighbours && length % WIDE == 0 && words.iter().all(|word| word % WIDE == 0);
        words.sort_by_cached_key(|&word| word as usize);
        words.dedup();
        let mut banks = [0; BANKS];
        words.into_iter().for_each(|word| banks[word.rem_euclid(BANKS as i64) as usize] += 1);
        let turns = banks.into_iter().fold(1, u64::max);
        // A wide load serves four accesses, and takes two turns even if all lanes read the same words.
        self.count.saturating_mul(if is_wide { turns.max(2) } else { 4 * turns })
    }
}

struct Survey<'a> {
    module: &'a Module,
    function: &'a Function,
    ranges: Ranges,
    /// The enclosing loops that will be unrolled.
    loops: Vec<Value>,
    /// `None` for an array that must stay as it is.
    usages: &'a mut FxHashMap<GlobalId, Option<Usage>>,
}

impl Survey<'_> {
    fn block(&mut self, block: BlockId, count: u64) {
        let function = self.function;
        for &value in &function[block] {
            let op = &function[value].op;
            op.for_each_operand(|operand| self.operand(op, operand, count));
            let (depth, mut rounds) = (self.loops.len(), 1);
            if let Op::Loop(Loop { unroll, .. }) = op {
                rounds = self.ranges.rounds(function, value).unwrap_or(UNKNOWN_ROUNDS);
                self.loops.extend(matches!(unroll, Unroll::Hint(_) | Unroll::Force(_)).then_some(value));
            }
            op.for_each_block(|inner| self.block(inner, count.saturating_mul(rounds.into())));
            self.loops.truncate(depth);
        }
    }

    fn operand(&mut self, user: &Op, operand: Value, count: u64) {
        let (function, types) = (self.function, &self.module.types);
        let Op::Global(id) = function[function.root(operand)].op else { return };
        let global = &self.module.globals[id];
        if global.kind != GlobalKind::GroupShared || row_length(types, global.ty).is_none() {
            return;
        }
        let is_element = matches!(types[function.ty(operand)], Type::Scalar(_));
        let found = match user {
            Op::Index { .. } => return,
            Op::Load(_) | Op::Store { .. } | Op::Primitive { .. } if is_element => self.access(operand, count),
            _ => None,
        };
        match (self.usages.entry(id).or_insert_with(|| Some(Usage::default())), found) {
            (Some(usage), Some((access, columns))) => {
                usage.accesses.push(access);
                usage.columns = usage.columns.max(columns);
            }
            (usage, _) => *usage = None,
        }
    }

    /// The access to an element, and how many columns it needs.
    fn access(&self, element: Value, count: u64) -> Option<(Access, i64)> {
        let Op::Index { index: column, .. } = self.function[element].op else { return None };
        let [_, highest] = self.ranges.of(self.function, column, View::All).filter(|&[lowest, _]| lowest >= 0)?;
        let lanes = self.ranges.group_size()?.into_iter().product::<u32>().min(WAVE);
        let cells = (0..lanes).map(|index| self.cell(element, View::Thread { index, ahead: None }));
        let cells: Vec<_> = cells.collect::<Option<_>>()?;
        let &[row, column] = cells.first()?;
        let has_neighbours = self.loops.iter().any(|&statement| {
            self.cell(element, View::Thread { index: 0, ahead: Some(statement) }) == Some([row, column + 1])
        });
        Some((Access { cells, has_neighbours, count }, highest + 1))
    }

    /// The row and the column of an element. Rows count on through the outer dimensions.
    fn cell(&self, element: Value, view: View) -> Option<[i64; 2]> {
        let (function, mut place) = (self.function, element);
        let (mut row, mut column, mut rows) = (0, None, 1i64);
        while let Op::Index { base, index } = function[place].op {
            let len = i64::from(self.module.types.member_count(function.ty(base))?);
            let index = self.ranges.of(function, index, view)?[0].clamp(0, len);
            if column.is_some() {
                (row, rows) = (row + index * rows, rows.checked_mul(len).filter(|&it| it <= CAPACITY as i64)?);
            }
            (column, place) = (column.or(Some(index)), base);
        }
        Some([row, column?])
    }
}

fn set_row_length(module: &mut Module, id: GlobalId, length: u32) {
    let types = &mut module.types;
    module.globals[id].ty = with_row_length(types, module.globals[id].ty, length);
    for function in module.functions.values_mut() {
        for value in function.insts.ids() {
            if function[function.root(value)].op == Op::Global(id) {
                function[value].ty = with_row_length(types, function.ty(value), length);
            }
        }
    }
}

fn with_row_length(types: &mut Types, ty: TypeId, length: u32) -> TypeId {
    match types[ty] {
        Type::Array { element, len: Some(len) } if matches!(types[element], Type::Array { .. }) => {
            let element = with_row_length(types, element, length);
            types.array(element, len)
        }
        Type::Array { element, .. } => types.array(element, length),
        _ => ty,
    }
}
