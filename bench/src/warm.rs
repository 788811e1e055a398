//! Both compilers in this process, with their libraries loaded; and NVRTC after them.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail, ensure};
use slangpad_compiler::{Compiled, Compiler, Request};
use slangpad_cuda::nvrtc;

use crate::programs::Program;
use crate::reference::Reference;
use crate::table::{Table, median_milliseconds};

/// NVRTC takes minutes over longer programs, whichever compiler wrote them.
const MAX_PTX_LINES: usize = 500;

pub struct Compilers {
    reference: Reference,
    ours: Compiler,
    edits: usize,
}

impl Compilers {
    pub fn new(peers: &Path) -> Result<Compilers> {
        Ok(Compilers { reference: Reference::load(peers)?, ours: Compiler::new(), edits: 0 })
    }

    /// Compiles a text that our compiler has never seen, so that nothing of the program is cached.
    fn compile_edited(&mut self, program: &Program, target: &str) -> Result<Compiled> {
        self.edits += 1;
        let text = format!("{}\nstatic const int edit = {};\n", program.text, self.edits);
        let compiled = self.ours.compile(&Request::new(&program.path, &text, &program.args(target)));
        match compiled.diagnostics.iter().find(|message| message.is_error()) {
            Some(error) => bail!("{}", error.rendered),
            None => Ok(compiled),
        }
    }

    pub fn measure(&mut self, programs: &[Program], targets: &[String]) -> Result<()> {
        let mut table = Table::start("Warm: a compile after an edit", ["ms"]);
        for program in programs {
            for target in targets {
                let Ok(theirs) = median_milliseconds(|_| self.reference.compile(&program.args(target))) else {
                    eprintln!("The reference cannot take {} to {target}.", program.name);
                    continue;
                };
                let ours = median_milliseconds(|_| self.compile_edited(program, target).map(drop))?;
                table.row(&format!("{}, {target}", program.name), [[theirs, ours]]);
            }
        }
        table.finish();
        Ok(())
    }

    pub fn measure_ptx(&mut self, programs: &[Program], peers: &Path) -> Result<()> {
        let nvrtc = nvrtc::Search { path: Some(peers.join("cuda/lib")), ..Default::default() }.load()?;
        let to_ptx = |code: &str, call: usize, flags: &[String]| {
            let options = nvrtc::Options { flags: flags.to_vec(), ..Default::default() };
            let compilation = nvrtc.compile(&format!("{code}\n// {call}\n"), &options)?;
            let error = compilation.messages.iter().find(|message| message.is_error);
            ensure!(compilation.output.is_some(), "NVRTC failed: {error:?}");
            Ok(())
        };
        let mut table = Table::start("Warm: from Slang to PTX, with the same NVRTC", ["ms"]);
        for program in programs.iter().filter(|program| program.text.lines().count() <= MAX_PTX_LINES) {
            let their_code = crate::output(Command::new(peers.join("slang/slangc")).args(program.args("cuda")))?;
            let uses_half = program.text.contains("half");
            let their_flags = Vec::from_iter(uses_half.then(|| "-DSLANG_CUDA_ENABLE_HALF".to_owned()));
            let theirs = median_milliseconds(|call| {
                self.reference.compile(&program.args("cuda"))?;
                to_ptx(&their_code, call, &their_flags)
            })?;
            let ours = median_milliseconds(|call| to_ptx(&self.compile_edited(program, "cuda")?.code, call, &[]))?;
            table.row(&program.name, [[theirs, ours]]);
        }
        table.finish();
        Ok(())
    }
}
