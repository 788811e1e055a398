//! Clean-ups and normalisations that lowering, differentiation and the back ends all use.

mod dead_code;
mod fold;
mod forwarding;
mod inline;
mod parts;
mod variables;

pub use dead_code::{remove_dead_code, remove_unneeded_code};
pub use fold::fold;
pub use forwarding::forward_stores;
pub use inline::{expand_choices, inline_call};
pub use parts::simplify_parts;
pub use variables::promote_variables;
