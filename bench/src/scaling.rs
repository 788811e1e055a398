//! Whether cost grows in step with the work: the command line on a program, and on one with ten times as much of
//! something.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::cold;
use crate::programs::{self, Program};

const COUNT: usize = 2_000;

/// What there is more of; then what comes first, what is declared for each, and what the kernel does with each. `@` is
/// its number.
const FAMILIES: [(&str, [&str; 3]); 5] = [
    ("statements", ["", "", "value = value * 1.5 + values[id + @];"]),
    ("functions", ["", "float step@(float x) { return x * x + @; }", "value = step@(value);"]),
    ("instantiations", ["float scaled<let N : int>(float x) { return x * N; }", "", "value = scaled<@>(value);"]),
    ("overloads", ["", "struct S@ { float a; } float read(S@ s) { return s.a + @; }", "value = read(S@(value));"]),
    ("macro expansions", ["#define MAD(x, y) ((x) * (y) + 1)", "", "value = MAD(value, MAD(value, @));"]),
];

pub fn measure(slangpad: &Path, scratch: &Path) -> Result<()> {
    let cost = |text: String| {
        let program = Program::write(scratch, "scaled", text)?;
        cold::run(Command::new(slangpad).arg("compile").args(program.args("cuda")))
    };
    let base = cost(kernel(["", "", ""], 0))?;
    println!("\n### Ten times the work, to CUDA, less the cost of an empty kernel\n");
    println!("| {COUNT}, then {} | ms | ms | ratio | MB | MB | ratio |\n|---|{}", 10 * COUNT, "--:|".repeat(6));
    let row = |name: &str, make: &dyn Fn(usize) -> String| {
        let [small, large] = [cost(make(COUNT))?, cost(make(10 * COUNT))?].map(|it| [it.0 - base.0, it.1 - base.1]);
        let cells = [0, 1].map(|at| format!(" {:.1} | {:.1} | {:.1}x |", small[at], large[at], large[at] / small[at]));
        println!("| {name} |{}", cells.concat());
        Ok(())
    };
    row("lines of a mixed program", &programs::pipeline)?;
    FAMILIES.into_iter().try_for_each(|(name, parts)| row(name, &|count| kernel(parts, count)))
}

fn kernel([head, declaration, statement]: [&str; 3], count: usize) -> String {
    let [declarations, statements] = [declaration, statement].map(|text| programs::repeated(text, count));
    format!(
        "RWStructuredBuffer<float> values;\n{head}\n{declarations}[numthreads(64, 1, 1)]\n\
         void computeMain(uint id: SV_DispatchThreadID)\n{{\nfloat value = values[id];\n{statements}values[id] = value;\n}}\n"
    )
}
