//! Loads, stores and atomics. An access past the end of a segment reads zero and writes nothing; one through a
//! pointer that leads nowhere ends the run.

use std::array::from_fn;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use slangpad_ir::primitive::AtomicOp;
use slangpad_ir::{BinaryOp, Literal, Scalar, evaluate};
use slangpad_launch::ReportKind;
use slangpad_source::Span;

use super::lanes::{Ones, Row, WAVE, blend, mask_of, vectorized};
use super::{Fault, Lanes, Machine};
use crate::checker::{Intent, Touch};
use crate::code::{Access, Inst, Reg, word_count};
use crate::memory::{self, Memory, POISON, PRIVATE, SHARED, Segment};

/// The addresses of one wave.
#[derive(Clone, Copy)]
struct Addresses<'a> {
    offset: Reg,
    segment: Reg,
    wave: usize,
    access: Access,
    memory: &'a Memory,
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

/// A wave's access to aligned words of one segment, which needs no work for each lane but the access itself.
enum Direct<'a> {
    /// The same word of each thread's own memory: one row.
    PrivateRow(usize),
    /// The word of each lane's own memory that its offset gives.
    Private,
    Words(&'a [AtomicU32]),
}

impl<'a> Addresses<'a> {
    fn new(memory: &'a Memory, inst: &Inst, first_input: usize, wave: usize, access: Access) -> Self {
        let (offset, segment) = (inst.inputs[first_input], inst.inputs[first_input + 1]);
        Self { offset, segment, wave, access, memory, span: inst.span }
    }
}

