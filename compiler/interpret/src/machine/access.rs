//! Loads, stores and atomics. An access past the end of a segment reads zero and writes nothing; one through a
//! pointer that leads nowhere ends the run.

use std::array::from_fn;

use slangpad_ir::primitive::AtomicOp;
use slangpad_ir::{BinaryOp, Literal, Scalar, evaluate};
use slangpad_launch::ReportKind;
use slangpad_source::Span;

use super::direct::{Direct, private_row};
use super::lanes::{Ones, WAVE};
use super::{Fault, Lanes, Machine};
use crate::checker::{Intent, Touch};
use crate::code::{Access, Inst, Reg, word_count};
use crate::memory::{self, Memory, POISON, PRIVATE, SHARED, Segment};

/// The address of each lane.
#[derive(Clone, Copy)]
pub(super) struct Addresses {
    pub offset: Reg,
    pub segment: Reg,
    pub access: Access,
    span: Span,
}

/// The address of one lane.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub segment: u32,
    pub offset: u32,
    pub width: u32,
    pub lane: usize,
    pub span: Span,
}

impl Addresses {
    pub fn new(inst: &Inst, first_input: usize, access: Access) -> Self {
        Self { offset: inst.inputs[first_input], segment: inst.inputs[first_input + 1], access, span: inst.span }
    }
}

/// The kernel of [`Opcode::Element`](crate::code::Opcode::Element), for an index that `scale` turns into bytes.
#[inline(always)]
fn element(lanes: &mut Lanes, inst: &Inst, scale: impl Fn(u32) -> u32) {
    let place = move |index: u32, offset: u32, count: u32| {
        let offset = offset.wrapping_add(scale(index));
        if index < count { offset } else { POISON }
    };
    if inst.inputs[1].is_uniform() && inst.inputs[2].is_uniform() {
        let [offset, count] = [1, 2].map(|input| lanes.row(inst.inputs[input], 0)[0]);
        lanes.map(inst, move |[index]| place(index, offset, count));
    } else {
        lanes.map(inst, move |[index, offset, count]| place(index, offset, count));
    }
}

impl Machine {
    pub(super) fn element(&mut self, inst: &Inst, stride: u32) {
        let shift = stride.trailing_zeros() % u32::BITS;
        if stride.is_power_of_two() {
            element(&mut self.lanes, inst, move |index| index << shift);
        } else {
            element(&mut self.lanes, inst, move |index| index.wrapping_mul(stride));
        }
    }

    pub(super) fn check_bound(&mut self, inst: &Inst) {
        let Some(checker) = &mut self.checker else { return };
        let operand = |input: usize, lane| self.lanes.get(&inst.inputs[input..=input], lane) as u32;
        if let Some(lane) = self.lanes.active_lanes().find(|&lane| operand(0, lane) >= operand(1, lane)) {
            checker.report(ReportKind::OutOfBounds, inst.span, self.batch.thread(lane), || {
                format!("used index {} where there are {} elements", operand(0, lane) as i32, operand(1, lane))
            });
        }
    }

    pub(super) fn load(&mut self, memory: &Memory, from: Addresses, to: Reg, intent: Intent) -> Result<(), Fault> {
        for wave in Ones(self.direct(memory).load(from, to)) {
            for lane in Ones(self.lanes.active[wave]) {
                let word = self.access(memory, self.address(from, wave * WAVE + lane), intent, None)?;
                self.lanes.row_mut(to, wave)[lane] = word;
            }
        }
        Ok(())
    }

    pub(super) fn store(&mut self, memory: &Memory, to: Addresses, from: Reg) -> Result<(), Fault> {
        for wave in Ones(self.direct(memory).store(to, from)) {
            for lane in Ones(self.lanes.active[wave]) {
                let word = self.lanes.row(from, wave)[lane];
                self.access(memory, self.address(to, wave * WAVE + lane), Intent::Write, Some(&|_| word))?;
            }
        }
        Ok(())
    }

    pub(super) fn copy_memory(&mut self, memory: &Memory, inst: &Inst, size: u32, width: u32) -> Result<(), Fault> {
        self.steps += u64::from(size / width) * u64::from(self.lanes.live.count_ones());
        for displacement in (0..size).step_by(width as usize) {
            let [to, from] = [0, 2].map(|input| Addresses::new(inst, input, Access { displacement, width }));
            self.load(memory, from, inst.outputs[0], Intent::Copy)?;
            self.store(memory, to, inst.outputs[0])?;
        }
        Ok(())
    }

    fn direct<'a>(&'a mut self, memory: &'a Memory) -> Direct<'a> {
        let common = self.checker.is_none().then_some((&self.shared, memory));
        Direct { lanes: &mut self.lanes, private: &mut self.private, common }
    }

    fn segment<'a>(&'a self, memory: &'a Memory, segment: u32) -> Option<&'a Segment> {
        if segment == SHARED { Some(&self.shared) } else { memory.segment(segment) }
    }

    fn address(&self, at: Addresses, lane: usize) -> Address {
        Address {
            segment: self.lanes.row(at.segment, lane / WAVE)[lane % WAVE],
            offset: self.lanes.row(at.offset, lane / WAVE)[lane % WAVE].wrapping_add(at.access.displacement),
            width: at.access.width,
            lane,
            span: at.span,
        }
    }

