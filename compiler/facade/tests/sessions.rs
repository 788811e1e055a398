//! Runs on the CPU that a test program cannot describe: several frames, settings, traces and limits.

use slangpad_compiler::launch::{Asset, Backend, BufferSetting, Frame, Pattern, Thread};
use slangpad_compiler::{Compiler, Ran, Request, RunOptions};

fn request(text: &str) -> Request {
    Request::new("main.slang", text, &[])
}

fn run(request: &Request, frame: &Frame) -> Ran {
    Compiler::new().run(request, frame, RunOptions { step_limit: 100_000, ..RunOptions::default() })
}

fn values(ran: Ran) -> Vec<f64> {
    let buffer = ran.result.unwrap_or_else(|| panic!("{:?}", ran.diagnostics)).buffers.remove(0);
    buffer.element.rows(&buffer.bytes).flatten().map(|value| value.to_f64()).collect()
}

fn error(ran: Ran) -> String {
    assert!(ran.result.is_none());
    ran.diagnostics.into_iter().find(|message| message.is_error()).unwrap().rendered
}

#[test]
fn buffers_last_and_inputs_change_from_frame_to_frame() {
    let program = request(
        r#"import playground;
        [playground::ZEROS(4)] RWStructuredBuffer<float> state;
        [playground::TIME] uniform float time;
        [playground::FRAME_ID] uniform uint frame;
        [playground::KEY("a")] uniform bool key;
        [playground::SLIDER(1, 0, 9)] uniform float speed;
        [shader("compute")] [playground::CALL(1, 1, 1)] [playground::CALL::ONCE] void start() { state[0] += 100; }
        [shader("compute")] [playground::CALL(1, 1, 1)]
        void step() { state[0] += speed; state[1] += time; state[2] += frame; state[3] = key; }"#,
    );
    let mut frame = Frame { index: 3, time: 1.5, ..Frame::default() };
    assert_eq!(values(run(&program, &frame)), [104.0, 3.0, 6.0, 0.0]);
    frame.keys.push("a".into());
    frame.controls.insert("speed".into(), vec![2.5]);
    assert_eq!(values(run(&program, &frame)), [110.0, 3.0, 6.0, 1.0]);
}

#[test]
fn settings_size_and_fill_a_bare_kernel() {
    let mut program = request(
        "RWStructuredBuffer<int> data; uniform int2 line;
        [numthreads(2, 1, 1)] void main(uint id: SV_DispatchThreadID) { data[id] = line.x * data[id] + line.y; }",
    );
    program.settings.groups = Some([2, 1, 1]);
    program.settings.buffers.insert("data".into(), BufferSetting { count: 5, pattern: Pattern::Index });
    program.settings.uniforms.insert("line".into(), vec![10.0, -1.0]);
    assert_eq!(values(run(&program, &Frame::default())), [-1.0, 9.0, 19.0, 29.0, 4.0]);

    program.settings.buffers.insert("data".into(), BufferSetting { count: u32::MAX, pattern: Pattern::Ones });
    assert!(error(run(&program, &Frame::default())).contains("`data` is over the limit of 256 MiB"));
}

#[test]
fn an_image_must_be_supplied_and_is_then_sampled() {
    let mut program = request(
        r#"import playground;
        [playground::ZEROS(1)] RWStructuredBuffer<float> red;
        [playground::URL("two.png")] Texture2D<float4> image;
        [playground::SAMPLER] SamplerState smooth;
        [shader("compute")] [playground::CALL(1, 1, 1)] void main() { red[0] = image.SampleLevel(smooth, 0.375, 0).r; }"#,
    );
    assert!(error(run(&program, &Frame::default())).contains("`two.png`"));
    let asset = Asset { bytes: vec![0, 0, 0, 255, 255, 0, 0, 255], size: Some([2, 1]) };
    program.settings.assets.insert("two.png".into(), asset);
    assert_eq!(values(run(&program, &Frame::default())), [0.25]);
}

#[test]
fn the_step_limit_blames_the_loop_that_never_ends() {
    let program = request(
        "RWStructuredBuffer<uint> data;
        [numthreads(4, 1, 1)] void main(uint id: SV_DispatchThreadID) {
            for (int round = 0; round < 3; round++)
                while (id == 2)
                    for (int i = 0; i < 50; i++)
                        data[id]++;
        }",
    );
    let message = error(run(&program, &Frame::default()));
    assert!(
        message.contains("E90101") && message.contains("thread (2, 0, 0)") && message.contains("main.slang:4:"),
        "{message}"
    );
}

#[test]
fn recursion_runs_until_the_stack_ends() {
    let program = |depth: u32| {
        let kernel = format!(
            "[numthreads(2, 1, 1)] void main(uint id: SV_DispatchThreadID) {{ data[id] = sum({depth} + id); }}"
        );
        request(&format!(
            "RWStructuredBuffer<uint> data; uint sum(uint n) {{ return n == 0 ? 0 : n + sum(n - 1); }} {kernel}"
        ))
    };
    assert_eq!(values(run(&program(100), &Frame::default()))[..2], [5050.0, 5151.0]);
    assert!(error(run(&program(5000), &Frame::default())).contains("ran out of stack"));
}

#[test]
fn a_trace_has_the_values_of_one_thread() {
    let program = request(
        "RWStructuredBuffer<float2> points;
        [numthreads(4, 1, 1)] void main(uint id: SV_DispatchThreadID) {
            uint twice = 2 * id;
            float sum = 0.5;
            for (uint i = 1; i < id; i++)
                sum += max(twice, 1);
            points[id] = float2(sum, -1);
        }",
    );
    let options = RunOptions { trace: Some(Thread { group: [0; 3], local: [2, 0, 0] }), ..RunOptions::default() };
    let mut steps = Vec::new();
    Compiler::new().prepare(&program, Backend::Cpu, false).run(options, |session| {
        session.run(&Frame::default())?;
        steps.extend(session.trace().into_iter().map(|step| format!("{} = {}", step.name, step.value)));
        Ok(())
    });
    assert_eq!(steps, ["twice = 4", "sum = 0.5", "i = 1", "sum = 4.5", "i = 2", "points[2] = (4.5, -1.0)"]);
}
