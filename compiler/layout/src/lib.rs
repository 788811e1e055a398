//! Where everything lives: bytes within buffers, and the registers, descriptor sets and locations of parameters.
//!
//! [`Memory`] answers for bytes under one set of [`Rules`]. [`ProgramLayout`] gives every shader parameter the binding
//! that `slangc` gives it, and [`reflect`] writes that down in the schema of `slangc -reflection-json`.

mod allocate;
mod binding;
mod cursor;
mod format;
mod json;
mod kernel;
mod memory;
mod options;
mod program;
mod reflect;
mod type_layout;
mod varying;

pub use binding::{Binding, Contents, Kind, TypeLayout, UNBOUNDED, Variable};
pub use cursor::{Cursor, Slot};
pub use format::image_format;
pub use json::Json;
pub use kernel::{ParameterBlock, Placed, is_uniform, kernel_arguments, kernel_globals};
pub use memory::{Footprint, Memory, Rules};
pub use options::{Api, Options, Packing, Shift};
pub use program::{EntryPointLayout, ProgramLayout};
pub use reflect::reflect;
pub use varying::{Signature, patch_constant_function};
