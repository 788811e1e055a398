//! libFuzzer over the target that `FUZZ_TARGET` names. One binary serves them all, since the build takes minutes.

#![no_main]

use std::cell::RefCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use fastrand::Rng;
use libfuzzer_sys::{fuzz_crossover, fuzz_mutator, fuzz_target, fuzzer_mutate};
use slangpad_compiler::Compiler;
use slangpad_fuzz::{damage, targets};

thread_local!(static COMPILER: RefCell<Compiler> = RefCell::default());

static TARGET: LazyLock<fn(&str)> = LazyLock::new(|| match std::env::var("FUZZ_TARGET").as_deref() {
    Ok("preprocess") => targets::preprocess,
    Ok("parse") => targets::parse,
    Ok("compile") => compile,
    Ok("test-input") => |text| COMPILER.with_borrow_mut(|compiler| targets::test_input(compiler, text)),
    _ => panic!("FUZZ_TARGET must be preprocess, parse, compile or test-input"),
});

/// The text's hash makes the choices, so that a saved input fails in the same way again.
fn compile(text: &str) {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    let mut random = Rng::with_seed(hasher.finish());
    let (at, turn) = (text.floor_char_boundary(random.usize(..=text.len())), random.usize(..));
    COMPILER.with_borrow_mut(|compiler| targets::compile(compiler, text, at, turn));
}

fn graft(program: &[u8], donor: &[u8], random: &mut Rng) -> Vec<u8> {
    let (program, donor) = (String::from_utf8_lossy(program), String::from_utf8_lossy(donor));
    let mut tokens = damage::tokens(&program);
    damage::graft(&mut tokens, &damage::tokens(&donor), random);
    tokens.concat().into_bytes()
}

/// Copies as much as fits, and gives its length.
fn fill(output: &mut [u8], bytes: &[u8]) -> usize {
    let length = bytes.len().min(output.len());
    output[..length].copy_from_slice(&bytes[..length]);
    length
}

fuzz_target!(|bytes: &[u8]| TARGET(&String::from_utf8_lossy(bytes)));

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut random = Rng::with_seed(seed.into());
    if random.usize(..3) == 0 {
        return fuzzer_mutate(data, size, max_size);
    }
    let grafted = graft(&data[..size], &data[..size], &mut random);
    fill(&mut data[..max_size], &grafted)
});

fuzz_crossover!(|program: &[u8], donor: &[u8], output: &mut [u8], seed: u32| {
    fill(output, &graft(program, donor, &mut Rng::with_seed(seed.into())))
});
