//! The module that the page loads: all that `slangpad-web` exports, every target, and the CPU back end.

mod flags;
mod run;
