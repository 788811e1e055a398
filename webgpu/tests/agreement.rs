//! A program gives the same results on WebGPU as on the CPU back end. Without a GPU, these run on Mesa's lavapipe.

use std::fs;
use std::path::Path;

use slangpad_compiler::launch::{Backend, Frame, RunResult};
use slangpad_compiler::{Compiler, Request, RunOptions};
use slangpad_webgpu::{Error, Session};

const FRAME: u32 = 2;

fn frame() -> Frame {
    Frame { index: FRAME, time: 0.5, ..Frame::default() }
}

fn request(text: &str) -> Request {
    let mut request = Request::new("main.slang", text, &[]);
    request.settings.canvas = Some([50, 30]);
    request
}

fn on_webgpu(text: &str) -> Result<RunResult, Error> {
    let prepared = Compiler::new().prepare(&request(text), Backend::WebGpu, false);
    let program = prepared.program.unwrap_or_else(|| panic!("{}", prepared.compiled.diagnostics[0].rendered));
    pollster::block_on(async {
        let mut session = Session::new(&prepared.compiled.code, program.plan, program.bindings).await?;
        for frame in frame().lead_up() {
            session.run(&frame).await?;
        }
        session.result().await
    })
}

/// `unordered` names buffers whose elements may come in any order.
fn assert_agrees(name: &str, text: &str, unordered: &[&str]) -> RunResult {
    let cpu = Compiler::new().run(&request(text), &frame(), RunOptions::default()).result.expect(name);
    let gpu = on_webgpu(text).unwrap_or_else(|error| panic!("{name}: {error}"));
    assert_eq!((&gpu.printed, gpu.buffers.len()), (&cpu.printed, cpu.buffers.len()), "{name}");
    for (ours, theirs) in gpu.buffers.iter().zip(&cpu.buffers) {
        let [ours_values, their_values] = [ours, theirs].map(|buffer| {
            let mut values: Vec<f64> = buffer.element.rows(&buffer.bytes).flatten().map(|it| it.to_f64()).collect();
            if unordered.contains(&buffer.name.as_str()) {
                values.sort_by(f64::total_cmp);
            }
            values
        });
        assert_eq!(ours_values.len(), their_values.len());
        for (index, (a, b)) in ours_values.iter().zip(their_values).enumerate() {
            assert!(
                (a - b).abs() <= 1e-3 * b.abs().max(1.0),
                "{name}: scalar {index} of {} is {a}, not {b}",
                ours.name
            );
        }
    }
    let [ours, theirs] = [&gpu, &cpu].map(|result| result.image.as_ref().map_or(&[][..], |image| &image.pixels));
    assert_eq!(ours.len(), theirs.len(), "{name}");
    // A pixel on an edge may fall either way.
    let apart = ours.iter().zip(theirs).filter(|(a, b)| a.abs_diff(**b) > 3).count();
    assert!(apart * 50 <= ours.len(), "{name}: {apart} of {} channels differ", ours.len());
    gpu
}

#[test]
fn the_gallery_agrees() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples");
    let files = ["algorithms", "language", "pictures"].map(|section| fs::read_dir(examples.join(section)).unwrap());
    for path in files.into_iter().flatten().map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|ending| ending == "slang") {
            let (name, text) = (path.display().to_string(), fs::read_to_string(&path).unwrap());
            assert_agrees(&name, &text, &["primes"]);
        }
    }
}

#[test]
fn bytes_are_moved_between_the_layouts() {
    let result = assert_agrees("layouts", include_str!("programs/layouts.slang"), &[]);
    let items = &result.buffers[0];
    let first: Vec<f64> = items.element.rows(&items.bytes).next().unwrap().map(|it| it.to_f64()).collect();
    assert_eq!(first, [1.0, 32.0, 63.0, 94.0, 1.0, 300.0]);
}

#[test]
fn textures_are_sampled() {
    let result = assert_agrees("textures", include_str!("programs/textures.slang"), &[]);
    assert_eq!(result.buffers[0].bytes[..4], 5f32.to_le_bytes());
}

#[test]
fn an_integer_texture_with_a_float_format_gives_the_bits() {
    let text = "//TEST_INPUT: set bits = Texture2D(size=2, content=one)
        //TEST_INPUT: set result = out ubuffer(data=[0], stride=4)
        Texture2D<uint2> bits; RWStructuredBuffer<uint> result;
        [numthreads(1, 1, 1)] void load() { result[0] = bits[uint2(1)].y; }";
    assert_eq!(assert_agrees("bits", text, &[]).buffers[0].bytes, 1f32.to_le_bytes());
}

#[test]
fn wave_operations_run_at_the_devices_width() {
    let text = "RWStructuredBuffer<uint> shares; [numthreads(64, 1, 1)] void count(uint i: SV_DispatchThreadID) {
        uint lanes = WaveGetLaneCount();
        if (i % 2 == 1) shares[i] = 100 * WaveActiveSum(1u) / lanes;
    }";
    assert_eq!(assert_agrees("waves", text, &[]).buffers[0].bytes[4..8], 50u32.to_le_bytes());
}

#[test]
fn printing_keeps_signs_strings_and_frames() {
    let text = r#"[numthreads(1, 1, 1)] void say(uint i: SV_DispatchThreadID) {
        printf("%d %u %.2f %s %d\n", int(i) - 7, i + 4000000000u, float(i) - 0.25, "text", i == 0);
    }"#;
    assert_eq!(assert_agrees("printing", text, &[]).printed, "-7 4000000000 -0.25 text 1\n".repeat(3));
}

#[test]
fn a_flood_of_printing_is_cut_off() {
    let text = r#"[numthreads(64, 1, 1)] void say() { for (int i = 0; i < 5000; i++) printf("%d", i % 10); }"#;
    assert!(on_webgpu(text).unwrap().printed_truncated);
}

#[test]
fn what_the_device_lacks_is_an_error() {
    let text = "[vk::binding(0, 999)] RWStructuredBuffer<int> far; [numthreads(1, 1, 1)] void set() { far[0] = 1; }";
    assert!(matches!(on_webgpu(text), Err(Error::Refused(_))));
}

#[test]
fn an_indirect_dispatch_past_the_limit_is_an_error_and_not_skipped() {
    let text = r#"import playground;
        [playground::ZEROS(3)] RWStructuredBuffer<uint> counts;
        [playground::CALL(1, 1, 1)] [numthreads(1, 1, 1)] void ask() { counts[0] = 1; counts[1] = 70000; counts[2] = 1; }
        [playground::CALL_INDIRECT("counts", 0)] [numthreads(1, 1, 1)] void work() {}"#;
    assert!(on_webgpu(text).unwrap_err().to_string().contains("70000"));
}
