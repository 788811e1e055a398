//! Finds what a kernel does wrong while it runs. Lockstep execution hides races, so they are found from shadow memory,
//! which remembers who last wrote and read each word and how many barriers that thread had passed.
//!
//! Two accesses to the same bytes race unless one thread made both, a barrier of their group or wave lies between
//! them, or both are atomic. Threads that all store the same value do not race with each other.

use rustc_hash::{FxHashMap, FxHashSet};
use slangpad_ir::primitive::BarrierOp;
use slangpad_launch::{BufferRole, Report, ReportKind, Site, Thread};
use slangpad_source::Span;

use crate::limits;
use crate::machine::{Batch, Lanes, WAVE};
use crate::memory::{self, Memory, SHARED};

/// Words in a page of shadow memory.
const PAGE: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    Read,
    /// A read of part of a whole array or struct, which need not be initialised throughout.
    Copy,
    Write,
    AtomicRead,
    AtomicWrite,
}

impl Intent {
    fn writes(self) -> bool {
        matches!(self, Self::Write | Self::AtomicWrite)
    }

    fn is_atomic(self) -> bool {
        matches!(self, Self::AtomicRead | Self::AtomicWrite)
    }

    pub fn verb(self) -> &'static str {
        match self {
            Self::Read | Self::Copy => "read",
            Self::Write => "wrote",
            Self::AtomicRead => "atomically read",
            Self::AtomicWrite => "atomically changed",
        }
    }
}

/// An access within bounds.
#[derive(Clone, Copy)]
pub struct Touch {
    pub segment: u32,
    pub offset: u32,
    pub width: u32,
    pub lane: usize,
    pub span: Span,
    pub intent: Intent,
    /// Whether the bytes differ afterwards.
    pub changed: bool,
}

/// An access as shadow memory keeps it.
#[derive(Clone, Copy, Debug)]
struct Record {
    /// The position of the thread's group in the dispatch, and its index there.
    group: u64,
    index: u16,
    /// A bit for each byte of the word.
    bytes: u8,
    intent: Intent,
    /// The barriers that its group and its wave had passed.
    group_barriers: u32,
    wave_barriers: u32,
    span: Span,
}

#[derive(Clone, Copy, Debug, Default)]
struct Shadow {
    write: Option<Record>,
    /// Two reads by different threads are enough for any writer to find one that is not its own.
    reads: [Option<Record>; 2],
    /// Whether several unordered threads stored the value that the word holds.
    unanimous: bool,
    /// A bit for each byte that has been written.
    initialized: u8,
}

#[derive(Clone, Copy, Debug, Default)]
struct Group {
    barriers: u32,
    used_atomics: bool,
}

#[derive(Debug, Default)]
pub struct Checker {
    pages: FxHashMap<(u32, usize), Box<[Shadow]>>,
    shared: Vec<Shadow>,
    groups: Vec<Group>,
    /// The wave barriers that each lane has passed.
    wave_barriers: Vec<u32>,
    /// Whether the kernel may build its own ordering from atomics, which shadow memory does not follow.
    synchronizes: bool,
    reported: FxHashSet<(ReportKind, Span)>,
    /// The first fault of each kind at each place in the source.
    pub reports: Vec<Report>,
    /// An access that was not checked for races, because shadow memory was full.
    pub overflow: Option<Span>,
}

impl Checker {
    pub fn begin_dispatch(&mut self, synchronizes: bool) {
        self.pages.clear();
        self.synchronizes = synchronizes;
    }

    pub fn begin_batch(&mut self, batch: &Batch) {
        self.shared.clear();
        self.groups = vec![Group::default(); batch.groups.len()];
        self.wave_barriers = vec![0; batch.waves() * WAVE];
    }

    /// `deed` completes a sentence about the thread.
    pub fn report(&mut self, kind: ReportKind, span: Span, thread: Thread, deed: impl FnOnce() -> String) {
        self.report_with(kind, Site { span, thread }, || (deed(), None));
    }

    fn report_with(&mut self, kind: ReportKind, site: Site, words: impl FnOnce() -> (String, Option<(Site, String)>)) {
        if self.reported.insert((kind, site.span)) {
            let title = match kind {
                ReportKind::OutOfBounds => "out of bounds",
                ReportKind::UninitializedRead => "uninitialised read",
                ReportKind::Race => "data race",
                _ => "divergent barrier",
            };
            let (deed, other) = words();
            self.reports.push(Report { kind, message: format!("{title}: {} {deed}", site.thread), site, other });
        }
    }