    /// The general access: gives the bytes at an address, after replacing them if there is a `change`.
    pub(super) fn access(
        &mut self,
        memory: &Memory,
        address: Address,
        intent: Intent,
        change: Option<&dyn Fn(u32) -> u32>,
    ) -> Result<u32, Fault> {
        let Address { segment, offset, width, lane, span } = address;
        self.steps += 2;
        if offset % width != 0 {
            return Err(self.fault(span, lane, &format!("accessed {width} bytes at the misaligned offset {offset}")));
        }
        let old = if segment == PRIVATE {
            self.private.get_mut(private_row(offset / 4, self.lanes.pitch(), lane / WAVE)).map(|row| {
                let word = &mut row.0[lane % WAVE];
                let old = memory::extract(*word, offset, width);
                *word = change.map_or(*word, |change| memory::insert(*word, offset, width, change(old)));
                old
            })
        } else {
            match (self.segment(memory, segment), change) {
                (Some(bytes), Some(change)) => bytes.update(offset, width, change),
                (Some(bytes), None) => bytes.load(offset, width),
                // An element of a buffer that was never bound is out of bounds like any other.
                (None, _) if is_poisoned(offset) => None,
                (None, _) if segment == 0 => return Err(self.fault(span, lane, "followed a null pointer")),
                (None, _) => return Err(self.fault(span, lane, "followed a pointer that leads to no buffer")),
            }
        };
        if self.checker.is_some() {
            self.check(memory, address, intent, old.map(|old| change.is_some_and(|change| change(old) != old)));
        }
        Ok(old.unwrap_or(0))
    }

    /// Tells the checker of an access. `changed` is `None` if it was out of bounds.
    fn check(&mut self, memory: &Memory, address: Address, intent: Intent, changed: Option<bool>) {
        let Address { segment, offset, width, lane, span } = address;
        let size = self.segment(memory, segment).map_or(0, Segment::size);
        let Some(checker) = &mut self.checker else { return };
        match changed {
            Some(_) if segment == PRIVATE => {}
            Some(changed) => {
                checker.touch(&self.batch, memory, Touch { segment, offset, width, lane, span, intent, changed });
            }
            // The element that gave this offset has been reported.
            None if is_poisoned(offset) => {}
            None => checker.report(ReportKind::OutOfBounds, span, self.batch.thread(lane), || {
                let size = if segment == PRIVATE || segment == SHARED {
                    String::new()
                } else {
                    format!(", which has {size} bytes")
                };
                format!("{} byte {} of {}{size}", intent.verb(), offset as i32, memory.describe(segment))
            }),
        }
    }

    pub(super) fn atomic(&mut self, memory: &Memory, inst: &Inst, op: AtomicOp, scalar: Scalar) -> Result<(), Fault> {
        let access = Access { displacement: 0, width: scalar.bits().div_ceil(8).min(4) };
        let intent = if op == AtomicOp::Load { Intent::AtomicRead } else { Intent::AtomicWrite };
        let _wide = (scalar.bits() == 64).then(|| memory.wide_atomics.lock());
        for lane in self.lanes.active_lanes() {
            let low = self.address(Addresses::new(inst, 0, access), lane);
            let mut operands = inst.inputs[2..].chunks(word_count(scalar)).map(|words| self.lanes.get(words, lane));
            let operands = from_fn(|_| Literal::from_bits(scalar, operands.next().unwrap_or(0)));
            let combine = |old| combine(op, Literal::from_bits(scalar, old), operands).bits;
            let old = if scalar.bits() == 64 {
                let high = Address { offset: low.offset.wrapping_add(4), ..low };
                let old = u64::from(self.access(memory, low, Intent::AtomicRead, None)?)
                    | u64::from(self.access(memory, high, Intent::AtomicRead, None)?) << 32;
                self.access(memory, low, intent, Some(&|_| combine(old) as u32))?;
                self.access(memory, high, intent, Some(&|_| (combine(old) >> 32) as u32))?;
                old
            } else {
                self.access(memory, low, intent, Some(&|old| combine(old.into()) as u32))?.into()
            };
            self.lanes.set(&inst.outputs, lane, old);
        }
        Ok(())
    }
}

/// What an atomic operation leaves where `old` was.
fn combine(op: AtomicOp, old: Literal, [first, second]: [Literal; 2]) -> Literal {
    let binary = |op| evaluate::binary(op, old, first);
    match op {
        AtomicOp::Store | AtomicOp::Exchange => first,
        AtomicOp::CompareExchange if old == first => second,
        AtomicOp::Min if binary(BinaryOp::Greater).as_bool() => first,
        AtomicOp::Max if binary(BinaryOp::Less).as_bool() => first,
        AtomicOp::Load | AtomicOp::CompareExchange | AtomicOp::Min | AtomicOp::Max => old,
        AtomicOp::Add => binary(BinaryOp::Add),
        AtomicOp::And => binary(BinaryOp::And),
        AtomicOp::Or => binary(BinaryOp::Or),
        AtomicOp::Xor => binary(BinaryOp::Xor),
    }
}

fn is_poisoned(offset: u32) -> bool {
    offset >> 29 == POISON >> 29
}
