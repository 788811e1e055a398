//! Name lookup and type checking.
