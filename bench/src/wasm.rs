//! Both compilers as WebAssembly, each in a fresh Node process that runs wasm.mts.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::output;
use crate::programs::Program;
use crate::table::Table;

/// The reference takes many seconds for each compile of a longer program.
const MAX_LINES: usize = 5_000;

pub fn measure(programs: &[Program], root: &Path, peers: &Path) -> Result<()> {
    let package = root.join("web/pkg");
    ensure!(package.is_dir(), "there is no web/pkg to time: run scripts/build-page first");
    output(Command::new("npx").args(["--no", "--", "tsc", "-p", "bench"]).current_dir(root))?;

    let mut table = Table::start("WebAssembly in Node, to HLSL", ["ms from loading to a result", "ms after an edit"]);
    for program in programs.iter().filter(|program| program.text.lines().count() <= MAX_LINES) {
        let run = |compiler: &str, folder: &Path| -> Result<[f64; 2]> {
            let script = root.join("target/bench/wasm.mjs");
            let mut samples: [[f64; 2]; 3] = Default::default();
            for sample in &mut samples {
                let printed = output(Command::new("node").arg(&script).arg(compiler).arg(folder).arg(&program.path))?;
                *sample = serde_json::from_str(&printed)?;
            }
            Ok([0, 1].map(|column| {
                samples.sort_by(|a, b| a[column].total_cmp(&b[column]));
                samples[1][column]
            }))
        };
        let (theirs, ours) = (run("reference", &peers.join("slang-wasm"))?, run("slangpad", &package)?);
        table.row(&program.name, [[theirs[0], ours[0]], [theirs[1], ours[1]]]);
    }
    table.finish();
    Ok(())
}
