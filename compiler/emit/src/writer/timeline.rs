//! Numbers a function's instructions in the order of their text, so that "does anything write this between here and
//! there?" is a binary search.

use rustc_hash::{FxHashMap, FxHashSet};
use slangpad_ir::primitive::Effects;
use slangpad_ir::{Arena, BlockId, Function, Module, Op, Value};
use slangpad_passes::effects::{Memory, Summary, for_each_access};

/// Where an instruction is. Floating ones are at zero, in no block.
#[derive(Clone, Copy, Default)]
pub struct Moment {
    pub block: Option<BlockId>,
    pub start: u32,
    /// After the blocks inside it.
    pub end: u32,
}

/// Ascending positions.
#[derive(Default)]
struct Events(Vec<u32>);

impl Events {
    fn any_between(&self, after: u32, before: u32) -> bool {
        self.0.get(self.0.partition_point(|&at| at <= after)).is_some_and(|&at| at < before)
    }
}

pub struct Timeline<'a> {
    module: &'a Module,
    function: &'a Function,
    summary: &'a Summary,
    pub moments: Arena<Value, Moment>,
    /// The position after the last instruction of each block.
    pub block_ends: Arena<BlockId, u32>,
    /// The innermost loop around each block.
    loops: Arena<BlockId, Option<Value>>,
    /// Variables whose address is taken.
    escaped: FxHashSet<Value>,
    local_writes: FxHashMap<Value, Events>,
    shared_writes: Events,
    shared_reads: Events,
    writes: Events,
    reads: Events,
    /// Loops, branches and scopes.
    control: Events,
    clock: u32,
}

impl<'a> Timeline<'a> {
    pub fn new(module: &'a Module, function: &'a Function, summary: &'a Summary) -> Self {
        let mut escaped = FxHashSet::default();
        function.walk(function.body, &mut |_, inst| {
            if let Op::AddressOf(place) = inst.op {
                escaped.insert(function.root(place));
            }
        });
        let mut timeline = Self {
            module,
            function,
            summary,
            moments: function.insts.table(Moment::default()),
            block_ends: function.blocks.table(0),
            loops: function.blocks.table(None),
            escaped,
            local_writes: FxHashMap::default(),
            shared_writes: Events::default(),
            shared_reads: Events::default(),
            writes: Events::default(),
            reads: Events::default(),
            control: Events::default(),
            clock: 0,
        };
        timeline.number(function.body, None);
        timeline
    }

    /// The strongest effect of one instruction, its own variables included.
    pub fn effects(&self, value: Value) -> Effects {
        let op = &self.function[value].op;
        let mut effects = self.summary.operation(op);
        for_each_access(self.function, op, &mut |_, access| effects = effects.max(access));
        effects
    }

    /// Whether the instruction means the same if it is evaluated at `until`, in any order with the rest of that
    /// statement.
    pub fn can_wait(&self, value: Value, until: u32) -> bool {
        let quiet = |events: &Events| !events.any_between(self.moments[value].end, until);
        let op = &self.function[value].op;
        if let Op::Load(place) = *op {
            return match self.memory(place) {
                Memory::Local(variable) => self.local_writes.get(&variable).is_none_or(quiet),
                Memory::ReadOnly => true,
                Memory::Argument | Memory::Shared => quiet(&self.shared_writes),
            };
        }
        let mut takes_places = false;
        for_each_access(self.function, op, &mut |_, _| takes_places = true);
        match self.summary.operation(op) {
            _ if takes_places => quiet(&self.writes) && quiet(&self.reads),
            Effects::Pure => true,
            Effects::Reads | Effects::Convergent => quiet(&self.shared_writes),
            Effects::Writes => quiet(&self.writes) && quiet(&self.shared_reads),
        }
    }

    /// Whether a statement with blocks of its own starts between `value` and `until`.
    pub fn crosses_control(&self, value: Value, until: u32) -> bool {
        self.control.any_between(self.moments[value].end, until)
    }

    /// The last moment at which a use of `value` at `at`, inside `block`, is evaluated: loops come round again.
    pub fn last_evaluation(&self, value: Value, mut block: BlockId, mut at: u32) -> u32 {
        while let Some(around) = self.loops[block].map(|around| self.moments[around])
            && around.start > self.moments[value].end
            && let Some(outer) = around.block
        {
            (at, block) = (at.max(around.end), outer);
        }
        at
    }

    pub fn memory(&self, place: Value) -> Memory {
        match Memory::of(self.module, self.function, place) {
            Memory::Local(variable) if self.escaped.contains(&variable) => Memory::Shared,
            memory => memory,
        }
    }

    fn number(&mut self, block: BlockId, innermost_loop: Option<Value>) {
        let function = self.function;
        self.loops[block] = innermost_loop;
        for &value in &function[block] {
            let op = &function[value].op;
            let start = self.tick();
            self.record(Memory::Shared, self.summary.operation(op));
            for_each_access(function, op, &mut |place, access| self.record(self.memory(place), access));
            if matches!(op, Op::If { .. } | Op::Loop(_) | Op::Switch { .. } | Op::Scope(_)) {
                self.control.0.push(start);
            }
            let around = if matches!(op, Op::Loop(_)) { Some(value) } else { innermost_loop };
            op.for_each_block(|inner| self.number(inner, around));
            self.moments[value] = Moment { block: Some(block), start, end: self.clock };
        }
        self.block_ends[block] = self.tick();
    }

    fn record(&mut self, memory: Memory, access: Effects) {
        let writes = access == Effects::Writes;
        let events = match memory {
            _ if access == Effects::Pure => return,
            Memory::ReadOnly => return,
            Memory::Local(variable) => writes.then(|| self.local_writes.entry(variable).or_default()),
            _ => Some(if writes { &mut self.shared_writes } else { &mut self.shared_reads }),
        };
        for events in events.into_iter().chain([if writes { &mut self.writes } else { &mut self.reads }]) {
            events.0.push(self.clock);
        }
    }

    fn tick(&mut self) -> u32 {
        self.clock += 1;
        self.clock
    }
}
