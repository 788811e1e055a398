//! A Slang compiler. It does no I/O of its own, starts no thread and reads no clock, so it runs in a browser as it is.

mod answer;
mod compiler;
mod files;
mod message;
mod options;
mod request;

pub use answer::{Compiled, EntryPoint, Needs, PassOutput, Prepared, Program, Ran, SourceLine};
pub use compiler::Compiler;
pub use files::{Loader, MAX_SOURCE_BYTES};
pub use message::{Location, Message, Note, Sources};
pub use options::{FloatMode, Options, Target, UsageError};
pub use request::{File, Request};
pub use slangpad_launch as launch;
pub use slangpad_source::{Diagnostic, Position, Severity, Span};
