//! From Slang to PTX: a warm compile to CUDA, and then the same NVRTC on each compiler's output.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use slangpad_cuda::nvrtc;

use crate::programs::Program;
use crate::table::{Table, median_milliseconds};
use crate::warm::Compilers;

/// NVRTC takes minutes over longer programs, whichever compiler wrote them.
const MOST_LINES: usize = 500;

pub fn measure(compilers: &mut Compilers, programs: &[Program], peers: &Path, scratch: &Path) -> Result<()> {
    let nvrtc = nvrtc::Search { path: Some(peers.join("cuda/lib")), ..Default::default() }.load()?;
    let to_ptx = |code: &str, call: usize, flags: &[String]| {
        let options = nvrtc::Options { flags: flags.to_vec(), ..Default::default() };
        let compilation = nvrtc.compile(&format!("{code}\n// {call}\n"), &options)?;
        let error = compilation.messages.iter().find(|message| message.is_error);
        ensure!(compilation.output.is_some(), "NVRTC failed: {error:?}");
        Ok(())
    };
    let mut table = Table::start("Warm: from Slang to PTX, with the same NVRTC", ["ms", "ms, its prelude precompiled"]);
    for program in programs.iter().filter(|program| program.text.lines().count() <= MOST_LINES) {
        let whole = crate::output(Command::new(peers.join("slang/slangc")).args(program.args("cuda")))?;
        let mut flags = Vec::from_iter(program.text.contains("half").then(|| "-DSLANG_CUDA_ENABLE_HALF".to_owned()));
        let theirs = |code: &str, flags: &[String]| {
            median_milliseconds(|call| {
                compilers.reference.compile(&program.args("cuda"))?;
                to_ptx(code, call, flags)
            })
        };
        let plain = theirs(&whole, &flags)?;

        // NVRTC precompiles only what is included. It does so in the first call, which is not counted.
        let (prelude, rest) = whole.split_at(whole.find("\n#line ").context("slangc wrote no `#line`")?);
        let folder = tempfile::tempdir_in(scratch)?;
        std::fs::write(folder.path().join("prelude.h"), prelude)?;
        let folder_name = folder.path().display();
        flags.extend(["--pch".into(), format!("--pch-dir={folder_name}"), format!("--include-path={folder_name}")]);
        let precompiled = theirs(&format!("#include \"prelude.h\"{rest}"), &flags)?;

        let ours = median_milliseconds(|call| to_ptx(&compilers.compile_edited(program, "cuda")?.code, call, &[]))?;
        table.row(&program.name, [[plain, ours], [precompiled, ours]]);
    }
    table.finish();
    Ok(())
}
