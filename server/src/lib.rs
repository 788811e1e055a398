//! The playground's server: the page, the HTTP API, and the confined worker processes that compile and run programs.
//!
//! A request passes through `http` (who may ask), `admission` (how much), and then either `engine` (this machine's
//! workers) or `cluster` (another node's engine). [`toolchain`] is what a worker does, and the command line calls it
//! directly.

mod admission;
mod answer;
pub mod client;
mod cluster;
mod database;
mod digest;
mod engine;
mod http;
mod job;
mod metrics;
mod node;
mod queue;
mod refusal;
mod settings;
pub mod toolchain;
mod worker;

pub use answer::RunAnswer;
pub use job::RunRequest;
pub use node::{StartError, serve};
pub use settings::{Limits, Role, Settings};
pub use worker::work;
