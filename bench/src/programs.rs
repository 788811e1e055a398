//! The programs to time: those in programs/, and two large ones made from a template.

use std::path::Path;

use anyhow::{Result, ensure};
use slangpad_compiler::{Compiler, Request};

const ENTRY_POINT: &str = "computeMain";

const TEMPLATE: &str = include_str!("../programs/stage.template");

pub struct Program {
    /// With the number of lines.
    pub name: String,
    pub path: String,
    pub text: String,
    entry_point: String,
}

impl Program {
    fn read(path: &Path) -> Result<Program> {
        let text = String::from_utf8_lossy(&std::fs::read(path)?).into_owned();
        let name = format!("{} ({} lines)", path.file_stem().unwrap_or_default().display(), text.lines().count());
        // The compiler is not asked about the usual programs, since its memory would count towards a child's peak.
        let marked = || Compiler::new().compile(&Request::new("", &text, &[])).entry_points.pop();
        let entry_point = (!text.contains(ENTRY_POINT)).then(marked).flatten().map_or(ENTRY_POINT.into(), |it| it.name);
        Ok(Program { name, path: path.display().to_string(), text, entry_point })
    }

    pub fn write(folder: &Path, name: &str, text: String) -> Result<Program> {
        let path = folder.join(name).with_extension("slang");
        std::fs::write(&path, text)?;
        Program::read(&path)
    }

    /// The command line, the same for both compilers.
    pub fn args<'a>(&'a self, target: &'a str) -> Vec<&'a str> {
        let mut args = vec![&self.path, "-target", target, "-entry", &self.entry_point, "-stage", "compute"];
        // Neither compiler then runs spirv-opt.
        args.extend((target == "spirv").then_some("-O0"));
        args
    }
}

/// The programs that `files` matches, or else the usual ones, whose names hold `pattern`, shortest first. The large
/// ones are written into `scratch`.
pub fn all(scratch: &Path, files: Option<&str>, pattern: &str) -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    for path in glob::glob(files.unwrap_or(&format!("{}/bench/programs/*.slang", crate::ROOT)))? {
        programs.push(Program::read(&path?)?);
    }
    for (name, lines) in [("large", 2_000), ("huge", 20_000)].into_iter().filter(|_| files.is_none()) {
        programs.push(Program::write(scratch, name, pipeline(lines))?);
    }
    programs.retain(|program| program.name.contains(pattern));
    programs.sort_by_key(|program| program.text.len());
    ensure!(!programs.is_empty(), "no program's name holds `{pattern}`");
    Ok(programs)
}

/// A line or more for each number below `count`, which stands in place of `@`.
pub fn repeated(text: &str, count: usize) -> String {
    (0..count).filter(|_| !text.is_empty()).map(|number| text.replace('@', &number.to_string()) + "\n").collect()
}

/// A kernel of about this many lines, which passes a value through stages, each with types and functions of its own.
pub fn pipeline(lines: usize) -> String {
    let count = lines / (TEMPLATE.lines().count() + 1);
    let stages = repeated(TEMPLATE.strip_suffix('\n').unwrap_or(TEMPLATE), count);
    let calls = repeated("    value = stage@(value, id);", count);
    format!(
        "RWStructuredBuffer<float4> values;\n\
         interface IFilter {{ float4 apply(float4 value); }}\n\
         float4 twice<F : IFilter>(F filter, float4 value) {{ return filter.apply(filter.apply(value)); }}\n\
         {stages}[numthreads(64, 1, 1)]\n\
         void {ENTRY_POINT}(uint id: SV_DispatchThreadID)\n{{\n    float4 value = values[id];\n\
         {calls}    values[id] = value;\n}}\n"
    )
}
