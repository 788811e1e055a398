//! The slangpad command.

fn main() {}
