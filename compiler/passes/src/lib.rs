//! Rewrites of the IR that back ends share.
