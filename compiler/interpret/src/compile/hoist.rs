//! Moves a computation out of each loop that changes none of its inputs. The lanes that enter a loop include all those
//! that could have run it inside.

use smallvec::SmallVec;

use super::allocate::{locals, loop_ends};
use crate::code::{Inst, Opcode};

/// `code` has a register for every value, and `count` of them.
pub fn hoist_invariants(code: &mut Vec<Inst>, count: usize) {
    let ends = loop_ends(code);
    if ends.is_empty() {
        return;
    }
    // The positions at which each register is written, in order. What has moved counts as at its loop's top.
    let mut writes = vec![SmallVec::<[usize; 2]>::new(); count];
    for (position, inst) in code.iter().enumerate() {
        locals(&inst.outputs).for_each(|reg| writes[reg].push(position));
    }
    let mut loops: Vec<(usize, usize)> = Vec::new();
    let mut placed = Vec::with_capacity(code.len());
    for (position, inst) in code.drain(..).enumerate() {
        match inst.op {
            Opcode::Mark(label) => loops.extend(ends.get(&label).map(|&end| (position, end))),
            Opcode::Repeat(_) => drop(loops.pop()),
            _ => {}
        }
        let is_steady = |&&(top, end): &&(usize, usize)| {
            locals(&inst.inputs).all(|reg| {
                let first_inside = writes[reg].partition_point(|&write| write <= top);
                writes[reg].get(first_inside).is_none_or(|&write| write > end)
            })
        };
        let can_move = inst.op.is_pure() && locals(&inst.outputs).all(|reg| writes[reg].len() == 1);
        let top = loops.iter().rev().take_while(|it| can_move && is_steady(it)).last().map(|&(top, _)| top);
        if let Some(top) = top {
            locals(&inst.outputs).for_each(|reg| writes[reg][0] = top);
        }
        placed.push((top.map_or((position, true), |top| (top, false)), inst));
    }
    placed.sort_by_cached_key(|&((position, stays), _)| 2 * position + usize::from(stays));
    code.extend(placed.into_iter().map(|(_, inst)| inst));
}
