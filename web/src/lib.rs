//! The smallest module that translates. `playground/` adds what else the page needs.
//!
//! The bindings that both share are a crate of their own, since one that is also a library is linked without LTO.

pub use slangpad_web_bindings::*;
