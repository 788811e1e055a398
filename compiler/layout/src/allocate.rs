//! Hands out registers, descriptors and whole spaces around those that the source has claimed.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Binding, Kind, UNBOUNDED};

#[derive(Default)]
pub(crate) struct Allocator {
    /// For each kind and space, the ranges in use: sorted, and neither overlapping nor touching.
    used: FxHashMap<(Kind, u32), Vec<Range<u32>>>,
    /// Spaces that a parameter block has to itself.
    exclusive: FxHashSet<u32>,
    default_space: u32,
}

impl Allocator {
    /// Marks a range as used. Returns whether all of it was free.
    pub fn claim(&mut self, binding: Binding) -> bool {
        if binding.kind == Kind::Space {
            self.exclusive.insert(binding.index);
        }
        let space = binding.space.filter(|_| binding.kind.is_register());
        // `slangc` counts a specialisation constant that has an id as a use of the first set.
        if let Some(space) = space.or((binding.kind == Kind::SpecializationConstant).then_some(0)) {
            self.insert(Kind::Space, 0, space..space.saturating_add(1));
        }
        self.insert(binding.kind, space.unwrap_or(0), binding.index..binding.index.saturating_add(binding.count))
    }

    /// Settles the space for parameters that name none: the first that no parameter block has claimed.
    pub fn open_default_space(&mut self) {
        self.default_space = (0..).find(|space| !self.exclusive.contains(space)).unwrap_or(0);
        self.insert(Kind::Space, 0, self.default_space..self.default_space + 1);
    }

    /// The first space from `first` on that nothing uses.
    pub fn free_space(&self, first: u32) -> u32 {
        let mut used = self.used.get(&(Kind::Space, 0)).into_iter().flatten();
        used.find(|range| range.contains(&first)).map_or(first, |range| range.end)
    }

    /// The first free range of that size. An unbounded range of registers takes a new space.
    pub fn allocate(&mut self, kind: Kind, count: u32) -> Binding {
        let space = match kind.is_register() {
            true if count == UNBOUNDED => Some(self.allocate(Kind::Space, 1).index),
            true => Some(self.default_space),
            false => None,
        };
        let mut index = 0;
        for range in self.used.get(&(kind, space.unwrap_or(0))).into_iter().flatten() {
            if range.start - index >= count {
                break;
            }
            index = range.end;
        }
        self.insert(kind, space.unwrap_or(0), index..index.saturating_add(count));
        Binding { kind, index, count, space }
    }

    fn insert(&mut self, kind: Kind, space: u32, new: Range<u32>) -> bool {
        let ranges = self.used.entry((kind, space)).or_default();
        let touching = ranges.partition_point(|r| r.end < new.start)..ranges.partition_point(|r| r.start <= new.end);
        let neighbours = &ranges[touching.clone()];
        let was_free = neighbours.iter().all(|range| range.end <= new.start || new.end <= range.start);
        let merged = neighbours.iter().fold(new, |all, range| all.start.min(range.start)..all.end.max(range.end));
        ranges.splice(touching, [merged]);
        was_free
    }
}
