//! Every example and lesson translates to every target without a warning, and computes what its text says it does.
//! The browser tests compare the pictures with their thumbnails.

use std::fs;
use std::path::{Path, PathBuf};

use slangpad_compiler::launch::{Frame, RunResult};
use slangpad_compiler::{Compiler, File, Message, Ran, Request, RunOptions};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples")
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// The names of all examples, such as `pictures/dusk`.
fn all() -> Vec<String> {
    let name = |path: &Path| path.file_stem().unwrap().to_str().unwrap().to_owned();
    let paths = entries(&folder()).filter(|path| path.is_dir()).flat_map(|section| entries(&section));
    let programs = paths.filter(|path| path.extension().is_none_or(|ending| ending == "slang"));
    programs.map(|path| format!("{}/{}", name(path.parent().unwrap()), name(&path))).collect()
}

fn request(example: &str) -> Request {
    let path = folder().join(example);
    let file = |name: &str, path: &Path| File { name: name.to_owned(), text: fs::read_to_string(path).unwrap() };
    let mut files: Vec<File> = if path.is_dir() {
        entries(&path).map(|path| file(path.file_name().unwrap().to_str().unwrap(), &path)).collect()
    } else {
        vec![file("main.slang", &path.with_extension("slang"))]
    };
    files.sort_by_key(|file| file.name != "main.slang");
    let mut request = Request { files, ..Request::default() };
    request.settings.canvas = Some([48, 32]);
    request
}

fn rendered(messages: &[Message]) -> String {
    messages.iter().map(|message| message.rendered.as_str()).collect()
}

/// Runs two frames of a picture, and one of anything else, under the checker.
fn attempt(request: &Request) -> Ran {
    let draws = request.files[0].text.contains("import rendering");
    Compiler::new().run(
        request,
        &Frame { index: draws.into(), ..Frame::default() },
        RunOptions { check: true, ..RunOptions::default() },
    )
}

fn run(example: &str) -> RunResult {
    let ran = attempt(&request(example));
    assert_eq!(rendered(&ran.diagnostics), "", "{example}");
    ran.result.unwrap()
}

fn values(result: &RunResult, name: &str) -> Vec<f64> {
    let buffer = result.buffers.iter().find(|buffer| buffer.name == name).unwrap();
    buffer.element.rows(&buffer.bytes).flatten().map(|number| number.to_f64()).collect()
}

#[track_caller]
fn assert_buffer(example: &str, name: &str, count: u32, expected: impl Fn(u32) -> f64) {
    let actual = values(&run(example), name);
    assert_eq!(actual.len(), count as usize);
    for (index, actual) in (0..).zip(actual) {
        assert!((actual - expected(index)).abs() < 1e-4, "{name}[{index}] is {actual}, not {}", expected(index));
    }
}

