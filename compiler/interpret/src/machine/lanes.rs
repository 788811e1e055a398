//! The register file and the masks of the threads that run in lockstep.

use std::array::from_fn;

use crate::code::{Inst, Reg};

/// Lanes in a wave, as on CUDA.
pub const WAVE: usize = 32;
/// The most waves in a batch: enough for the largest group.
pub const MAX_WAVES: usize = 32;

/// One register of one wave.
pub type Row = [u32; WAVE];

/// A row that no vector load splits between cache lines.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Aligned(pub Row);

/// All ones or all zeros for each of four lanes, by their four bits of a mask. From comparisons, the host compiler
/// would make masked stores, which are very slow on AMD's processors.
static QUAD_SELECTORS: [[u32; 4]; 16] = {
    let (mut selectors, mut at) = ([[0; 4]; 16], 0);
    while at < 64 {
        selectors[at / 4][at % 4] = ((at as u32 / 4) >> (at % 4) & 1).wrapping_neg();
        at += 1;
    }
    selectors
};

const LANE_BITS: Row = {
    let (mut bits, mut lane) = ([0; WAVE], 0);
    while lane < WAVE {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

/// The positions of the ones in a mask, in rising order.
#[derive(Clone, Copy)]
pub struct Ones(pub u32);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let position = (self.0 != 0).then(|| self.0.trailing_zeros() as usize % WAVE);
        self.0 &= self.0.wrapping_sub(1);
        position
    }
}

/// Each lane's bit. If the host compiler could see their values, it would turn vector code into 32 tests of bits.
#[inline(always)]
fn lane_bits() -> &'static Row {
    std::hint::black_box(&LANE_BITS)
}

/// The mask of the lanes whose word passes `test`.
#[inline(always)]
pub fn mask_of(row: &Row, test: impl Fn(u32) -> bool) -> u32 {
    let (bits, mut mask) = (lane_bits(), 0);
    for lane in 0..WAVE {
        mask |= bits[lane] & u32::from(test(row[lane])).wrapping_neg();
    }
    mask
}

/// Copies the lanes that `mask` has.
#[inline(always)]
pub fn blend(to: &mut Row, from: &Row, mask: u32) {
    if mask == u32::MAX {
        *to = *from;
        return;
    }
    for (quad, (to, from)) in to.as_chunks_mut::<4>().0.iter_mut().zip(from.as_chunks::<4>().0).enumerate() {
        let selector = QUAD_SELECTORS[(mask >> (4 * quad)) as usize % 16];
        *to = from_fn(|lane| to[lane] ^ (to[lane] ^ from[lane]) & selector[lane]);
    }
}

/// Runs `work`, compiled for the widest vectors that the processor has. No result depends on which those are.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Where a register's rows are. All waves share the one row of a uniform register.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    first: usize,
    spread: usize,
}

impl Rows {
    #[inline(always)]
    pub fn at(self, wave: usize) -> usize {
        self.first + (wave & self.spread)
    }
}

#[derive(Debug, Default)]
pub struct Lanes {
    /// The constants, then a window of registers for each function that is being called.
    pub rows: Vec<Aligned>,
    /// Where the current function's window starts.
    pub window: usize,
    pub waves: usize,
    /// The active lanes of each wave.
    pub active: [u32; MAX_WAVES],
    /// The waves that have an active lane. No instruction touches the others.
    pub live: u32,
}

impl Lanes {
    /// Rows from one register, or one word of private memory, to the next. It is odd, so that a wave's rows do not all
    /// fall in one set of the cache.
    #[inline(always)]
    pub fn pitch(&self) -> usize {
        self.waves | 1
    }

    #[inline(always)]
    pub(super) fn locate(&self, reg: Reg) -> Rows {
        let first = if reg.is_constant() { reg.index() } else { self.window + reg.index() * self.pitch() };
        Rows { first, spread: if reg.is_uniform() { 0 } else { usize::MAX } }
    }

    #[inline(always)]
    pub fn row(&self, reg: Reg, wave: usize) -> &Row {
        &self.rows[self.locate(reg).at(wave)].0
    }

    #[inline(always)]
    pub fn row_mut(&mut self, reg: Reg, wave: usize) -> &mut Row {
        let index = self.locate(reg).at(wave);
        &mut self.rows[index].0
    }

    /// One lane of a scalar in one or two registers. A lane counts from the start of the batch.
    pub fn get(&self, words: &[Reg], lane: usize) -> u64 {
        words.iter().rev().fold(0, |bits, &word| bits << 32 | u64::from(self.row(word, lane / WAVE)[lane % WAVE]))
    }

    pub fn set(&mut self, words: &[Reg], lane: usize, bits: u64) {
        for (&word, shift) in words.iter().zip([0, 32]) {
            self.row_mut(word, lane / WAVE)[lane % WAVE] = (bits >> shift) as u32;
        }
    }

