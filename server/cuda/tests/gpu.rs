//! Launch plans on a real GPU, with CUDA written for the purpose: `cargo test -p slangpad-cuda -- --ignored`.

use slangpad_cuda::nvrtc::{Options, Search, Target};
use slangpad_cuda::{Execution, ExecutionError, Gpu};
use slangpad_launch::*;

const OUT: ResourceId = ResourceId(0);
const GLOBALS: ResourceId = ResourceId(1);
const EXTRA: ResourceId = ResourceId(2);
const PRELUDE: &str = "struct Globals { unsigned* out; unsigned long long extra; unsigned frame; };
    extern \"C\" __constant__ Globals SLANG_globalParams;
    #define G SLANG_globalParams
    #define KERNEL extern \"C\" __global__ void k\n";

/// Four threads of `k`, with four words of output and one more resource.
fn plan(extra: ResourceKind) -> Plan {
    let mut relocations = vec![Relocation { offset: 0, target: OUT }];
    relocations.push(Relocation { offset: 8, target: EXTRA });
    let out = Buffer { size: 16, ..Buffer::default() };
    let globals = Buffer { role: BufferRole::Parameters, size: 24, relocations, ..Buffer::default() };
    let kinds = [ResourceKind::Buffer(out), ResourceKind::Buffer(globals), extra];
    Plan {
        resources: kinds.map(|kind| Resource { name: "it".into(), kind }).into(),
        globals: Some(GLOBALS),
        kernels: vec![Kernel { name: "k".into(), group_size: [4, 1, 1], parameters: None, arguments: vec![] }],
        dispatches: vec![Dispatch { kernel: 0, groups: Groups::Direct([1; 3]), once: false }],
        outputs: vec![Output { buffer: OUT, element: Element::word(), shown: None }],
        ..Plan::default()
    }
}

fn words(role: BufferRole, words: &[u32]) -> ResourceKind {
    let data: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    ResourceKind::Buffer(Buffer { role, size: data.len() as u32, data, ..Buffer::default() })
}

fn texture(shape: TextureShape, size: [u32; 3], layers: Option<u32>, levels: u32) -> Texture {
    let (format, sampler) = (TexelFormat::RGBA8, Sampler::default());
    Texture { shape, size, layers, levels, format, writable: false, sampler, data: vec![255, 0, 51, 255] }
}

fn try_run(code: &str, plan: &Plan, index: u32) -> Result<Execution, ExecutionError> {
    let gpu = Gpu::open().unwrap();
    let options = Options { target: Target::Gpu(gpu.device().architecture), ..Options::default() };
    let compilation = Search::default().load().unwrap().compile(&format!("{PRELUDE}{code}"), &options).unwrap();
    let output = compilation.output.unwrap_or_else(|| panic!("{:?}", compilation.messages));
    gpu.execute(&output.image, plan, &Frame { index, ..Frame::default() }, 1024)
}

fn run(code: &str, plan: &Plan) -> Execution {
    try_run(code, plan, 0).unwrap()
}

