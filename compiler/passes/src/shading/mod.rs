//! The passes that only the shading languages need: HLSL, GLSL and WGSL.

mod addresses;
mod arithmetic;
mod atomics;
mod byte_address;
mod composites;
mod empty;
mod handles;
mod heaps;
pub mod marks;
mod narrow_types;
mod parameters;
mod payloads;
mod pointer_arguments;
mod retype;
mod semantics;
mod signature;
mod specialize;
mod split;
mod stage_io;
mod system_values;

pub use addresses::addresses_to_integers;
pub use arithmetic::legalize_arithmetic;
pub use atomics::{atomics_to_loops, declare_atomic_memory};
pub use byte_address::index_bytes_as_words;
pub use empty::remove_empty_values;
pub use handles::resolve_resources;
pub use heaps::declare_descriptor_heaps;
pub use narrow_types::{is_odd_matrix, replace_narrow_types};
pub use parameters::bind_parameters;
pub use payloads::declare_payloads;
pub use pointer_arguments::copy_pointer_arguments;
pub use semantics::complete_semantics;
pub use signature::globals_to_signature;
pub use specialize::{Passable, specialize_arguments};
pub use stage_io::declare_stage_io;
