//! The compiler's WebAssembly interface.
