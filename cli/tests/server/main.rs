//! `slangpad serve` as its clients see it: each test starts its own servers on loopback.
//!
//! Those that need a GPU or five minutes are ignored: `cargo test --release --test server -- --ignored NAME`.
#![cfg(all(feature = "server", target_os = "linux"))]

mod access;
mod api;
mod cluster;
mod confinement;
mod gpu;
mod harness;
mod limits;
mod links;
mod load;
mod programs;
