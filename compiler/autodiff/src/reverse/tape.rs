//! Gets the primal values that the reverse sweep asks for, and only those.
//!
//! A value of the outermost block is still in scope. Any other is computed again if that is safe and either cheap or
//! in a loop, where memory costs more than arithmetic. What is left is saved: in a variable, or within loops in an
//! array with an element for each pass.

use rustc_hash::FxHashMap;
use slangpad_ir::{Arena, BinaryOp, BlockId, Builder, Function, Inst, Op, TypeId, Value};
use slangpad_source::Diagnostic;

use super::ReverseSweep;
use super::counters::Induction;
use crate::differentials::Sweep;
use crate::summary::Summary;

/// A longer chain of values is saved rather than computed again.
const MAX_CHAIN: u32 = 48;
/// The most elements that one array of saved values may have.
const MAX_TAPE: u64 = 1 << 20;

/// Where an instruction of the primal code is.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub block: BlockId,
    /// The innermost loop around it.
    repeat: Option<Value>,
    /// Its position in program order, or that of the outermost loop around it.
    epoch: u32,
}

pub(super) struct Tape {
    pub sites: Arena<Value, Option<Site>>,
    /// For each variable, the position of the last instruction that may write it.
    last_writes: Arena<Value, u32>,
    inductions: FxHashMap<Value, Induction>,
    whole: Summary,
    /// For each loop, the variable that counts its passes forward, and the value that counts them backward.
    pub counters: FxHashMap<Value, Value>,
    pub passes: FxHashMap<Value, Value>,
    slots: FxHashMap<Value, Value>,
    /// The instructions to put after each saved value, and the variables to put at the start.
    saves: FxHashMap<Value, BlockId>,
    declarations: Vec<Value>,
    /// What has been got already, and the block of the reverse sweep that has it.
    recalled: FxHashMap<Value, (Value, BlockId)>,
    chain: u32,
}

impl Tape {
    pub fn new(function: &Function, inductions: FxHashMap<Value, Induction>, whole: Summary) -> Self {
        let mut tape = Self {
            sites: function.insts.table(None),
            last_writes: function.insts.table(0),
            inductions,
            whole,
            counters: FxHashMap::default(),
            passes: FxHashMap::default(),
            slots: FxHashMap::default(),
            saves: FxHashMap::default(),
            declarations: Vec::new(),
            recalled: FxHashMap::default(),
            chain: 0,
        };
        tape.survey(function, Site { block: function.body, repeat: None, epoch: 0 }, &mut 0);
        tape
    }

    fn survey(&mut self, function: &Function, mut site: Site, position: &mut u32) {
        for &value in &function[site.block] {
            *position += 1;
            if site.repeat.is_none() {
                site.epoch = *position;
            }
            self.sites[value] = Some(site);
            let op = &function[value].op;
            if !matches!(op, Op::Load(_) | Op::Field { .. } | Op::Index { .. }) {
                // Through a pointer, it may be written at any time.
                let until = if matches!(op, Op::AddressOf(_)) { u32::MAX } else { *position };
                op.for_each_operand(|operand| {
                    let last = &mut self.last_writes[function.root(operand)];
                    *last = until.max(*last);
                });
            }
            let repeat = if matches!(op, Op::Loop(_)) { Some(value) } else { site.repeat };
            op.for_each_block(|block| self.survey(function, Site { block, repeat, ..site }, position));
        }
    }

    pub fn site(&self, value: Value) -> Option<Site> {
        (value.index() < self.sites.len()).then(|| self.sites[value])?
    }

    /// Puts the saving code into the primal code.
    pub fn finish(self, function: &mut Function) {
        for block in function.blocks.ids() {
            if function[block].iter().any(|value| self.saves.contains_key(value)) {
                for value in std::mem::take(&mut function[block]) {
                    let saves = self.saves.get(&value).map(|&saves| std::mem::take(&mut function[saves]));
                    function[block].extend([value].into_iter().chain(saves.into_iter().flatten()));
                }
            }
        }
        let body = function.body;
        function[body].splice(..0, self.declarations);
    }
}

impl ReverseSweep<'_, '_> {
    pub(super) fn recall(&mut self, value: Value) -> Value {
        let Some(site) = self.tape.site(value).filter(|site| site.block != self.function.body) else { return value };
        if let Some(&(known, block)) = self.tape.recalled.get(&value)
            && self.open_blocks.contains(&block)
        {
            return known;
        }
        let recalled = match self.tape.inductions.get(&value).copied() {
            Some(induction) => self.count(induction),
            None if self.should_recompute(value, site) => self.recompute(value),
            None => self.load_saved(value),
        };
        if recalled.index() >= self.tape.sites.len()
            && !self.function[recalled].op.is_floating()
            && self.function[recalled].name.is_none()
        {
            self.function[recalled].name = self.function[value].name.clone();
        }
        self.tape.recalled.insert(value, (recalled, self.block));
        recalled
    }

