//! Has Cargo rebuild this crate when the page that it embeds is built, rebuilt or removed.

use std::fs;
use std::time::SystemTime;

const PAGE: &str = "../dist";

fn main() {
    // To Cargo, a path that is missing or is newer than this run has changed, which would mean a rebuild every time.
    if fs::create_dir(PAGE).is_ok() {
        let _ = fs::File::open(PAGE).and_then(|folder| folder.set_modified(SystemTime::UNIX_EPOCH));
    }
    // A debug build reads the page from disk.
    let is_embedded = std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none();
    println!("cargo::rerun-if-changed={}", if is_embedded { PAGE } else { "build.rs" });
}