fn output(execution: &Execution) -> Vec<u32> {
    execution.result.buffers[0].bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

#[test]
#[ignore = "needs a GPU"]
fn arguments_reach_the_kernel_and_statistics_come_back() {
    let mut plan = plan(words(BufferRole::Parameters, &[10, 7]));
    plan.kernels[0].parameters = Some(EXTRA);
    plan.kernels[0].arguments = vec![Argument { offset: 0, size: 4 }, Argument { offset: 4, size: 4 }];
    let execution = run("KERNEL(unsigned a, unsigned b) { G.out[threadIdx.x] = a * threadIdx.x + b; }", &plan);
    assert_eq!(output(&execution), [7, 17, 27, 37]);
    let report = &execution.kernels[0];
    assert!(report.milliseconds > 0.0 && report.registers > 0 && report.occupancy > 0.0, "{report:?}");
}

#[test]
#[ignore = "needs a GPU"]
fn frames_keep_their_buffers_and_dispatch_indirectly() {
    let mut plan = plan(words(BufferRole::Storage, &[0, 5, 2, 1]));
    plan.dispatches[0].groups = Groups::Indirect { buffer: EXTRA, offset: 4 };
    let (source, columns) = (InputSource::FrameIndex, Element::word().columns);
    plan.inputs.push(Input { name: "frame".into(), source, buffer: GLOBALS, offset: 16, columns });
    let execution = try_run("KERNEL() { atomicAdd(&G.out[threadIdx.x], G.frame); }", &plan, 3).unwrap();
    assert_eq!(output(&execution), [60; 4]);
}

#[test]
#[ignore = "needs a GPU"]
fn printed_text_is_captured_and_a_flood_is_cut() {
    let plan = plan(words(BufferRole::Storage, &[0]));
    let printed = run(r#"KERNEL() { printf("%d %s %.1f|", -(int)threadIdx.x, "x", 0.5f); }"#, &plan).result;
    assert_eq!((&*printed.printed, printed.printed_truncated), ("0 x 0.5|-1 x 0.5|-2 x 0.5|-3 x 0.5|", false));
    let flood = run(r#"KERNEL() { for (int i = 0; i < 200000; i++) printf("%d\n", i); }"#, &plan).result;
    assert!(flood.printed_truncated && flood.printed.starts_with("0\n0\n0\n0\n1\n"));
}

#[test]
#[ignore = "needs a GPU"]
fn a_failed_check_ends_its_thread_and_is_reported() {
    let code = "KERNEL() {\n SLANGPAD_CHECK_INDEX(threadIdx.x, 3);\n __syncthreads(); G.out[threadIdx.x] = 1; }";
    let execution = run(code, &plan(words(BufferRole::Storage, &[0])));
    assert_eq!(output(&execution), [1, 1, 1, 0]);
    let report = execution.out_of_bounds.unwrap();
    assert_eq!(report.line as usize, PRELUDE.lines().count() + 2);
    assert_eq!(report.to_string(), "index 3 is out of bounds for 3 elements, in thread (3, 0, 0) of group (0, 0, 0)");
}

#[test]
#[ignore = "needs a GPU"]
fn textures_of_every_shape_are_sampled() {
    use TextureShape::*;
    let cases = [
        (D1, [4, 1, 1], None, "tex1DLod<float4>(G.extra, 0.5f, 1)"),
        (D1, [4, 1, 1], Some(2), "tex1DLayeredLod<float4>(G.extra, 0.5f, 1, 1)"),
        (D2, [4, 4, 1], None, "tex2DLod<float4>(G.extra, 0.5f, 0.5f, 1)"),
        (D2, [4, 4, 1], Some(2), "tex2DLayeredLod<float4>(G.extra, 0.5f, 0.5f, 1, 1)"),
        (D3, [4, 4, 4], None, "tex3DLod<float4>(G.extra, 0.5f, 0.5f, 0.9f, 1)"),
        (Cube, [4, 4, 1], None, "texCubemapLod<float4>(G.extra, 0, 0, -1, 1)"),
        (Cube, [4, 4, 1], Some(2), "texCubemapLayeredLod<float4>(G.extra, 0, 0, -1, 1, 1)"),
    ];
    for ((shape, size, layers, sample), levels) in cases.into_iter().flat_map(|case| [(case, 1), (case, 3)]) {
        let code = format!("KERNEL() {{ G.out[threadIdx.x] = {sample}.z * 10 + 0.5f; }}");
        let execution = run(&code, &plan(ResourceKind::Texture(texture(shape, size, layers, levels))));
        assert_eq!(output(&execution), [2; 4], "{sample} with {levels} levels");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_written_surface_becomes_the_image() {
    let surface = Texture { writable: true, ..texture(TextureShape::D2, [4, 2, 1], None, 1) };
    let plan = Plan { image: Some(EXTRA), ..plan(ResourceKind::Texture(surface)) };
    let code = "KERNEL() { surf2Dwrite(make_uchar4(threadIdx.x, 1, 2, 3), G.extra, threadIdx.x * 4, 1); }";
    let pixels = run(code, &plan).result.image.unwrap().pixels;
    assert_eq!((&pixels[..4], &pixels[28..]), (&[255, 0, 51, 255][..], &[3, 1, 2, 3][..]));
}

#[test]
#[ignore = "needs a GPU"]
fn too_much_local_memory_is_refused() {
    let code = "KERNEL() { volatile unsigned a[4096]; a[G.frame] = 1; G.out[0] = a[threadIdx.x]; }";
    let error = try_run(code, &plan(words(BufferRole::Storage, &[0])), 0).unwrap_err();
    assert!(error.to_string().contains("16384 bytes of local memory"), "{error}");
}

#[test]
#[ignore = "needs a GPU"]
fn deep_groups_and_long_texture_arrays_are_refused_at_the_limit() {
    let code = "KERNEL() { G.out[0] = 1; }";
    let sized = |depth, layers| {
        let mut plan = plan(ResourceKind::Texture(texture(TextureShape::D2, [1; 3], Some(layers), 1)));
        plan.kernels[0].group_size = [1, 1, depth];
        try_run(code, &plan, 0).map(|execution| output(&execution)[0]).map_err(|error| error.to_string())
    };
    assert_eq!(sized(64, 2048), Ok(1));
    assert!(sized(65, 1).unwrap_err().contains("65 threads deep"));
    assert!(sized(1, 2049).unwrap_err().contains("2049 layers"));
}
