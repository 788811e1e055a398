//! Capabilities: what code needs of a target, a stage, a version and extensions, and what a compile provides.
//!
//! A [`Requirement`] is a set of alternatives, one for each target. A [`Platform`] is one target and stage with the
//! versions and extensions that the flags turn on.

mod atom;
mod names;
mod platform;
mod requirement;

pub use atom::{PAYLOAD_QUALIFIERS, Stage, Target};
pub use platform::Platform;
pub use requirement::{Requirement, Shortfall};
