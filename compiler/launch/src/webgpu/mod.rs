//! How a plan reaches WebGPU. The plan keeps CUDA's layout, so that every back end starts from the same bytes and
//! answers with the same bytes; a [`Binding`] says where a resource goes, and how its bytes move on the way.

mod bindings;
mod printing;
mod repack;

use serde::{Deserialize, Serialize};
use slangpad_ir::Module;
use slangpad_layout::{Options, ProgramLayout};
use slangpad_source::Diagnostic;

use crate::{Plan, ResourceId, Sampler};

pub use printing::Printing;
pub use repack::Repack;

/// With a plan and its WGSL, all that a WebGPU runner needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bindings {
    pub list: Vec<Binding>,
    /// `None` if the program does not print.
    pub printing: Option<Printing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub group: u32,
    pub index: u32,
    pub bound: Bound,
    /// The kernels that may use it, as indices into [`Plan::kernels`].
    pub kernels: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Bound {
    Buffer { id: ResourceId, usage: Usage, repack: Repack },
    Texture { id: ResourceId, usage: Usage },
    Sampler(Sampler),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Usage {
    Uniform,
    Read,
    Write,
    ReadWrite,
}

/// Binds a plan that was built for `module`. WGSL has no `printf`, so this also gives the module and the plan a buffer
/// to print into: emit the module afterwards, with the same `options`.
pub fn bind(module: &mut Module, plan: &mut Plan, options: &Options) -> Result<Bindings, Diagnostic> {
    let printing = printing::to_buffer(module, plan)?;
    let layout = ProgramLayout::new(module, options);
    let list = bindings::list(module, &layout, plan, printing.as_ref().map(|(global, it)| (*global, it.buffer)))?;
    Ok(Bindings { list, printing: printing.map(|(_, printing)| printing) })
}
