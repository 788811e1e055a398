//! Times slangpad beside the reference compiler, and prints Markdown tables. See README.md.

mod cases;
mod cold;
mod cpu;
mod gpu;
mod programs;
mod ptx;
mod reference;
mod table;
mod warm;
mod wasm;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Times slangpad beside the reference compiler.
#[derive(Parser)]
struct Args {
    /// The folder that holds slang/, cuda/ and slang-wasm/
    peers: PathBuf,
    /// What to measure
    #[arg(long, value_delimiter = ',', default_value = "cold,warm,ptx,wasm,cpu,kernels,agreement")]
    only: Vec<Measurement>,
    /// Only the programs whose names hold this text
    #[arg(long = "match", default_value = "")]
    pattern: String,
    /// The targets of the warm compiles
    #[arg(long, value_delimiter = ',', default_value = "cuda,hlsl,glsl,wgsl,spirv,metal,cpp")]
    targets: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Measurement {
    Cold,
    Warm,
    Ptx,
    Wasm,
    Cpu,
    Kernels,
    Agreement,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let times_host = args.only.iter().any(|it| !matches!(it, Measurement::Kernels | Measurement::Agreement));
    ensure!(
        !(times_host && cfg!(debug_assertions)),
        "a debug build would not give true figures: use `cargo run --release`"
    );
    let peers = std::path::absolute(&args.peers)?;
    let scratch = tempfile::tempdir()?;
    let wants = |measurement| args.only.contains(&measurement);
    let compiles = [Measurement::Cold, Measurement::Warm, Measurement::Ptx, Measurement::Wasm].into_iter().any(wants);
    let programs = if compiles { programs::all(scratch.path(), &args.pattern)? } else { Vec::new() };

    // This comes first because a child's peak memory starts from that of its parent, which is still small.
    if wants(Measurement::Cold) {
        output(Command::new(env!("CARGO")).args(["build", "--release", "-p", "slangpad"]).current_dir(ROOT))?;
        cold::measure(&programs, &std::env::current_exe()?.with_file_name("slangpad"), &peers)?;
    }
    if wants(Measurement::Warm) || wants(Measurement::Ptx) {
        let mut compilers = warm::Compilers::new(&peers)?;
        if wants(Measurement::Warm) {
            compilers.measure(&programs, &args.targets)?;
        }
        if wants(Measurement::Ptx) {
            ptx::measure(&mut compilers, &programs, &peers, scratch.path())?;
        }
    }
    if wants(Measurement::Wasm) {
        wasm::measure(&programs, Path::new(ROOT), &peers)?;
    }
    if wants(Measurement::Cpu) {
        cpu::measure(&peers, &args.pattern, scratch.path())?;
    }
    if wants(Measurement::Kernels) {
        gpu::measure_kernels(&peers, &args.pattern)?;
    }
    if wants(Measurement::Agreement) {
        gpu::check_agreement(&peers, &args.pattern)?;
    }
    Ok(())
}

/// What a command prints, if it succeeds.
fn output(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    let [printed, complaint] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    ensure!(output.status.success(), "{command:?} failed:\n{printed}{complaint}");
    Ok(printed.into_owned())
}
