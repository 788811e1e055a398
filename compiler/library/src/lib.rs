//! The standard library's Slang source and its index.
