//! Has Cargo rebuild this crate when the page that it embeds is built, rebuilt or removed. Under `cargo install --git`,
//! where nobody could have built the page first, it builds that too.

use std::path::Path;
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs};

const PAGE: &str = "../dist";
/// Cargo leaves this file in the checkouts that it makes.
const CARGO_CHECKOUT: &str = "../.cargo-ok";

fn main() {
    if Path::new(CARGO_CHECKOUT).exists()
        && !Path::new(PAGE).join("index.html").exists()
        && let Err(log) = build_page()
    {
        eprintln!("{log}");
        println!("cargo::error=cannot build the page: {}", log.lines().last().unwrap_or_default());
    }
    // To Cargo, a path that is missing or is newer than this run has changed, which would mean a rebuild every time.
    if fs::create_dir(PAGE).is_ok() {
        let _ = fs::File::open(PAGE).and_then(|folder| folder.set_modified(SystemTime::UNIX_EPOCH));
    }
    // A debug build reads the page from disk.
    let is_embedded = env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none();
    println!("cargo::rerun-if-changed={}", if is_embedded { PAGE } else { "build.rs" });
}

fn build_page() -> Result<(), String> {
    let mut command = Command::new("bash");
    command.arg("../scripts/build-page");
    // These describe the build that is running, and would take the place of the settings for WebAssembly.
    for name in ["CARGO", "CARGO_ENCODED_RUSTFLAGS", "CARGO_TARGET_DIR", "RUSTC", "RUSTDOC", "RUSTFLAGS"] {
        command.env_remove(name);
    }
    let output = command.output().map_err(|error| format!("cannot run bash: {error}"))?;
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into_owned()) }
}