    pub fn barrier(&mut self, op: BarrierOp, batch: &Batch, lanes: &Lanes, span: Span) {
        if op == BarrierOp::Wave {
            // The lanes of a wave that meet must end up with one count, above all that they had.
            for wave in self.wave_barriers.chunks_mut(WAVE).enumerate() {
                let (first, counts) = (wave.0 * WAVE, wave.1);
                let next = counts.iter().max().map_or(0, |count| count + 1);
                (first..).zip(counts).filter(|(lane, _)| lanes.is_active(*lane)).for_each(|(_, count)| *count = next);
            }
            return;
        }
        for group in 0..self.groups.len() {
            let find = |active| (group * batch.pitch..).take(batch.threads).find(|&it| lanes.is_active(it) == active);
            let Some(arrived) = find(true) else { continue };
            self.groups[group].barriers += 1;
            if let Some(absent) = find(false) {
                self.report(ReportKind::DivergentBarrier, span, batch.thread(arrived), || {
                    format!("waits here, but {} took another path", batch.thread(absent))
                });
            }
        }
    }

    pub fn touch(&mut self, batch: &Batch, memory: &Memory, touch: Touch) {
        let group = &mut self.groups[touch.lane / batch.pitch];
        let now = Record {
            group: batch.first + (touch.lane / batch.pitch) as u64,
            index: (touch.lane % batch.pitch) as u16,
            bytes: ((1 << touch.width) - 1) << (touch.offset % 4),
            intent: touch.intent,
            group_barriers: group.barriers,
            wave_barriers: self.wave_barriers[touch.lane],
            span: touch.span,
        };
        let may_be_ordered = self.synchronizes && group.used_atomics;
        group.used_atomics |= touch.intent.is_atomic();
        let Some(shadow) = self.shadow(memory, touch) else { return };
        let uninitialized = touch.segment == SHARED && shadow.initialized & now.bytes != now.bytes;
        let earlier = shadow.record(now, touch.changed || uninitialized).filter(|_| !may_be_ordered);

        let site = Site { span: touch.span, thread: batch.thread(touch.lane) };
        if uninitialized && matches!(touch.intent, Intent::Read | Intent::AtomicRead) {
            self.report(ReportKind::UninitializedRead, site.span, site.thread, || {
                "read groupshared memory that no thread had written".into()
            });
        } else if let Some(earlier) = earlier {
            self.report_with(ReportKind::Race, site, || {
                let other = Site { span: earlier.span, thread: batch.thread_at(earlier.group, earlier.index.into()) };
                let place = match touch.segment {
                    SHARED => memory.describe(SHARED),
                    segment => format!("byte {} of {}", touch.offset, memory.describe(segment)),
                };
                let why =
                    if earlier.group == now.group { "with no barrier between" } else { "and groups run in any order" };
                let deed =
                    format!("{} {place} that {} {}, {why}", now.intent.verb(), other.thread, earlier.intent.verb());
                (deed, Some((other, format!("{} {} it here", other.thread, earlier.intent.verb()))))
            });
        }
    }

    /// `None` for memory that no kernel writes, and when there is no more room.
    fn shadow(&mut self, memory: &Memory, touch: Touch) -> Option<&mut Shadow> {
        let word = touch.offset as usize / 4;
        if touch.segment == SHARED {
            self.shared.resize(self.shared.len().max(word + 1), Shadow::default());
            return self.shared.get_mut(word);
        }
        if memory.plan.buffer(memory::resource_of(touch.segment)?).is_some_and(|it| it.role != BufferRole::Storage) {
            return None;
        }
        let page = (touch.segment, word / PAGE);
        if self.pages.len() >= limits::CHECKED_BYTES / (4 * PAGE) && !self.pages.contains_key(&page) {
            self.overflow.get_or_insert(touch.span);
            return None;
        }
        self.pages.entry(page).or_insert_with(|| vec![Shadow::default(); PAGE].into()).get_mut(word % PAGE)
    }
}

impl Shadow {
    /// Remembers an access, and gives an earlier one that it races with.
    fn record(&mut self, now: Record, changed: bool) -> Option<Record> {
        let write = self.write.filter(|write| write.races_with(now));
        if !now.intent.writes() {
            let keeps_first = self.reads[0].is_some_and(|read| !read.precedes(now));
            self.reads[usize::from(keeps_first)] = Some(now);
            return write.filter(|_| !self.unanimous);
        }
        self.initialized |= now.bytes;
        if !changed && now.intent == Intent::Write {
            // A later change must still find a writer other than its own thread, so the first one stays.
            self.unanimous |= write.is_some();
            self.write = write.or(Some(now));
            return None;
        }
        (self.write, self.unanimous) = (Some(now), false);
        write.or(self.reads.into_iter().flatten().find(|read| read.races_with(now)))
    }
}

impl Record {
    fn precedes(self, later: Self) -> bool {
        let same_wave = usize::from(self.index) / WAVE == usize::from(later.index) / WAVE;
        self.group == later.group
            && (self.index == later.index
                || self.group_barriers < later.group_barriers
                || same_wave && self.wave_barriers < later.wave_barriers)
    }

    /// Given that one of the two writes.
    fn races_with(self, later: Self) -> bool {
        self.bytes & later.bytes != 0 && !(self.intent.is_atomic() && later.intent.is_atomic()) && !self.precedes(later)
    }
}
