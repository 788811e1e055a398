//! Clean-ups and normalisations that lowering, differentiation and the back ends all use.

mod dead_code;
mod fold;
mod inline;
mod variables;

pub use dead_code::remove_dead_code;
pub use fold::fold;
pub use inline::{expand_choices, inline_call};
pub use variables::promote_variables;
