//! A whole process, from its start to its exit.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use wait4::Wait4;

use crate::programs::Program;
use crate::table::{Table, median_milliseconds};

pub fn measure(programs: &[Program], slangpad: &Path, peers: &Path) -> Result<()> {
    let mut table = Table::start("Cold: the command line, to CUDA", ["ms", "MB"]);
    for program in programs {
        let theirs = run(Command::new(peers.join("slang/slangc")).args(program.args("cuda")))?;
        let ours = run(Command::new(slangpad).arg("compile").args(program.args("cuda")))?;
        table.row(&program.name, [[theirs.0, ours.0], [theirs.1, ours.1]]);
    }
    table.finish();
    Ok(())
}

/// Milliseconds, and peak megabytes.
pub fn run(command: &mut Command) -> Result<(f64, f64)> {
    let mut peak = 0;
    let milliseconds = median_milliseconds(|_| {
        let used = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
        ensure!(used.status.success(), "{command:?} failed");
        peak = peak.max(used.rusage.maxrss);
        Ok(())
    })?;
    Ok((milliseconds, peak as f64 / 1e6))
}
