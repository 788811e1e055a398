//! Compares both modes of differentiation with finite differences, on generated functions.
//!
//! `SLANGPAD_SEEDS=5000 cargo test -p slangpad-fuzz --test derivatives` tries more of them.

use slangpad_compiler::launch::Frame;
use slangpad_compiler::{Compiler, Request, RunOptions};
use slangpad_fuzz::generate::differentiable;

/// Prints, for each component of the argument: the forward and reverse derivatives, and the slopes to either side.
const KERNEL: &str = r#"
double at(double4 p) { calls = 0; return f(p); }

[numthreads(1, 1, 1)]
void main()
{
    const double h = 1e-6l;
    var pair = diffPair(POINT);
    calls = 0;
    bwd_diff(f)(pair, 1.0l);
    for (int i = 0; i < 4; i++)
    {
        double4 axis = 0.0l;
        axis[i] = 1.0l;
        calls = 0;
        let tangent = fwd_diff(f)(diffPair(POINT, axis));
        double here = at(POINT), left = (here - at(POINT - h * axis)) / h, right = (at(POINT + h * axis) - here) / h;
        printf("%.12e %.12e %.12e %.12e %.12e\n", tangent.p - here, tangent.d, pair.d[i], left, right);
    }
}
"#;

fn is_close(a: f64, b: f64, tolerance: f64) -> bool {
    (a - b).abs() <= tolerance * a.abs().max(b.abs()).max(1.0)
}

#[test]
fn both_modes_agree_with_finite_differences() {
    let seeds: u64 = std::env::var("SLANGPAD_SEEDS").map_or(60, |seeds| seeds.parse().unwrap());
    let mut compiler = Compiler::new();
    let mut compared = 0;
    for seed in 0..seeds {
        let text = differentiable::program(seed) + KERNEL;
        let ran = compiler.run(
            &Request::new("main.slang", &text, &["-validate-ir"]),
            &Frame::default(),
            RunOptions::default(),
        );
        if let Some(error) = ran.diagnostics.iter().find(|message| message.is_error()) {
            panic!("seed {seed}: {}\n{text}", error.rendered);
        }
        for line in ran.result.unwrap().printed.lines() {
            let numbers: Vec<f64> = line.split(' ').map(|number| number.parse().unwrap()).collect();
            let [drift, forward, reverse, left, right] = numbers[..] else { panic!("{line}") };
            assert!(drift.abs() < 1e-9 && is_close(forward, reverse, 1e-8), "seed {seed}: {line}\n{text}");
            // Where the two sides disagree, the point is at a branch and has no derivative to compare with.
            if is_close(left, right, 1e-3) {
                assert!(is_close(forward, (left + right) / 2.0, 1e-4), "seed {seed}: {line}\n{text}");
                compared += u64::from(forward != 0.0);
            }
        }
    }
    println!("{compared} derivatives that are not zero were compared");
    assert!(compared > 2 * seeds, "only {compared} derivatives were worth comparing");
}
