//! The launch plan and the run result that all back ends share.
//!
//! A [`Plan`] says what memory to make, what to put in it and which kernels to dispatch. It names no device address,
//! so it can be sent to another process. A back end executes it for some [`Frame`]s and gives a [`RunResult`].

mod build;
mod camera;
mod draw;
mod element;
pub mod format;
mod frame;
pub mod limits;
mod plan;
pub mod printf;
mod result;
mod settings;
mod shape;
pub mod test_input;
mod texture;
pub mod webgpu;

pub use build::build;
pub use camera::{Camera, CameraPart};
pub use draw::{Blend, Draw, Feed, Geometry, Mesh, StageInput};
pub use element::{Column, Element, Number, Scalar};
pub use frame::{Frame, Input, InputSource, Write};
pub use plan::{
    Argument, Buffer, BufferRole, Dispatch, Fill, Groups, Kernel, Output, Pattern, Plan, Relocation, Resource,
    ResourceId, ResourceKind,
};
pub use result::{Backend, Image, OutputBuffer, Report, ReportKind, RunResult, Site, Thread, Timings};
pub use settings::{Adjustable, Asset, BufferSetting, Settings};
pub use shape::{Part, Shapes};
pub use texture::{Channel, Filter, Sampler, TexelFormat, Texture, TextureShape, Wrap};
