//! The WebGPU back end: runs a launch plan's WGSL on wgpu, natively and in a browser. It reads no clock, so timings
//! are the caller's to add.

mod buffer;
mod compute;
mod draw;
mod gpu;
mod groups;
mod mesh;
mod resources;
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

impl Error {
    /// Refuses what is past one of the device's limits, in plainer words than the device would.
    fn unless_within(what: &str, needed: u64, unit: &str, limit: u64) -> Result<(), Error> {
        if needed <= limit {
            return Ok(());
        }
        Err(Error::Refused(format!("{what} needs {needed} {unit}, and this device's limit is {limit}")))
    }
}
