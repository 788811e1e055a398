//! Memory layout, bindings and reflection.
