//! Source files, spans and diagnostics.
//!
//! Every file of a [`SourceMap`] lies in one offset space, so a [`Span`] is two integers and names its file too.

mod diagnostic;
mod map;
mod render;
mod span;

pub use diagnostic::{Diagnostic, Note, Severity, WarningMode, WarningModes};
pub use map::{FileId, Location, Position, SourceFile, SourceMap, Text};
pub use span::Span;
