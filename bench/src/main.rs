//! Times slangpad beside the reference compiler, and prints Markdown tables. See README.md.

mod cases;
mod cold;
mod cpu;
mod editor;
mod gpu;
mod programs;
mod ptx;
mod reference;
mod scaling;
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
    #[arg(long, value_delimiter = ',', default_value = "cold,scaling,warm,editor,ptx,wasm,cpu,kernels,agreement")]
    only: Vec<Measurement>,
    /// Compile the files that this pattern matches, in place of the usual programs
    #[arg(long)]
    files: Option<String>,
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
    Scaling,
    Warm,
    Editor,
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
    let compiles = [Measurement::Cold, Measurement::Warm, Measurement::Editor, Measurement::Ptx, Measurement::Wasm];
    let programs = match compiles.into_iter().any(wants) {
        true => programs::all(scratch.path(), args.files.as_deref(), &args.pattern)?,
        false => Vec::new(),
    };

    // These come first because a child's peak memory starts from that of its parent, which is still small.
    let slangpad = std::env::current_exe()?.with_file_name("slangpad");
    if wants(Measurement::Cold) || wants(Measurement::Scaling) {
        let build = ["build", "--release", "-p", "slangpad", "-p", "slangpad-bench"];
        output(Command::new(env!("CARGO")).args(build).current_dir(ROOT))?;
    }
    if wants(Measurement::Cold) {
        cold::measure(&programs, &slangpad, &peers)?;
    }
    if wants(Measurement::Scaling) {
        scaling::measure(&slangpad, scratch.path())?;
    }
    if wants(Measurement::Editor) {
        editor::measure(&programs)?;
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
