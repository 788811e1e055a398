//! Hover and completion, at places all over a program that has just been edited.

use std::time::Instant;

use anyhow::{Result, ensure};
use slangpad_compiler::{Compiler, Cursor, Position, Request, Symbol};

use crate::programs::Program;

const PLACES: usize = 200;

type Query = fn(&mut Compiler, &Request, &Cursor) -> Vec<Symbol>;

pub fn measure(programs: &[Program]) -> Result<()> {
    println!("\n### Editor queries, ms\n");
    println!("| program | hover: median | 95th percentile | completion: median | 95th percentile |");
    println!("|---|{}", "--:|".repeat(4));
    let mut compiler = Compiler::new();
    for program in programs {
        print!("| {} |", program.name);
        for query in [Compiler::describe as Query, Compiler::complete] {
            let (mut times, mut answers) = (Vec::new(), 0);
            for (edit, position) in places(&program.text).enumerate() {
                let request = Request::new(&program.path, &format!("{}\n// {edit}\n", program.text), &[]);
                let start = Instant::now();
                answers += query(&mut compiler, &request, &Cursor { file: program.path.clone(), position }).len();
                times.push(start.elapsed().as_secs_f64() * 1e3);
            }
            ensure!(answers > 0, "no query about {} had an answer", program.name);
            times.sort_by(f64::total_cmp);
            print!(" {:.2} | {:.2} |", times[times.len() / 2], times[times.len() * 95 / 100]);
        }
        println!();
    }
    Ok(())
}

/// Evenly spread ends of the last word of a line of code.
fn places(text: &str) -> impl Iterator<Item = Position> {
    let place = |(line, text): (u32, &str)| {
        let last = text.split("//").next()?.rfind(|letter: char| letter.is_ascii_alphabetic())?;
        Some(Position { line, column: last as u32 + 2 })
    };
    let all: Vec<_> = (1..).zip(text.lines()).filter_map(place).collect();
    (0..PLACES).filter_map(move |index| all.get(index * all.len() / PLACES).copied())
}
