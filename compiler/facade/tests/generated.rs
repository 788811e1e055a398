//! Generated programs give the same result before and after the passes, and as C++ and CUDA built for the host.
//!
//! `SLANGPAD_SEEDS=10000 cargo test -p slangpad-compiler --test generated` tries more of them.

#[path = "programs/native/mod.rs"]
mod native;

use std::ops::Range;

use slangpad_compiler::launch::{Backend, Frame, Plan, RunResult};
use slangpad_compiler::{Compiler, Program, Request, RunOptions, Session};
use slangpad_emit::Target;
use slangpad_fuzz::generate::typed::{self, THREADS};
use slangpad_ir::Module;

const SEEDS_IN_A_FILE: u64 = 10;

/// Compares a result with the interpreter's before any pass. The text says how it was got.
type Compare<'c> = &'c dyn Fn(&str, RunResult);

/// Gives each file to `check`, on all cores.
fn for_each_file(default_seeds: u64, check: fn(&mut Compiler, &Request, &Program, Compare)) {
    let count = std::env::var("SLANGPAD_SEEDS").map_or(default_seeds, |seeds| seeds.parse().unwrap());
    let cores = std::thread::available_parallelism().unwrap().get();
    let share = |core| {
        let mut compiler = Compiler::new();
        for first in (0..count).step_by(SEEDS_IN_A_FILE as usize).skip(core).step_by(cores) {
            let seeds = first..first + SEEDS_IN_A_FILE;
            let request = Request::new("main.slang", &typed::file(seeds.clone()), &["-validate-ir"]);
            let prepared = compiler.prepare(&request, Backend::Cpu, false);
            if let Some(error) = prepared.compiled.diagnostics.iter().find(|message| message.is_error()) {
                panic!("seeds {seeds:?}: {}", error.rendered);
            }
            let program = prepared.program.unwrap();
            let expected = interpret(&program.module, &program.plan);
            check(&mut compiler, &request, &program, &|how, found| compare(seeds.clone(), &expected, &found, how));
        }
    };
    std::thread::scope(|scope| {
        for core in 0..cores {
            std::thread::Builder::new().stack_size(64 << 20).spawn_scoped(scope, move || share(core)).unwrap();
        }
    });
}

fn interpret(module: &Module, plan: &Plan) -> RunResult {
    let mut session = Session::new(module, plan.clone(), RunOptions { check: true, ..RunOptions::default() }).unwrap();
    session.run(&Frame::default()).unwrap();
    assert!(session.reports().is_empty(), "{:?}", session.reports());
    session.result()
}

fn compare(seeds: Range<u64>, expected: &RunResult, found: &RunResult, how: &str) {
    let [expected, found] = [expected, found].map(|result| result.buffers[0].bytes.chunks(4 * THREADS));
    assert_eq!(found.len(), seeds.clone().count());
    for ((seed, expected), found) in seeds.zip(expected).zip(found) {
        assert_eq!(expected, found, "seed {seed} differs {how}");
    }
}

#[test]
fn the_passes_keep_the_result() {
    for_each_file(60, |_, _, program, compare| {
        let options = slangpad_emit::Options::new(Target::Cuda, Default::default());
        let mut passes = 0;
        // The printer that follows may refuse, since the module has the interpreter's primitives.
        _ = slangpad_emit::emit_observed(program.module.clone(), &options, &mut |pass, module| {
            slangpad_ir::validate(module).unwrap();
            compare(&format!("after `{pass}`"), interpret(module, &program.plan));
            passes += 1;
        });
        assert!(passes > 5);
    });
}

#[test]
fn the_hosts_compiler_gives_the_same_result() {
    for_each_file(30, |compiler, request, _, compare| {
        for target in ["cuda", "cpp"] {
            let request = Request { args: vec!["-target".to_owned(), target.to_owned()], ..request.clone() };
            compare(&format!("as {target}"), native::run(compiler, &request).unwrap().expect("the host can run it"));
        }
    });
}
