//! Half-typed and garbled programs must give an answer: code, or an error that has a message. They are made from the
//! project's own programs, and go through one compiler in turn, as a user's keystrokes do.
//!
//! A sample runs by default. `DAMAGE_STRIDE=1` tries every prefix and deletion, and `DAMAGE_ROUNDS` sets how many random
//! mutations follow from `DAMAGE_SEED`. The program being tried is in `damaged-*.slang` under `target/tmp`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use slangpad_compiler::launch::Backend;
use slangpad_compiler::{Compiler, Cursor, Position, Request};

const TARGETS: [&str; 6] = ["cuda", "hlsl", "glsl", "wgsl", "metal", "cpp"];

fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |value| value.parse().expect("a number"))
}

fn programs(folder: &str) -> Vec<String> {
    let pattern = format!("{}/../../{folder}/**/*.slang", env!("CARGO_MANIFEST_DIR"));
    let programs: Vec<_> =
        glob::glob(&pattern).unwrap().map(|path| std::fs::read_to_string(path.unwrap()).unwrap()).collect();
    assert!(!programs.is_empty());
    programs
}

/// Words and single marks, each with the space before it. A comment line stays in one piece.
fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.trim_start().chars().next() {
        let body = rest.trim_start();
        let length = match body.find(|c: char| !c.is_alphanumeric() && c != '_') {
            _ if body.starts_with("//") => body.find('\n').unwrap_or(body.len()),
            Some(0) => first.len_utf8(),
            end => end.unwrap_or(body.len()),
        };
        let (token, after) = rest.split_at(rest.len() - body.len() + length);
        tokens.push(token);
        rest = after;
    }
    tokens
}

/// Compiles a text, and asks the editor's questions where `before` ends.
fn exercise(compiler: &mut Compiler, before: &str, after: &str, turn: usize) {
    let request = Request::new(
        "main.slang",
        &[before, after].concat(),
        &["-target", TARGETS[turn % TARGETS.len()], "-validate-ir"],
    );
    let compiled = compiler.compile(&request);
    for message in &compiled.diagnostics {
        assert!(!message.message.is_empty() && message.code.as_deref() != Some("E99999"), "{}", message.rendered);
    }
    let last_line = before.rsplit('\n').next().unwrap_or_default();
    let position =
        Position { line: before.matches('\n').count() as u32 + 1, column: last_line.encode_utf16().count() as u32 + 1 };
    let cursor = Cursor { file: "main.slang".into(), position };
    match turn % 5 {
        0 => drop(compiler.describe(&request, &cursor)),
        1 => drop(compiler.complete(&request, &cursor)),
        2 => drop(compiler.signature_help(&request, &cursor)),
        _ => drop(compiler.prepare(&request, Backend::Cpu, false)),
    }
}

fn try_all(name: &'static str, cases: impl FnOnce(&mut dyn FnMut(String, String)) + Send + 'static) {
    let work = move || {
        let (mut compiler, mut count, mut failures) = (Compiler::new(), 0, 0);
        let file = |suffix: &str| Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("damaged-{name}{suffix}.slang"));
        cases(&mut |before, after| {
            std::fs::write(file(""), [before.as_str(), &after].concat()).unwrap();
            count += 1;
            if catch_unwind(AssertUnwindSafe(|| exercise(&mut compiler, &before, &after, count))).is_err() {
                std::fs::rename(file(""), file(&format!("-{count}"))).unwrap();
                eprintln!("failed on {} for {}", file(&format!("-{count}")).display(), TARGETS[count % TARGETS.len()]);
                failures += 1;
            }
        });
        println!("{name}: {count} programs");
        assert!(count > 0 && failures == 0, "{failures} of {count} programs broke the compiler");
    };
    std::thread::Builder::new().stack_size(64 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn prefixes_and_deletions_of_the_examples() {
    try_all("cut", |case| {
        for program in programs("examples") {
            let tokens = tokens(&program);
            for at in (0..tokens.len()).step_by(setting("DAMAGE_STRIDE", 41)) {
                case(tokens[..at].concat(), String::new());
                case(tokens[..at].concat(), tokens[at + 1..].concat());
            }
        }
    });
}

#[test]
fn random_mutations_of_the_test_programs() {
    try_all("mutated", |case| {
        let programs = programs("tests");
        let programs: Vec<_> =
            programs.iter().map(|program| tokens(program)).filter(|tokens| !tokens.is_empty()).collect();
        let mut random = fastrand::Rng::with_seed(setting("DAMAGE_SEED", 1) as u64);
        for _ in 0..setting("DAMAGE_ROUNDS", 400) {
            let mut program = random.choice(&programs).unwrap().clone();
            let mut at = 0;
            for _ in 0..random.usize(1..3) {
                at = random.usize(..program.len());
                let donor =
                    if random.usize(..4) > 0 { program.clone() } else { random.choice(&programs).unwrap().clone() };
                // A word in place of a word often leaves a program that gets as far as the back ends.
                let is_word = |token: &str| token.ends_with(|c: char| c.is_alphanumeric());
                let from = (0..8)
                    .map(|_| random.usize(..donor.len()))
                    .find(|&from| is_word(donor[from]) == is_word(program[at]))
                    .unwrap_or(0);
                let length = if random.bool() { 1 } else { random.usize(1..8) };
                program.splice(at..at + usize::from(length == 1), donor[from..].iter().take(length).copied());
            }
            case(program[..at].concat(), program[at..].concat());
        }
    });
}
