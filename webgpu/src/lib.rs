//! The WebGPU back end: runs a launch plan's WGSL on wgpu, natively and in a browser. It reads no clock, so timings
//! are the caller's to add.

mod buffer;
mod gpu;
mod kernel;
mod session;
mod texture;

pub use session::Session;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no WebGPU device here: {0}")]
    NoDevice(String),
    #[error("WebGPU refused the program: {0}")]
    Refused(String),
    #[error("the WebGPU device stopped answering, as it does when a kernel runs for too long")]
    Lost,
}
