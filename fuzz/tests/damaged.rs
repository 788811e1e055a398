//! Half-typed and garbled programs must give an answer: code, or an error that has a message. They are made from the
//! project's own programs, and go through one compiler in turn, as a user's keystrokes do.
//!
//! A sample runs by default. `DAMAGE_STRIDE=1` tries every prefix and deletion. The program being tried is in
//! `damaged-*.slang` under `target/tmp`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::thread::JoinHandle;

use slangpad_compiler::Compiler;
use slangpad_fuzz::damage::{graft, tokens};
use slangpad_fuzz::targets;

fn programs(folder: &str) -> Vec<String> {
    let pattern = format!("{}/../{folder}/**/*.slang", env!("CARGO_MANIFEST_DIR"));
    glob::glob(&pattern).unwrap().map(|path| std::fs::read_to_string(path.unwrap()).unwrap()).collect()
}

/// Tries each case: the tokens before the cursor, and those after it.
fn try_all(name: String, cases: impl FnOnce(&mut dyn FnMut(&[&str], &[&str])) + Send + 'static) -> JoinHandle<()> {
    let work = move || {
        let (mut compiler, mut count, mut failures) = (Compiler::new(), 0, 0);
        let file = |suffix: &str| Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("damaged-{name}{suffix}.slang"));
        cases(&mut |before, after| {
            let (text, at) = ([before, after].concat().concat(), before.concat().len());
            std::fs::write(file(""), &text).unwrap();
            count += 1;
            if catch_unwind(AssertUnwindSafe(|| targets::compile(&mut compiler, &text, at, count))).is_err() {
                std::fs::rename(file(""), file(&format!("-{count}"))).unwrap();
                eprintln!("failed on {}", file(&format!("-{count}")).display());
                failures += 1;
            }
        });
        println!("{name}: {count} programs");
        assert!(count > 0 && failures == 0, "{failures} of {count} programs broke the compiler");
    };
    std::thread::Builder::new().stack_size(64 << 20).spawn(work).unwrap()
}

#[test]
fn prefixes_and_deletions_of_the_examples() {
    let stride = std::env::var("DAMAGE_STRIDE").map_or(41, |stride| stride.parse().unwrap());
    let examples = programs("examples");
    let cores = std::thread::available_parallelism().unwrap().get().min(examples.len());
    let share = |core| {
        let programs = Vec::from_iter(examples.iter().skip(core).step_by(cores).cloned());
        try_all(format!("cut{core}"), move |case| {
            for program in programs {
                let tokens = tokens(&program);
                for at in (0..tokens.len()).step_by(stride) {
                    case(&tokens[..at], &[]);
                    case(&tokens[..at], &tokens[at + 1..]);
                }
            }
        })
    };
    Vec::from_iter((0..cores).map(share)).into_iter().for_each(|thread| thread.join().unwrap());
}

#[test]
fn random_mutations_of_the_test_programs() {
    let thread = try_all("mutated".to_owned(), |case| {
        let programs = programs("tests");
        let programs: Vec<_> = programs.iter().map(|program| tokens(program)).collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..400 {
            let own = random.choice(&programs).unwrap();
            let donor = if random.usize(..4) > 0 { own } else { random.choice(&programs).unwrap() };
            let mut program = own.clone();
            let at = graft(&mut program, donor, &mut random);
            case(&program[..at], &program[at..]);
        }
    });
    thread.join().unwrap();
}

#[test]
fn the_fuzzers_other_targets_accept_the_test_programs() {
    for program in programs("tests") {
        targets::preprocess(&program);
        targets::parse(&program);
    }
    targets::test_input(&mut Compiler::new(), "set scene.shape = new Square{2.0}\nset result = out ubuffer(count=1)");
}
