//! Rewrites that make a CUDA kernel faster with the same arithmetic.
//!
//! They rely on one thing that the IR does not say: no block is larger, along any axis, than `numthreads` declares.

mod division;
mod outline;
mod ranges;
mod shared_rows;
mod unroll;

pub use division::shorten_divisions;
pub use outline::limit_inlining;
pub use shared_rows::choose_shared_row_lengths;
pub use unroll::{PREFERS_REGISTERS, hint_unrolling};