impl Machine {
    pub(super) fn element(&mut self, inst: &Inst, stride: u32) {
        self.lanes.map(
            inst,
            |[offset, index, count]| {
                if index < count { offset.wrapping_add(index.wrapping_mul(stride)) } else { POISON }
            },
        );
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

    pub(super) fn load(&mut self, memory: &Memory, inst: &Inst, access: Access) -> Result<(), Fault> {
        if let Some(words) =
            fixed_words(&self.shared, memory, &self.lanes, inst, access).filter(|_| self.checker.is_none())
        {
            self.lanes.map_rows(
                inst,
                #[inline(always)]
                |[offsets], mask| gather(words, offsets, access.displacement, mask),
            );
            return Ok(());
        }
        vectorized(
            #[inline(always)]
            || {
                for wave in Ones(self.lanes.live) {
                    let row = self.load_row(Addresses::new(memory, inst, 0, wave, access), Intent::Read)?;
                    *self.lanes.row_mut(inst.outputs[0], wave) = row;
                }
                Ok(())
            },
        )
    }

    pub(super) fn store(&mut self, memory: &Memory, inst: &Inst, access: Access) -> Result<(), Fault> {
        vectorized(
            #[inline(always)]
            || {
                for wave in Ones(self.lanes.live) {
                    let row = *self.lanes.row(inst.inputs[2], wave);
                    self.store_row(Addresses::new(memory, inst, 0, wave, access), &row)?;
                }
                Ok(())
            },
        )
    }

    pub(super) fn copy_memory(&mut self, memory: &Memory, inst: &Inst, size: u32, width: u32) -> Result<(), Fault> {
        self.steps += u64::from(size / width) * u64::from(self.lanes.live.count_ones());
        for displacement in (0..size).step_by(width as usize) {
            for wave in Ones(self.lanes.live) {
                let addresses = |input| Addresses::new(memory, inst, input, wave, Access { displacement, width });
                let row = self.load_row(addresses(2), Intent::Copy)?;
                self.store_row(addresses(0), &row)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn load_row(&mut self, from: Addresses, intent: Intent) -> Result<Row, Fault> {
        let (offsets, mask) = (self.lanes.row(from.offset, from.wave), self.lanes.active[from.wave]);
        let word = |lane: usize| offsets[lane].wrapping_add(from.access.displacement) as usize / 4;
        Ok(match self.direct(from) {
            Some(Direct::PrivateRow(row)) => self.private[row],
            Some(Direct::Private) => {
                let mut words = [0; WAVE];
                for (lane, value) in words.iter_mut().enumerate() {
                    *value = self.private_row(word(lane), from.wave).map_or(0, |row| self.private[row][lane]);
                }
                words
            }
            Some(Direct::Words(words)) => gather(words, offsets, from.access.displacement, mask),
            None => return self.load_lanes(from, intent),
        })
    }

    #[inline(never)]
    fn load_lanes(&mut self, from: Addresses, intent: Intent) -> Result<Row, Fault> {
        let mut row = [0; WAVE];
        for lane in Ones(self.lanes.active[from.wave]) {
            row[lane] = self.access(from.memory, self.address(from, lane), intent, None)?;
        }
        Ok(row)
    }

    #[inline(always)]
    fn store_row(&mut self, to: Addresses, values: &Row) -> Result<(), Fault> {
        let (offsets, mask) = (self.lanes.row(to.offset, to.wave), self.lanes.active[to.wave]);
        let word = |lane: usize| offsets[lane].wrapping_add(to.access.displacement) as usize / 4;
        match self.direct(to) {
            Some(Direct::PrivateRow(row)) => blend(&mut self.private[row], values, mask),
            Some(Direct::Private) => {
                for lane in Ones(mask) {
                    if let Some(row) = self.private_row(word(lane), to.wave) {
                        self.private[row][lane] = values[lane];
                    }
                }
            }
            Some(Direct::Words(words)) => {
                let write = |lane| words.get(word(lane)).into_iter().for_each(|it| it.store(values[lane], Relaxed));
                Ones(mask).for_each(write);
            }
            None => return self.store_lanes(to, values),
        }
        Ok(())
    }

    #[inline(never)]
    fn store_lanes(&mut self, to: Addresses, values: &Row) -> Result<(), Fault> {
        for lane in Ones(self.lanes.active[to.wave]) {
            self.access(to.memory, self.address(to, lane), Intent::Write, Some(&|_| values[lane]))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn direct<'a>(&'a self, at: Addresses<'a>) -> Option<Direct<'a>> {
        let (offsets, segments) = (self.lanes.row(at.offset, at.wave), self.lanes.row(at.segment, at.wave));
        let mask = self.lanes.active[at.wave];
        let first = mask.trailing_zeros() as usize % WAVE;
        // A segment is a constant only where the compiler chose the offset too, and so aligned it.
        let aligned = at.segment.is_constant()
            || is_uniform(segments, mask) && mask & mask_of(offsets, |offset| offset % 4 != 0) == 0;
        if at.access.width != 4 || !aligned || !(offsets[first] | at.access.displacement).is_multiple_of(4) {
            return None;
        }
        match segments[first] {
            PRIVATE if at.offset.is_constant() || is_uniform(offsets, mask) => {
                let word = offsets[first].wrapping_add(at.access.displacement) as usize / 4;
                self.private_row(word, at.wave).map(Direct::PrivateRow)
            }
            PRIVATE => Some(Direct::Private),
            _ if self.checker.is_some() => None,
            segment => Some(Direct::Words(self.segment(at.memory, segment)?.words())),
        }
    }

    #[inline(always)]
    fn private_row(&self, word: usize, wave: usize) -> Option<usize> {
        word.checked_mul(self.lanes.waves).filter(|&row| row < self.private.len()).map(|row| row + wave)
    }

    fn segment<'a>(&'a self, memory: &'a Memory, segment: u32) -> Option<&'a Segment> {
        if segment == SHARED { Some(&self.shared) } else { memory.segment(segment) }
    }

    fn address(&self, at: Addresses, lane: usize) -> Address {
        Address {
            segment: self.lanes.row(at.segment, at.wave)[lane],
            offset: self.lanes.row(at.offset, at.wave)[lane].wrapping_add(at.access.displacement),
            width: at.access.width,
            lane: at.wave * WAVE + lane,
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
            self.private_row(offset as usize / 4, lane / WAVE).map(|row| {
                let word = &mut self.private[row][lane % WAVE];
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
            let low = self.address(Addresses::new(memory, inst, 0, lane / WAVE, access), lane % WAVE);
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

/// The words that a load reads from, if the compiler chose its segment and that is not a thread's own.
fn fixed_words<'a>(
    shared: &'a Segment,
    memory: &'a Memory,
    lanes: &Lanes,
    inst: &Inst,
    access: Access,
) -> Option<&'a [AtomicU32]> {
    let (offset, segment) = (inst.inputs[0], inst.inputs[1]);
    if !segment.is_constant() || offset.is_constant() || access.width != 4 || !access.displacement.is_multiple_of(4) {
        return None;
    }
    let segment = lanes.row(segment, 0)[0];
    if segment == SHARED { Some(shared) } else { memory.segment(segment) }.map(Segment::words)
}

/// The word at each offset, or zero where there is none. Lanes outside `mask` get anything.
#[inline(always)]
fn gather(words: &[AtomicU32], offsets: &Row, displacement: u32, mask: u32) -> Row {
    let read =
        |offset: u32| words.get(offset.wrapping_add(displacement) as usize / 4).map_or(0, |word| word.load(Relaxed));
    if is_uniform(offsets, mask) {
        return [read(offsets[mask.trailing_zeros() as usize % WAVE]); WAVE];
    }
    let mut row = [0; WAVE];
    for (value, &offset) in row.iter_mut().zip(offsets) {
        *value = read(offset);
    }
    row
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

/// Whether the lanes of `mask`, which is not empty, all hold the same word.
#[inline(always)]
fn is_uniform(row: &Row, mask: u32) -> bool {
    let (first, last) = (row[mask.trailing_zeros() as usize % WAVE], row[mask.ilog2() as usize]);
    first == last && mask & mask_of(row, |word| word != first) == 0
}

fn is_poisoned(offset: u32) -> bool {
    offset >> 29 == POISON >> 29
}