    fn count(&mut self, Induction { repeat, start, stride }: Induction) -> Value {
        let pass = self.tape.passes[&repeat];
        let start = self.recall(start);
        let mut builder = self.ir();
        let ty = builder.ty(start);
        let mut offset = builder.convert(pass, ty);
        if stride.unsigned_abs() != 1 {
            let size = builder.number(ty, stride.unsigned_abs() as f64);
            offset = builder.binary(BinaryOp::Multiply, offset, size);
        }
        if stride > 0 && builder.function.literal(start).is_some_and(|start| start.bits == 0) {
            return offset;
        }
        builder.binary(if stride < 0 { BinaryOp::Subtract } else { BinaryOp::Add }, start, offset)
    }

    fn should_recompute(&mut self, value: Value, site: Site) -> bool {
        let is_repeatable = self.cx.effect(self.function, value).is_repeatable(self.tape.whole);
        let function = &*self.function;
        let is_worthwhile = site.repeat.is_some() && self.tape.chain < MAX_CHAIN
            || self.cx.module.types.contains_resource(function.ty(value));
        match function[value].op {
            Op::Variable { .. } | Op::Choose { .. } => false,
            _ if function.is_place(value) => true,
            _ if !is_repeatable => false,
            Op::Load(place) => match function[function.root(place)].op {
                Op::Variable { .. } | Op::Parameter(_) => {
                    let root = function.root(place);
                    self.tape.site(root).is_none_or(|home| home.block == function.body)
                        && self.tape.last_writes[root] < site.epoch
                }
                Op::Global(_) => true,
                _ => is_worthwhile,
            },
            Op::Call { function: callee, ref arguments } => {
                let is_kept = self.cx.module.functions[callee].decorations.has("PreferCheckpoint");
                is_worthwhile && !is_kept && !arguments.iter().any(|&argument| function.is_place(argument))
            }
            Op::Field { .. } | Op::Splat(_) => true,
            _ => is_worthwhile,
        }
    }

    fn recompute(&mut self, value: Value) -> Value {
        let Inst { mut op, ty, precise, .. } = self.function[value].clone();
        self.tape.chain += 1;
        op.for_each_operand_mut(|operand| *operand = self.recall(*operand));
        self.tape.chain -= 1;
        let copy = self.ir().push(op, ty);
        self.function[copy].precise = precise;
        copy
    }

    /// The loops around a value, outermost first.
    fn loops_around(&self, value: Value) -> Vec<Value> {
        let outer = |&inner: &Value| self.tape.site(inner)?.repeat;
        let mut loops: Vec<_> = std::iter::successors(outer(&value), outer).collect();
        loops.reverse();
        loops
    }

    fn load_saved(&mut self, value: Value) -> Value {
        if self.function.is_place(value) {
            self.cx.report(Diagnostic::unsupported(self.span, "passing a nested local by reference in reverse mode"));
            return value;
        }
        let loops = self.loops_around(value);
        let slot = self.tape.slots.get(&value).copied().unwrap_or_else(|| self.save(value, &loops));
        let passes: Vec<_> = loops.iter().map(|repeat| self.tape.passes[repeat]).collect();
        let mut builder = self.ir();
        let place = passes.into_iter().fold(slot, |place, pass| builder.index(place, pass));
        builder.load(place)
    }

    fn save(&mut self, value: Value, loops: &[Value]) -> Value {
        let ty = self.slot_type(self.function.ty(value), loops);
        let source = if let Op::Load(place) = self.function[value].op { self.function.root(place) } else { value };
        let name = self.function[value].name.as_ref().or(self.function[source].name.as_ref());
        let (name, span) = (name.map_or("saved".into(), |name| format!("saved_{name}")), self.function[value].span);
        let slot =
            self.function.insts.push(Inst { name: Some(name), ..Inst::new(Op::Variable { initial: None }, ty, span) });
        let block = self.function.new_block();
        let mut builder = Builder { types: &mut self.cx.module.types, function: self.function, block, span };
        let place = loops.iter().fold(slot, |place, repeat| {
            let pass = builder.load(self.tape.counters[repeat]);
            builder.index(place, pass)
        });
        builder.store(place, value);
        self.tape.declarations.push(slot);
        self.tape.saves.insert(value, block);
        self.tape.slots.insert(value, slot);
        slot
    }

    fn slot_type(&mut self, mut ty: TypeId, loops: &[Value]) -> TypeId {
        let mut size = 1u64;
        for &repeat in loops.iter().rev() {
            let Inst { op: Op::Loop(ref known), span, .. } = self.function[repeat] else { continue };
            let len = known.max_iterations.unwrap_or_else(|| {
                let error = Diagnostic::error(
                    30510,
                    span,
                    "reverse mode must save each pass of this loop, and cannot tell how many there are",
                );
                self.cx.report(error.help("write `[MaxIters(n)]` or `[ForceUnroll]` before the loop"));
                1
            });
            size = size.saturating_mul(len.into());
            if size > MAX_TAPE {
                self.cx.report(Diagnostic::limit(
                    span,
                    format!("reverse mode saves at most {MAX_TAPE} passes of nested loops"),
                ));
            }
            ty = self.cx.module.types.array(ty, len.max(1));
        }
        ty
    }
}