#[test]
fn every_example_translates_to_every_target() {
    let mut compiler = Compiler::new();
    let mut faults = String::new();
    for example in all() {
        // WGSL has no `printf`; a WebGPU run rewrites it.
        let prints = request(&example).files[0].text.contains("import printing");
        let lacks = |target| prints && target == "wgsl" || example.starts_with("drawing/") && target == "cuda";
        for target in ["cuda", "hlsl", "glsl", "wgsl"].into_iter().filter(|&target| !lacks(target)) {
            let compiled =
                compiler.compile(&Request { args: vec!["-target".into(), target.into()], ..request(&example) });
            if compiled.code.is_empty() || !compiled.diagnostics.is_empty() {
                faults += &format!("{example} to {target}:\n{}", rendered(&compiled.diagnostics));
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn pictures_pass_the_checker_and_are_not_flat() {
    for example in all().iter().filter(|name| name.contains("picture")) {
        let pixels = run(example).image.unwrap().pixels;
        assert!(pixels.chunks(4).any(|pixel| pixel != &pixels[..4]), "{example}");
    }
}

#[test]
fn saxpy_adds_a_quarter_of_the_noise() {
    let result = values(&run("algorithms/saxpy"), "result");
    let noise: Vec<f64> = (0..).zip(result).map(|(index, value)| value - (f64::from(index) * 0.05).sin()).collect();
    assert!(noise.iter().all(|noise| (-1e-5..0.25001).contains(noise)));
    assert!((noise.iter().sum::<f64>() / 256.0 - 0.125).abs() < 0.02);
}

#[test]
fn reduction_finds_pi() {
    assert_buffer("algorithms/reduction", "pi", 1, |_| std::f64::consts::PI);
}

#[test]
fn prefix_sum_gives_the_squares() {
    assert_buffer("algorithms/prefix-sum", "totals", 256, |i| f64::from((i + 1) * (i + 1)));
}

#[test]
fn histogram_counts_every_sample_into_a_bell() {
    let bins = values(&run("algorithms/histogram"), "bins");
    assert_eq!(bins.iter().sum::<f64>(), 16384.0);
    assert!(bins[4] < bins[16] && bins[16] < bins[32] && bins[32] > bins[48] && bins[48] > bins[60]);
}

#[test]
fn bitonic_sort_orders_its_values_and_loses_none() {
    let mut idle = request("algorithms/bitonic-sort");
    idle.files[0].text = idle.files[0].text.replace("run <= COUNT", "run < 2");
    let mut expected = values(&attempt(&idle).result.unwrap(), "values");
    assert!(!expected.is_sorted());
    expected.sort_by(f64::total_cmp);
    assert_eq!(values(&run("algorithms/bitonic-sort"), "values"), expected);
}

#[test]
fn matrix_product_is_the_identity() {
    assert_buffer("algorithms/matrix-product", "product", 4096, |i| f64::from(i / 64 == i % 64));
}

#[test]
fn indirect_dispatch_counts_the_twin_primes() {
    let result = run("algorithms/primes");
    assert_eq!((values(&result, "found"), values(&result, "twinPairs")), (vec![168.0], vec![35.0]));
}

#[test]
fn printing_lines_up() {
    let printed = run("language/formatted-output").printed;
    assert!(printed.starts_with(" n    2^n  sqrt(n)\n 1      2   1.0000\n 2      4   1.4142\n"), "{printed}");
}

#[test]
fn dual_numbers_find_cube_roots() {
    assert_buffer("language/dual-numbers", "cubeRoots", 64, |i| f64::from(i + 1).cbrt());
}

#[test]
fn dynamic_dispatch_reaches_each_curve() {
    assert_buffer("language/dynamic-dispatch", "curves", 192, |i| {
        let t = f64::from(i % 64) / 64.0;
        [t * t, (t * 4.0).floor() / 4.0, 1.0 - (-5.0 * t).exp() * (18.0 * t).cos()][i as usize / 64]
    });
}

#[test]
fn particles_age() {
    assert_eq!(values(&run("language/layout"), "particles")[8], 1.0);
}

#[test]
fn a_quaternion_turns_a_point_about_the_diagonal() {
    assert_buffer("language/modules", "orbit", 256, |i| {
        let turns = f64::from(i / 4) / 64.0 - f64::from(i % 4) / 3.0;
        if i % 4 == 3 { 1.0 } else { (1.0 + 2.0 * (turns * std::f64::consts::TAU).cos()) / 3.0 }
    });
}

#[test]
fn lessons_compute_what_they_say() {
    assert_buffer("lessons/1-first-kernel", "squares", 64, |i| f64::from(i * i));
    assert_buffer("lessons/4-shared-memory", "reversed", 64, |i| f64::from(10 * (63 - i)));
    assert_buffer("lessons/6-the-fix", "blurred", 64, |i| f64::from((i + 1) % 8 < 3));
    assert_buffer("lessons/7-waves", "lanes", 192, |i| {
        let (wave, lane) = (i / 96, i / 3 % 32);
        f64::from([lane, 496 + 1024 * wave, lane / 2 * (lane % 2)][i as usize % 3])
    });
    assert_buffer("lessons/8-generics", "results", 128, |i| {
        f64::from((1..=i / 2).fold(0, |total, n| if i % 2 == 0 { total + n } else { total ^ n }))
    });
}

#[test]
fn the_checker_says_what_the_lessons_promise() {
    let codes = |example: &str, from: &str, to: &str| {
        let mut request = request(example);
        request.files[0].text = request.files[0].text.replace(from, to);
        let mut codes: Vec<String> =
            attempt(&request).diagnostics.into_iter().filter_map(|message| message.code).collect();
        codes.dedup();
        codes
    };
    assert_eq!(codes("lessons/2-groups", "", ""), ["E90103"]);
    assert_eq!(codes("lessons/2-groups", "    owners[", "    if (index >= 100) return; owners["), [""; 0]);
    assert_eq!(codes("lessons/5-a-race", "", ""), ["E90105"]);
    let divergent = codes("lessons/6-the-fix", "/ 3.0;", "/ 3.0; if (thread < 32)");
    assert!(divergent.contains(&"E90106".to_owned()), "{divergent:?}");
}
