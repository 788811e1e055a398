//! Both compilers in this process, with their libraries loaded.

use std::path::Path;

use anyhow::{Result, bail};
use slangpad_compiler::{Compiled, Compiler, Request};

use crate::programs::Program;
use crate::reference::Reference;
use crate::table::{Table, median_milliseconds};

pub struct Compilers {
    pub reference: Reference,
    ours: Compiler,
    edits: usize,
}

impl Compilers {
    pub fn new(peers: &Path) -> Result<Compilers> {
        Ok(Compilers { reference: Reference::load(peers)?, ours: Compiler::new(), edits: 0 })
    }

    /// Compiles a text that our compiler has never seen, so that nothing of the program is cached.
    pub fn compile_edited(&mut self, program: &Program, target: &str) -> Result<Compiled> {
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
                match median_milliseconds(|_| self.compile_edited(program, target).map(drop)) {
                    Ok(ours) => table.row(&format!("{}, {target}", program.name), [[theirs, ours]]),
                    Err(error) => eprintln!("slangpad cannot take {} to {target}: {error}", program.name),
                }
            }
        }
        table.finish();
        Ok(())
    }
}
