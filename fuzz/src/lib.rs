//! Inputs that nobody wrote, and what must hold for any input.

pub mod damage;
pub mod generate;
pub mod targets;
