//! A Slang compiler. It does no I/O of its own, starts no thread and reads no clock, so it runs in a browser as it is.
//!
//! ```
//! use slangpad_compiler::{Compiler, Request, RunOptions, launch::Frame};
//!
//! let text = r#"[numthreads(2, 1, 1)] void greet(uint id: SV_GroupIndex) { printf("thread %d\n", id); }"#;
//! let mut compiler = Compiler::new();
//!
//! let compiled = compiler.compile(&Request::new("greet.slang", text, &["-target", "cuda"]));
//! assert!(compiled.diagnostics.is_empty() && compiled.code.contains("__global__"));
//!
//! let ran = compiler.run(&Request::new("greet.slang", text, &[]), &Frame::default(), RunOptions::default());
//! assert_eq!(ran.result.unwrap().printed, "thread 0\nthread 1\n");
//! ```
//!
//! The compiler recurses as deeply as source nests, up to a limit. Give it 64 MiB of stack for text that you do not trust.

mod answer;
mod compiler;
mod editor;
mod files;
mod job;
mod message;
mod options;
mod request;
mod shadertoy;
#[cfg(feature = "spirv")]
mod spirv;

pub use answer::{Compiled, EntryPoint, Needs, PassOutput, Prepared, Program, Ran, SourceLine};
pub use compiler::Compiler;
pub use editor::{Cursor, SignatureHelp, Symbol};
pub use files::{Loader, MAX_SOURCE_BYTES};
pub use message::{Location, Message, Note, Sources};
pub use options::{FloatMode, Options, Target, UsageError};
pub use request::{File, Request};
pub use slangpad_interpret::{Job as RunJob, Options as RunOptions, Session};
pub use slangpad_launch as launch;
pub use slangpad_source::{Diagnostic, Position, Severity, Span};
