//! Vertex and fragment shaders give the pixels that they should. Without a GPU, these run on Mesa's lavapipe.

use std::path::Path;

use slangpad_compiler::launch::{Backend, Frame, Image};
use slangpad_compiler::{Compiler, Request};
use slangpad_webgpu::{Error, Session};

const SIDE: u32 = 64;
const BACKGROUND: [u8; 3] = [10, 10, 15];

fn request(text: &str, args: &[&str]) -> Request {
    let mut request = Request::new("main.slang", &format!("import playground;\n{text}"), args);
    request.settings.canvas = Some([SIDE; 2]);
    request
}

fn attempt(request: &Request, frame: &Frame) -> Result<Option<Image>, Error> {
    let prepared = Compiler::new().prepare(request, Backend::WebGpu, false);
    let program = prepared.program.unwrap_or_else(|| panic!("{}", prepared.compiled.diagnostics[0].rendered));
    pollster::block_on(async {
        let mut session = Session::new(&prepared.compiled.code, program.plan, program.bindings).await?;
        session.run(frame).await?;
        Ok(session.result().await?.image)
    })
}

fn draw_frame(request: &Request, frame: &Frame) -> Image {
    attempt(request, frame).unwrap_or_else(|error| panic!("{error}")).unwrap()
}

fn draw(text: &str) -> Image {
    draw_frame(&request(text, &[]), &Frame::default())
}

#[track_caller]
fn assert_pixel(image: &Image, [x, y]: [u32; 2], expected: [u8; 3]) {
    let pixel = &image.pixels[4 * (y * image.width + x) as usize..][..4];
    assert!(pixel.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 6) && pixel[3] == 255, "{pixel:?}");
}

/// The line and the text of the first error.
fn refusal(text: &str, backend: Backend) -> (u32, String) {
    let error = Compiler::new().prepare(&request(text, &[]), backend, false).compiled.diagnostics.remove(0);
    (error.location.unwrap().start.line - 1, error.message)
}

const COVER: &str =
    r#"[shader("vertex")] float4 cover(float2 at: POSITION): SV_Position { return float4(at, 0.5, 1); }"#;

#[test]
fn a_fragment_shader_alone_covers_the_picture() {
    let image = draw(
        r#"uniform float2 resolution;
        [shader("fragment")] float4 shade(float4 at: SV_Position, float2 uv: TEXCOORD, int id: ID): SV_Target {
            return float4(uv, at.x / resolution.x + id, 0);
        }"#,
    );
    assert_pixel(&image, [0, 0], [0, 0, 0]);
    assert_pixel(&image, [63, 16], [255, 64, 255]);
}

#[test]
fn a_bare_pair_draws_a_coloured_triangle_without_any_attribute() {
    let image = draw(
        "struct Out { float4 at: SV_Position; float3 color: COLOR; }
        uniform float4x4 transform; uniform float brightness;
        Out vertexMain(float3 inPos, float3 inColor) { return { mul(transform, float4(inPos, 1)), inColor }; }
        float4 fragmentMain(Out given): SV_Target { return float4(brightness * step(0.6, given.color), 1); }",
    );
    for (at, color) in [([14, 49], [255, 0, 0]), ([49, 49], [0, 255, 0]), ([32, 16], [0, 0, 255]), ([2, 2], BACKGROUND)]
    {
        assert_pixel(&image, at, color);
    }
}

/// A sphere, coloured by how far its surface faces the camera.
fn sphere(uniforms: &str, clip: &str) -> String {
    format!(
        r#"cbuffer Scene {{ {uniforms} float3 cameraPosition; }}
        struct Out {{ float4 at: SV_Position; float3 normal: NORMAL; }}
        [shader("vertex")] [playground::MESH("sphere")]
        Out place(float4 at: POSITION, float3 normal: NORMAL) {{ return {{ {clip}, normal }}; }}
        [shader("fragment")] float4 shade(Out given): SV_Target {{
            return float4(dot(given.normal, normalize(cameraPosition)), given.normal.xy * 0.5 + 0.5, 1);
        }}"#
    )
}

#[test]
fn the_camera_suits_each_way_to_write_a_transform_and_near_hides_far() {
    let expected = draw(&sphere("float4x4 MVP;", "mul(MVP, at)"));
    assert_pixel(&expected, [32, 32], [255, 181, 192]);
    assert_pixel(&expected, [3, 32], BACKGROUND);
    for (uniforms, clip) in [
        ("float4x4 worldViewProj;", "mul(at, worldViewProj)"),
        ("row_major float4x4 model, view, projection;", "mul(projection, mul(view, mul(model, at)))"),
    ] {
        let image = draw(&sphere(uniforms, clip));
        assert!(image.pixels.iter().zip(&expected.pixels).all(|(a, b)| a.abs_diff(*b) <= 2), "{clip}");
    }
}

