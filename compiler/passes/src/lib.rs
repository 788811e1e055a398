//! Rewrites of the IR that back ends share. Each takes a valid module to a valid module of the same meaning, in time
//! linear in its size.

mod active_mask;
pub mod effects;
mod exits;
pub mod guard;
mod inline;
mod pipeline;
mod scalarize;
pub mod shading;
mod simplify;
mod statics;
pub mod storage;
mod storage_blocks;
mod structure;
pub mod tuning;

pub use active_mask::thread_active_mask;
pub use exits::exits_to_flags;
pub use inline::inline;
pub use pipeline::{Observer, Pipeline, called_functions, for_each_function};
pub use scalarize::scalarize;
pub use simplify::{simplify, simplify_grown};
pub use statics::statics_to_locals;
pub use storage_blocks::storage_blocks_to_buffers;
pub use structure::switch_to_branches;
