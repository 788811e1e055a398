//! Loads and stores in which a wave stays within one segment and on whole words, so that a lane needs no work but the
//! access itself. Nothing here can fault, and what lies past the end reads zero and is not written.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::access::Addresses;
use super::lanes::{Aligned, Lanes, Ones, Row, Rows, WAVE, blend, mask_of, vectorized};
use crate::code::Reg;
use crate::memory::{Memory, PRIVATE, SHARED, Segment};

static ZEROS: Aligned = Aligned([0; WAVE]);

/// The parts of a machine that such an access touches.
pub(super) struct Direct<'a> {
    pub lanes: &'a mut Lanes,
    pub private: &'a mut [Aligned],
    /// `None` while the checker must see each access to memory that threads share.
    pub common: Option<(&'a Segment, &'a Memory)>,
}

#[derive(Clone, Copy)]
enum Area<'a> {
    Private,
    Words(&'a [AtomicU32]),
}

/// Where the lanes of one wave go.
#[derive(Clone, Copy)]
struct Route<'a> {
    wave: usize,
    area: Area<'a>,
    /// The word, if all the active lanes name the same one.
    word: Option<u32>,
    offsets: Rows,
    displacement: u32,
}

impl Route<'_> {
    /// The word of each lane.
    #[inline(always)]
    fn words(self, lanes: &Lanes) -> Row {
        let (offsets, mut words) = (&lanes.rows[self.offsets.at(self.wave)].0, [0; WAVE]);
        for lane in 0..WAVE {
            words[lane] = offsets[lane].wrapping_add(self.displacement) / 4;
        }
        words
    }
}

impl<'a> Direct<'a> {
    /// Gives the waves that it could not serve.
    pub fn load(self, from: Addresses, to: Reg) -> u32 {
        let (to, pitch) = (self.lanes.locate(to), self.lanes.pitch());
        self.each_wave(
            from,
            #[inline(always)]
            move |lanes, private, route @ Route { wave, .. }| {
                let read = |from: &[AtomicU32], word: u32| from.get(word as usize).map_or(0, |it| it.load(Relaxed));
                match (route.area, route.word) {
                    (Area::Words(from), Some(word)) => lanes.rows[to.at(wave)].0 = [read(from, word); WAVE],
                    (Area::Private, Some(word)) => {
                        lanes.rows[to.at(wave)] = *private.get(private_row(word, pitch, wave)).unwrap_or(&ZEROS);
                    }
                    (Area::Words(from), None) => {
                        let (words, row) = (route.words(lanes), &mut lanes.rows[to.at(wave)].0);
                        for lane in 0..WAVE {
                            row[lane] = read(from, words[lane]);
                        }
                    }
                    (Area::Private, None) => {
                        let (words, row) = (route.words(lanes), &mut lanes.rows[to.at(wave)].0);
                        for lane in 0..WAVE {
                            row[lane] = private.get(private_row(words[lane], pitch, wave)).unwrap_or(&ZEROS).0[lane];
                        }
                    }
                }
            },
        )
    }

    /// Gives the waves that it could not serve.
    pub fn store(self, to: Addresses, from: Reg) -> u32 {
        let (from, pitch) = (self.lanes.locate(from), self.lanes.pitch());
        self.each_wave(
            to,
            #[inline(always)]
            move |lanes, private, route @ Route { wave, .. }| {
                let (row, mask) = (&lanes.rows[from.at(wave)].0, lanes.active[wave]);
                match (route.area, route.word) {
                    (Area::Private, Some(word)) => {
                        if let Some(to) = private.get_mut(private_row(word, pitch, wave)) {
                            blend(&mut to.0, row, mask);
                        }
                    }
                    (Area::Words(to), _) => each_lane(mask, route.words(lanes), move |lane, word| {
                        if let Some(to) = to.get(word as usize) {
                            to.store(row[lane], Relaxed);
                        }
                    }),
                    (Area::Private, None) => each_lane(mask, route.words(lanes), move |lane, word| {
                        if let Some(to) = private.get_mut(private_row(word, pitch, wave)) {
                            to.0[lane] = row[lane];
                        }
                    }),
                }
            },
        )
    }

    /// Gives `serve` each wave that it can serve, and returns the others.
    #[inline(always)]
    fn each_wave(self, at: Addresses, serve: impl Fn(&mut Lanes, &mut [Aligned], Route)) -> u32 {
        let (live, displacement) = (self.lanes.live, at.access.displacement);
        if at.access.width != 4 || !displacement.is_multiple_of(4) {
            return live;
        }
        let (offsets, segments) = (self.lanes.locate(at.offset), self.lanes.locate(at.segment));
        // Where the segment is a constant, the offset is one too, or else the compiler chose it and so aligned it.
        let is_aligned = !at.offset.is_constant() || self.lanes.row(at.offset, 0)[0].is_multiple_of(4);
        let fixed =
            if at.segment.is_constant() && is_aligned { self.area(self.lanes.row(at.segment, 0)[0]) } else { None };
        let is_uniform = at.offset.is_uniform();
        vectorized(
            #[inline(always)]
            move || {
                let mut left = 0;
                for wave in Ones(live) {
                    let (row, mask) = (&self.lanes.rows[offsets.at(wave)].0, self.lanes.active[wave]);
                    let area = match fixed {
                        Some(area) => area,
                        None if let Some(segment) = same(&self.lanes.rows[segments.at(wave)].0, mask)
                            && mask & mask_of(row, |offset| offset % 4 != 0) == 0
                            && let Some(area) = self.area(segment) =>
                        {
                            area
                        }
                        None => {
                            left |= 1 << wave;
                            continue;
                        }
                    };
                    let offset = if is_uniform { Some(row[0]) } else { same(row, mask) };
                    let word = offset.map(|offset| offset.wrapping_add(displacement) / 4);
                    serve(self.lanes, self.private, Route { wave, area, word, offsets, displacement });
                }
                left
            },
        )
    }

    #[inline(always)]
    fn area(&self, segment: u32) -> Option<Area<'a>> {
        match segment {
            PRIVATE => Some(Area::Private),
            SHARED => Some(Area::Words(self.common?.0.words())),
            _ => Some(Area::Words(self.common?.1.segment(segment)?.words())),
        }
    }
}

/// Where a wave's copies of a word of private memory are. It is past the end if the word is.
#[inline(always)]
pub(super) fn private_row(word: u32, pitch: usize, wave: usize) -> usize {
    usize::try_from(u64::from(word) * u64::from(pitch as u32) + wave as u64).unwrap_or(usize::MAX)
}

/// The word that all the lanes of `mask`, which is not empty, hold.
#[inline(always)]
fn same(row: &Row, mask: u32) -> Option<u32> {
    let (first, last) = (row[mask.trailing_zeros() as usize % WAVE], row[(mask | 1).ilog2() as usize]);
    (first == last && mask & mask_of(row, move |word| word != first) == 0).then_some(first)
}

#[inline(always)]
fn each_lane(mask: u32, words: Row, mut visit: impl FnMut(usize, u32)) {
    if mask == u32::MAX {
        for (lane, &word) in words.iter().enumerate() {
            visit(lane, word);
        }
    } else {
        for lane in Ones(mask) {
            visit(lane, words[lane]);
        }
    }
}
