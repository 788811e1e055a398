//! A Slang compiler.
