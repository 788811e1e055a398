//! The memory that lasts for a whole run: every buffer and texture of the plan, and the program's constants.
//!
//! A 64-bit address is a segment in its high word and a byte offset in its low word, so no pointer arithmetic leads
//! from one resource into another. Words are atomic so that groups on several cores can share them safely.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use slangpad_launch::{Plan, ResourceId, ResourceKind};

/// The segment of a thread's own memory. Segment 0 is that of the null pointer.
pub const PRIVATE: u32 = 1;
pub const SHARED: u32 = 2;
/// The segment of constant arrays.
pub const TABLES: u32 = 3;
const FIRST_RESOURCE: u32 = 4;

/// The offset of an element that does not exist. It stays past the end of every segment when members are added to it.
pub const POISON: u32 = 0xA000_0000;

pub fn segment_of(resource: ResourceId) -> u32 {
    resource.0 + FIRST_RESOURCE
}

pub fn resource_of(segment: u32) -> Option<ResourceId> {
    segment.checked_sub(FIRST_RESOURCE).map(ResourceId)
}

#[derive(Debug, Default)]
pub struct Segment {
    words: Vec<AtomicU32>,
    size: usize,
}

impl Segment {
    pub fn new(bytes: &[u8]) -> Self {
        let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
        Self { words: bytes.chunks(4).map(word).map(AtomicU32::new).collect(), size: bytes.len() }
    }

    /// Makes it `size` bytes of zeros.
    pub fn reset(&mut self, size: usize) {
        self.words.clear();
        self.words.resize_with(size.div_ceil(4), AtomicU32::default);
        self.size = size;
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// The words that lie wholly inside.
    pub fn words(&self) -> &[AtomicU32] {
        &self.words[..self.size / 4]
    }

    /// The `width` bytes at `offset`, which is a multiple of `width`, unless they lie outside.
    pub fn load(&self, offset: u32, width: u32) -> Option<u32> {
        Some(extract(self.word(offset, width)?.load(Relaxed), offset, width))
    }

    /// Atomically replaces what [`load`](Self::load) reads, and gives what was there.
    pub fn update(&self, offset: u32, width: u32, change: impl Fn(u32) -> u32) -> Option<u32> {
        let replace = |word| Some(insert(word, offset, width, change(extract(word, offset, width))));
        let old = self.word(offset, width)?.try_update(Relaxed, Relaxed, replace).ok()?;
        Some(extract(old, offset, width))
    }

    pub fn store(&self, offset: u32, width: u32, value: u32) -> Option<()> {
        match width {
            4 => self.word(offset, width).map(|word| word.store(value, Relaxed)),
            _ => self.update(offset, width, |_| value).map(drop),
        }
    }

    pub fn write(&self, offset: u32, bytes: &[u8]) {
        for (offset, &byte) in (offset..).zip(bytes) {
            self.store(offset, 1, byte.into());
        }
    }

    /// The bytes from `offset` on, up to `size` of them.
    pub fn read(&self, offset: usize, size: usize) -> Vec<u8> {
        let size = size.min(self.size.saturating_sub(offset));
        let words = self.words.iter().skip(offset / 4).take(size.div_ceil(4) + 1);
        let mut bytes: Vec<u8> = words.flat_map(|word| word.load(Relaxed).to_le_bytes()).collect();
        bytes.drain(..(offset % 4).min(bytes.len()));
        bytes.truncate(size);
        bytes
    }

    fn word(&self, offset: u32, width: u32) -> Option<&AtomicU32> {
        self.words.get(offset as usize / 4).filter(|_| offset as usize + width as usize <= self.size)
    }
}

/// The `width` bytes at `offset`, from the word that holds them.
pub fn extract(word: u32, offset: u32, width: u32) -> u32 {
    word >> (offset % 4 * 8) & u32::MAX >> (32 - 8 * width)
}

/// `word` with other bytes where [`extract`] reads.
pub fn insert(word: u32, offset: u32, width: u32, value: u32) -> u32 {
    let mask = (u32::MAX >> (32 - 8 * width)) << (offset % 4 * 8);
    word & !mask | value << (offset % 4 * 8) & mask
}

#[derive(Debug)]
pub struct Memory {
    pub plan: Plan,
    /// A texture's mip levels follow one another.
    resources: Vec<Segment>,
    pub tables: Segment,
    /// A string is an index into this.
    pub strings: Vec<String>,
    /// Held during a 64-bit atomic operation, which touches two words.
    pub wide_atomics: Mutex<()>,
}

impl Memory {
    pub fn new(plan: Plan) -> Self {
        let resources = plan.resources.iter().map(|resource| match &resource.kind {
            ResourceKind::Buffer(buffer) => Segment::new(&buffer.initial_bytes(|id| u64::from(segment_of(id)) << 32)),
            ResourceKind::Texture(texture) => {
                Segment::new(&(0..texture.levels).map(|level| texture.level_bytes(level)).collect::<Vec<_>>().concat())
            }
            ResourceKind::Sampler(_) => Segment::default(),
        });
        let resources = resources.collect();
        Self { plan, resources, tables: Segment::default(), strings: Vec::new(), wide_atomics: Mutex::new(()) }
    }

    /// Any segment but the private and the shared one, which belong to a machine.
    pub fn segment(&self, segment: u32) -> Option<&Segment> {
        if segment == TABLES { Some(&self.tables) } else { self.resources.get(resource_of(segment)?.index()) }
    }

    /// What a message calls a segment.
    pub fn describe(&self, segment: u32) -> String {
        match resource_of(segment).and_then(|id| self.plan.resources.get(id.index())) {
            Some(resource) => format!("`{}`", resource.name),
            None if segment == SHARED => "groupshared memory".into(),
            None if segment == TABLES => "constant memory".into(),
            None => "the thread's own memory".into(),
        }
    }
}