#[test]
fn a_drag_turns_the_camera() {
    let frame = Frame { drag: [0.5 / 3.0 * SIDE as f32, -0.55 / 3.0 * SIDE as f32], ..Frame::default() };
    assert_pixel(
        &draw_frame(&request(&sphere("float4x4 mvp;", "mul(mvp, at)"), &[]), &frame),
        [32, 32],
        [255, 128, 128],
    );
}

#[test]
fn textures_time_and_sliders_reach_a_fragment_shader() {
    let text = format!(
        r#"{COVER} Sampler2D board; [playground::TIME] uniform float t; [playground::SLIDER(0, 0, 1)] uniform float s;
        [shader("fragment")] float4 shade(float4 at: SV_Position): SV_Target {{ return float4(board.Sample(at.xy / 64).r, t, s, 1); }}"#
    );
    let frame = Frame { time: 0.5, controls: [("s".into(), vec![0.25])].into(), ..Frame::default() };
    let image = draw_frame(&request(&text, &[]), &frame);
    assert_pixel(&image, [4, 4], [235, 128, 64]);
    assert_pixel(&image, [12, 4], [91, 128, 64]);
}

#[test]
fn draws_blend_in_order_and_an_entry_point_picks_one() {
    let text = format!(
        r#"{COVER}
        [shader("fragment")] float4 red(): SV_Target {{ return float4(1, 0, 0, 1); }}
        [shader("fragment")] [playground::BLEND("alpha")] float4 green(): SV_Target {{ return float4(0, 1, 0, 0.5); }}
        [shader("fragment")] [playground::BLEND("add")] float4 blue(): SV_Target {{ return float4(0, 0, 1, 0.25); }}"#
    );
    assert_pixel(&draw(&text), [9, 9], [128, 128, 64]);
    assert_pixel(&draw_frame(&request(&text, &["-entry", "blue"]), &Frame::default()), [9, 9], [10, 10, 79]);
    assert_pixel(&draw_frame(&request(&text, &["-entry", "cover"]), &Frame::default()), [9, 9], [255, 0, 0]);
}

#[test]
fn instances_read_what_a_kernel_wrote() {
    let image = draw(
        r#"[playground::ZEROS(2)] RWStructuredBuffer<float3> places;
        [playground::VIEW_OF("places")] StructuredBuffer<float3> seen;
        [numthreads(2, 1, 1)] void fill(uint i: SV_DispatchThreadID) { places[i] = float3(i - 0.5, 0.5 - i, 0); }
        [shader("vertex")] [playground::MESH("triangle")] [playground::INSTANCES(2)]
        float4 place(float3 at: POSITION, uint i: SV_InstanceID): SV_Position { return float4(0.4 * at + seen[i], 1); }
        [shader("fragment")] float4 shade(): SV_Target { return 1; }"#,
    );
    for (at, color) in [([16, 16], [255; 3]), ([48, 48], [255; 3]), ([48, 16], BACKGROUND)] {
        assert_pixel(&image, at, color);
    }
}

#[test]
fn every_example_draws_something() {
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/drawing").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.extension().unwrap() == "slang" {
            let image = draw(&std::fs::read_to_string(&path).unwrap());
            let lit = image.pixels.chunks(4).filter(|pixel| pixel[..3].iter().any(|&part| part > 90)).count();
            assert!((200..3800).contains(&lit), "{}: {lit}", path.display());
        }
    }
}

#[test]
fn what_cannot_be_drawn_is_refused_at_its_line() {
    let shade = r#"[shader("fragment")] float4 shade(): SV_Target { return 1; }"#;
    let pair = format!("{COVER}\n{shade}");
    let crossed = r#"struct Out { float4 at: SV_Position; float2 a: A; float2 b: B; }
        [shader("vertex")] Out place() { return {}; }
        [shader("fragment")] float4 shade(float2 b: B): SV_Target { return b.x; }"#;
    let writes = format!("RWStructuredBuffer<float> kept;\n{}", pair.replace("0.5", "kept[0]"));
    for (text, backend, line, words) in [
        (pair.as_str(), Backend::Cpu, 1, "WebGPU can draw with, and the CPU cannot"),
        (&pair, Backend::Cuda, 1, "and CUDA cannot"),
        (COVER, Backend::WebGpu, 1, "no fragment shader"),
        (crossed, Backend::WebGpu, 3, "gives its semantic at location 1"),
        (&writes, Backend::WebGpu, 1, "a writable resource in a vertex shader"),
        (&format!("[playground::MESH(\"teapot\")]\n{pair}"), Backend::WebGpu, 1, "takes one of \"screen\""),
        (&format!("[playground::INSTANCES(2000000)] {pair}"), Backend::WebGpu, 1, "1048576 instances"),
    ] {
        let (at, message) = refusal(text, backend);
        assert!(at == line && message.contains(words), "{at}: {message}");
    }
}
