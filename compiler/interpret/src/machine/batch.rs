//! Which thread each lane is. A batch is as many whole groups of a dispatch as run in lockstep at once.

use std::array::from_fn;

use slangpad_launch::Thread;

use super::lanes::{MAX_WAVES, Row, WAVE};
use crate::code::Program;

/// A batch has as many lanes as it can, to amortise decoding, but is cut down as far as this to leave `BATCHES` for the
/// cores to share.
const FEWEST_LANES: u64 = 256;
const BATCHES: u64 = 16;
/// Small groups are batched only while their registers and private memory stay under this many bytes.
const PRIVATE_BYTES: usize = 4 << 20;

#[derive(Debug, Default)]
pub struct Batch {
    /// The group counts of the dispatch.
    grid: [u32; 3],
    /// Threads in a group.
    pub threads: usize,
    /// Lanes from one group to the next.
    pub pitch: usize,
    /// The most groups in a batch.
    pub capacity: usize,
    /// The position of the first group in the dispatch.
    pub first: u64,
    /// `SV_GroupID` of each group.
    pub groups: Vec<[u32; 3]>,
    /// For each wave: which of the groups a lane is in, its index there, and its `SV_GroupThreadID`.
    pub group_of: Vec<Row>,
    pub index_of: Vec<Row>,
    pub id_of: [Vec<Row>; 3],
    /// The lanes that are threads when the batch is full.
    occupied: [u32; MAX_WAVES],
}

/// The groups in a dispatch.
pub fn group_count(grid: [u32; 3]) -> u64 {
    grid.into_iter().map(u64::from).product()
}

impl Batch {
    pub fn new(program: &Program, grid: [u32; 3]) -> Self {
        let [width, height, depth] = program.group_size.map(|side| side as usize);
        let threads = width * height * depth;
        let pitch = if program.features.waves { threads.next_multiple_of(WAVE) } else { threads };
        let share = group_count(grid).saturating_mul(pitch as u64) / BATCHES;
        let bytes = program.functions[0].frame as usize + 4 * program.functions[0].registers;
        let lanes = (share.clamp(FEWEST_LANES, (MAX_WAVES * WAVE) as u64) as usize).min(PRIVATE_BYTES / bytes.max(1));
        let capacity = group_count(grid).min((lanes / pitch) as u64).max(1) as usize;
        let waves = (capacity * pitch).div_ceil(WAVE);
        let rows = |of: &dyn Fn(usize) -> usize| -> Vec<Row> {
            (0..waves).map(|wave| from_fn(|lane| of(wave * WAVE + lane) as u32)).collect()
        };
        let mut occupied = [0; MAX_WAVES];
        for lane in (0..capacity * pitch).filter(|lane| lane % pitch < threads) {
            occupied[lane / WAVE] |= 1 << (lane % WAVE);
        }
        Self {
            grid,
            threads,
            pitch,
            capacity,
            first: 0,
            groups: Vec::new(),
            group_of: rows(&|lane| lane / pitch),
            index_of: rows(&|lane| lane % pitch),
            id_of: [(1, width), (width, height), (width * height, depth)]
                .map(|(step, side)| rows(&|lane| lane % pitch / step % side)),
            occupied,
        }
    }

    pub fn waves(&self) -> usize {
        self.group_of.len()
    }

    /// Moves on to the groups from `first`, and gives the lanes of each wave that are threads.
    pub fn seat(&mut self, first: u64) -> [u32; MAX_WAVES] {
        let count = (group_count(self.grid) - first).min(self.capacity as u64) as usize;
        let [width, height, _] = self.grid;
        let next = |&[x, y, z]: &[u32; 3]| match () {
            () if x + 1 < width => Some([x + 1, y, z]),
            () if y + 1 < height => Some([0, y + 1, z]),
            () => Some([0, 0, z + 1]),
        };
        let first_id = self.group_id(first);
        self.first = first;
        self.groups.clear();
        self.groups.extend(std::iter::successors(Some(first_id), next).take(count));
        let mut seated = self.occupied;
        for (wave, mask) in seated.iter_mut().enumerate().skip(count * self.pitch / WAVE) {
            *mask &= (1 << (count * self.pitch).saturating_sub(wave * WAVE)) - 1;
        }
        seated
    }

    fn group_id(&self, position: u64) -> [u32; 3] {
        let [width, height, _] = self.grid.map(u64::from);
        [position % width, position / width % height, position / width / height].map(|axis| axis as u32)
    }

    /// One axis of `SV_GroupID` for a wave.
    pub fn group_ids(&self, wave: usize, axis: usize) -> Row {
        let id = |group: u32| self.groups.get(group as usize).map_or(0, |id| id[axis]);
        match &self.group_of[wave] {
            [first, .., last] if first == last => [id(*first); WAVE],
            groups => groups.map(id),
        }
    }

    pub fn thread(&self, lane: usize) -> Thread {
        self.thread_at(self.first + (lane / self.pitch) as u64, lane % self.pitch)
    }

    /// The thread with this `SV_GroupIndex`, in the group at this position in the dispatch.
    pub fn thread_at(&self, group: u64, index: usize) -> Thread {
        Thread { group: self.group_id(group), local: from_fn(|axis| self.id_of[axis][index / WAVE][index % WAVE]) }
    }

    pub fn lane_of(&self, thread: Thread) -> Option<usize> {
        let group = self.groups.iter().position(|&id| id == thread.group)?;
        (group * self.pitch..).take(self.threads).find(|&lane| self.thread(lane) == thread)
    }
}
