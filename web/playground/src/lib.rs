//! The module that the page loads: the shared bindings, every target, and the CPU back end.

mod flags;
mod run;
