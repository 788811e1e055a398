//! The programs to time: those in programs/, and two large ones made from a template.

use std::path::Path;

use anyhow::{Result, ensure};

const ENTRY_POINT: &str = "computeMain";

/// Each copy has `@` replaced by its number.
const TEMPLATE: &str = include_str!("../programs/stage.template");

pub struct Program {
    /// With the number of lines.
    pub name: String,
    pub path: String,
    pub text: String,
}

impl Program {
    /// The command line, the same for both compilers.
    pub fn args<'a>(&'a self, target: &'a str) -> Vec<&'a str> {
        let mut args = vec![&self.path, "-target", target, "-entry", ENTRY_POINT, "-stage", "compute"];
        // Neither compiler then runs spirv-opt.
        args.extend((target == "spirv").then_some("-O0"));
        args
    }
}

/// The programs whose names hold `pattern`, shortest first. The large ones are written into `scratch`.
pub fn all(scratch: &Path, pattern: &str) -> Result<Vec<Program>> {
    let mut paths: Vec<_> =
        glob::glob(&format!("{}/bench/programs/*.slang", crate::ROOT))?.collect::<Result<_, _>>()?;
    for (name, lines) in [("large", 2_000), ("huge", 20_000)] {
        let path = scratch.join(name).with_extension("slang");
        std::fs::write(&path, pipeline(lines / (TEMPLATE.lines().count() + 1)))?;
        paths.push(path);
    }
    let mut programs = Vec::new();
    for path in paths {
        let text = std::fs::read_to_string(&path)?;
        let name = format!("{} ({} lines)", path.file_stem().unwrap_or_default().display(), text.lines().count());
        programs.push(Program { name, path: path.display().to_string(), text });
    }
    programs.retain(|program| program.name.contains(pattern));
    programs.sort_by_key(|program| program.text.len());
    ensure!(!programs.is_empty(), "no program's name holds `{pattern}`");
    Ok(programs)
}

/// A kernel that passes a value through `count` stages, each with types and functions of its own.
fn pipeline(count: usize) -> String {
    let stages: String = (0..count).map(|stage| TEMPLATE.replace('@', &stage.to_string())).collect();
    let calls: String = (0..count).map(|stage| format!("    value = stage{stage}(value, id);\n")).collect();
    format!(
        "RWStructuredBuffer<float4> values;\n\
         interface IFilter {{ float4 apply(float4 value); }}\n\
         float4 twice<F : IFilter>(F filter, float4 value) {{ return filter.apply(filter.apply(value)); }}\n\
         {stages}[numthreads(64, 1, 1)]\n\
         void {ENTRY_POINT}(uint id: SV_DispatchThreadID)\n{{\n    float4 value = values[id];\n\
         {calls}    values[id] = value;\n}}\n"
    )
}
