//! NVRTC and the CUDA driver, loaded at run time, so that one binary works with both, with one, or with neither.
//!
//! This crate knows CUDA text and launch plans, and nothing of Slang: every position that it reports is a line of the
//! CUDA text. All of the project's `unsafe` is here, in the modules that call the two libraries.

mod driver;
mod execute;
mod foreign;
pub mod nvrtc;
mod support;

pub use driver::{Device, DriverError, Gpu};
pub use execute::{Execution, ExecutionError, KernelReport};
pub use support::OutOfBounds;
