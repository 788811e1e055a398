//! The launch plan and the run result that all back ends share.