    pub fn is_active(&self, lane: usize) -> bool {
        self.active[lane / WAVE] >> (lane % WAVE) & 1 != 0
    }

    pub fn active_lanes(&self) -> impl Iterator<Item = usize> + use<> {
        let active = self.active;
        Ones(self.live).flat_map(move |wave| Ones(active[wave]).map(move |lane| wave * WAVE + lane))
    }

    pub fn active_count(&self) -> u32 {
        self.active[..self.waves].iter().map(|mask| mask.count_ones()).sum()
    }

    /// Brings `live` up to date after `active` has changed.
    pub fn update_live(&mut self) {
        self.live = self.active[..self.waves].iter().rev().fold(0, |live, &mask| live << 1 | u32::from(mask != 0));
    }

    /// Computes an instruction's output from its `N` inputs, a wave at a time, given the wave's active mask.
    #[inline(always)]
    pub fn map_rows<const N: usize>(&mut self, inst: &Inst, compute: impl Fn([&Row; N], u32) -> Row) {
        let (inputs, output) = (&inst.inputs[..N], self.locate(inst.outputs[0]));
        let inputs: [Rows; N] = from_fn(|input| self.locate(inputs[input]));
        let rows = self.rows.as_mut_slice();
        let (live, active) = (self.live, &self.active);
        vectorized(
            #[inline(always)]
            move || {
                for wave in Ones(live) {
                    rows[output.at(wave)].0 = compute(from_fn(|input| &rows[inputs[input].at(wave)].0), active[wave]);
                }
            },
        );
    }

    /// Computes every lane of each live wave, in a loop that the host compiler can vectorise.
    #[inline(always)]
    pub fn map<const N: usize>(&mut self, inst: &Inst, compute: impl Fn([u32; N]) -> u32) {
        self.map_rows::<N>(
            inst,
            #[inline(always)]
            move |inputs, _| {
                let mut output = [0; WAVE];
                for (lane, word) in output.iter_mut().enumerate() {
                    *word = compute(from_fn(|input| inputs[input][lane]));
                }
                output
            },
        );
    }

    /// As [`map`](Self::map), for an operation so dear that inactive lanes are worth skipping.
    #[inline(always)]
    pub fn map_active<const N: usize>(&mut self, inst: &Inst, compute: impl Fn([u32; N]) -> u32) {
        self.map_rows::<N>(inst, |inputs, mask| {
            let mut output = [0; WAVE];
            for lane in Ones(mask) {
                output[lane] = compute(from_fn(|input| inputs[input][lane]));
            }
            output
        });
    }

    /// As [`map`](Self::map), for an operation on two 64-bit scalars that gives a third.
    #[inline(always)]
    pub fn map_wide(&mut self, inst: &Inst, compute: impl Fn(u64, u64) -> u64) {
        for wave in Ones(self.live) {
            let inputs: [&Row; 4] = from_fn(|input| self.row(inst.inputs[input], wave));
            let wide = |low: usize, lane: usize| u64::from(inputs[low][lane]) | u64::from(inputs[low + 1][lane]) << 32;
            let results: [u64; WAVE] = from_fn(|lane| compute(wide(0, lane), wide(2, lane)));
            *self.row_mut(inst.outputs[0], wave) = results.map(|bits| bits as u32);
            *self.row_mut(inst.outputs[1], wave) = results.map(|bits| (bits >> 32) as u32);
        }
    }

    pub fn assign(&mut self, inst: &Inst) {
        let (to, from) = (self.locate(inst.outputs[0]), self.locate(inst.inputs[0]));
        let (rows, live, active) = (self.rows.as_mut_slice(), self.live, &self.active);
        vectorized(
            #[inline(always)]
            move || {
                for wave in Ones(live) {
                    if let Ok([to, from]) = rows.get_disjoint_mut([to.at(wave), from.at(wave)]) {
                        blend(&mut to.0, &from.0, active[wave]);
                    }
                }
            },
        );
    }

    /// Moves the lanes where `condition` is false from the active mask to `waiting`.
    pub fn branch(&mut self, condition: Reg, waiting: &mut [u32]) {
        if condition.is_uniform() && self.row(condition, 0)[0] != 0 {
            return;
        }
        let condition = self.locate(condition);
        vectorized(
            #[inline(always)]
            move || {
                for wave in Ones(self.live) {
                    let leaving = self.active[wave] & mask_of(&self.rows[condition.at(wave)].0, |word| word == 0);
                    waiting[wave] |= leaving;
                    self.active[wave] &= !leaving;
                    self.live &= !(u32::from(self.active[wave] == 0) << wave);
                }
            },
        );
    }
}
