//! Ranges of source text.

use serde::{Deserialize, Serialize};

/// A range of bytes in the offset space of a [`SourceMap`](crate::SourceMap). No file starts at offset 0, so the
/// default span is nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const NOWHERE: Span = Span { start: 0, end: 0 };

    pub const fn new(start: u32, end: u32) -> Span {
        Span { start, end }
    }

    pub const fn is_nowhere(self) -> bool {
        self.start == 0
    }

    /// From the start of `self` to the end of `last`. If `last` lies earlier, as a macro's text can, this is `self`.
    #[must_use]
    pub fn to(self, last: Span) -> Span {
        if self.is_nowhere() { last } else { Span { start: self.start, end: self.end.max(last.end) } }
    }

    /// `self`, or `fallback` if `self` is nowhere.
    #[must_use]
    pub fn or(self, fallback: Span) -> Span {
        if self.is_nowhere() { fallback } else { self }
    }

    /// Whether a cursor at `offset` is inside the span or touches either end.
    pub fn touches(self, offset: u32) -> bool {
        (self.start..=self.end).contains(&offset)
    }
}
