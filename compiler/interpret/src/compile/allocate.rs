//! Turns assembled code, which has a register for every value, into code that runs: without dead instructions and
//! needless copies, and in few enough registers to stay in cache. Each step is one pass over the code.

use rustc_hash::FxHashMap;

use super::hoist::hoist_invariants;
use crate::code::{Inst, Label, Opcode, Reg};

/// From a register's first mention to the last point where it may be needed.
#[derive(Clone, Copy)]
struct Life {
    first: usize,
    last: usize,
    writes: usize,
}

/// Renumbers the `count` registers of `code`, and gives how many are left.
pub fn registers(code: &mut Vec<Inst>, count: usize) -> usize {
    remove_dead(code, count);
    hoist_invariants(code, count);
    let mut lives = lives(code, count);
    propagate_copies(code, &mut lives);
    assign(code, &lives)
}

pub(super) fn locals(regs: &[Reg]) -> impl Iterator<Item = usize> {
    regs.iter().filter(|reg| !reg.is_constant()).map(|reg| reg.index())
}

fn remove_dead(code: &mut [Inst], count: usize) {
    let mut reads = vec![0u32; count];
    code.iter().flat_map(|inst| locals(&inst.inputs)).for_each(|reg| reads[reg] += 1);
    for inst in code.iter_mut().rev() {
        if inst.op.is_removable() && locals(&inst.outputs).all(|reg| reads[reg] == 0) {
            locals(&inst.inputs).for_each(|reg| reads[reg] -= 1);
            inst.erase();
        }
    }
}

/// The position of each loop's `Repeat`, by the label at its top.
pub(super) fn loop_ends(code: &[Inst]) -> FxHashMap<Label, usize> {
    let repeats = code.iter().enumerate().filter_map(|(position, inst)| match inst.op {
        Opcode::Repeat(top) => Some((top, position)),
        _ => None,
    });
    repeats.collect()
}

/// A register that a loop uses but did not define lives to the end of that loop.
fn lives(code: &[Inst], count: usize) -> Vec<Life> {
    let ends = loop_ends(code);
    let mut lives = vec![Life { first: usize::MAX, last: 0, writes: 0 }; count];
    let mut loops: Vec<(usize, usize)> = Vec::new();
    for (position, inst) in code.iter().enumerate() {
        match inst.op {
            Opcode::Mark(label) => loops.extend(ends.get(&label).map(|&end| (position, end))),
            Opcode::Repeat(_) => drop(loops.pop()),
            _ => {}
        }
        for reg in locals(&inst.inputs).chain(locals(&inst.outputs)) {
            let life = &mut lives[reg];
            life.first = life.first.min(position);
            let outermost = loops.get(loops.partition_point(|&(top, _)| top < life.first));
            life.last = life.last.max(outermost.map_or(position, |&(_, end)| end));
        }
        locals(&inst.outputs).for_each(|reg| lives[reg].writes += 1);
    }
    lives
}

/// Uses the source of a copy in its stead, where neither changes while the copy lives.
fn propagate_copies(code: &mut [Inst], lives: &mut [Life]) {
    let mut sources: Vec<Option<Reg>> = vec![None; lives.len()];
    let mut next_writes = vec![usize::MAX; lives.len()];
    for (position, inst) in code.iter_mut().enumerate().rev() {
        if let (Opcode::Copy, &[copy], &[source]) = (&inst.op, &inst.outputs[..], &inst.inputs[..])
            && let Life { last, writes: 1, .. } = lives[copy.index()]
            && locals(&[source]).all(|source| next_writes[source] > last)
        {
            locals(&[source]).for_each(|source| lives[source].last = lives[source].last.max(last));
            sources[copy.index()] = Some(source);
            inst.erase();
        }
        locals(&inst.outputs).for_each(|reg| next_writes[reg] = position);
    }
    for input in code.iter_mut().flat_map(|inst| &mut inst.inputs) {
        while !input.is_constant()
            && let Some(source) = sources[input.index()]
        {
            *input = source;
        }
    }
}

/// Linear scan. The register that was freed last is taken first, because it is the warmest.
fn assign(code: &mut [Inst], lives: &[Life]) -> usize {
    let mut by_end: Vec<usize> = (0..lives.len()).collect();
    by_end.sort_by_cached_key(|&reg| lives[reg].last);
    let mut by_end = by_end.into_iter().peekable();
    let (mut homes, mut free, mut count) = (vec![None; lives.len()], Vec::new(), 0);
    for (position, inst) in code.iter_mut().enumerate() {
        while let Some(ended) = by_end.next_if(|&reg| lives[reg].last < position) {
            free.extend(homes[ended]);
        }
        for reg in inst.inputs.iter_mut().chain(&mut inst.outputs).filter(|reg| !reg.is_constant()) {
            let home = *homes[reg.index()].get_or_insert_with(|| free.pop().unwrap_or(count));
            count = count.max(home + 1);
            *reg = Reg::local(home).with_uniformity(reg.is_uniform());
        }
    }
    count
}

/// Drops marks and erased instructions, and turns labels into positions.
pub fn link(code: &mut Vec<Inst>, aliases: &[Label]) {
    let (mut positions, mut kept) = (vec![0; aliases.len()], 0);
    code.retain(|inst| {
        match inst.op {
            Opcode::Mark(label) => positions[label as usize] = kept,
            Opcode::Nop => {}
            _ => kept += 1,
        }
        !matches!(inst.op, Opcode::Mark(_) | Opcode::Nop)
    });
    for (label, &alias) in aliases.iter().enumerate() {
        positions[label] = positions[alias as usize];
    }
    for inst in code {
        match &mut inst.op {
            Opcode::Branch(wait) | Opcode::Park(wait) | Opcode::Join(wait) => wait.skip = positions[wait.skip as usize],
            Opcode::Repeat(top) => *top = positions[*top as usize],
            _ => {}
        }
    }
}
