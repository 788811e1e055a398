//! The CPU back end. It models CUDA: waves of 32 lanes, CUDA's layout, and memory addressed by byte.
//!
//! A [`Session`] compiles each kernel once to register code, and runs a batch of thread groups in lockstep: each
//! instruction over all their lanes, under a mask. There is no clock and no thread here; a caller that has cores can
//! lend them through [`Session::run_on`].

mod checker;
mod code;
mod compile;
pub mod limits;
mod machine;
mod memory;
mod session;

pub use machine::TraceStep;
pub use session::{Job, Options, Progress, Session};
