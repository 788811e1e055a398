//! Real NVRTC, which needs no GPU.

use slangpad_cuda::nvrtc::{Compilation, FloatingPoint, MappedPtx, Nvrtc, Options, Search, Target};

const FUSED: &str = "extern \"C\" __global__ void k(float* a)\n{\n    a[0] = a[1] * a[2] + a[3] / a[4];\n}\n";

fn nvrtc() -> Nvrtc {
    Search::default().load().expect("the tests need NVRTC")
}

fn ptx_of(compilation: Compilation) -> String {
    compilation.output.unwrap_or_else(|| panic!("{:?}", compilation.messages)).ptx
}

fn ptx(code: &str, options: Options) -> String {
    ptx_of(nvrtc().compile(code, &options).unwrap())
}

#[test]
fn options_reach_the_ptx() {
    let with = |floating_point| ptx(FUSED, Options { floating_point, ..Options::default() });
    assert!(with(FloatingPoint::Default).contains("fma.rn.f32"));
    assert!(!with(FloatingPoint::Precise).contains("fma."));
    assert!(with(FloatingPoint::Fast).contains("div.approx"));
    assert!(ptx(FUSED, Options { debug: true, ..Options::default() }).contains(".debug_info"));
    assert!(ptx(FUSED, Options { minimum_architecture: 80, ..Options::default() }).contains(".target sm_80"));
    let defined = Options { flags: vec!["-Dk=renamed".into()], ..Options::default() };
    assert!(ptx(FUSED, defined).contains(".entry renamed("));
}

#[test]
fn ptx_lines_know_their_source_line() {
    let mapped = MappedPtx::new(&ptx(FUSED, Options::default()), false, Some);
    let (_, origin) = mapped.text.lines().zip(mapped.origins).find(|(line, _)| line.contains("fma.")).unwrap();
    assert_eq!(origin, Some(3));
    assert!(!mapped.text.contains(".loc") && !mapped.text.contains(".file"));
}

#[test]
fn an_error_has_its_line() {
    let compilation = nvrtc().compile(&FUSED.replace("a[4]", "missing"), &Options::default()).unwrap();
    let [error] = &compilation.messages[..] else { panic!("{:?}", compilation.messages) };
    assert!(compilation.output.is_none() && error.is_error && error.text.contains("\"missing\""));
    assert_eq!(error.line, Some(3));
}

#[test]
fn half_compiles_with_headers_from_disk_and_from_memory() {
    let code = "#include <cuda_fp16.h>\nextern \"C\" __global__ void k(__half* a) { a[0] = a[1] + a[2]; }";
    let mut nvrtc = nvrtc();
    assert!(ptx_of(nvrtc.compile(code, &Options::default()).unwrap()).contains("add.f16"));
    nvrtc.hold_headers();
    assert!(ptx_of(nvrtc.compile(code, &Options::default()).unwrap()).contains("add.f16"));
}

#[test]
fn a_gpu_image_has_our_printing_and_checks_without_warnings() {
    let code = r#"__shared__ int tile[4];
        extern "C" __global__ void k(int i, unsigned j, char c, float f) {
            SLANGPAD_CLEAR_SHARED(tile); SLANGPAD_CHECK_INDEX(i, 4U); SLANGPAD_CHECK_BYTES(j, 16U, 4);
            printf("%d %d %d %f %s %p", tile[i], c, i > 0, f, "text", &tile); printf("plain");
        }"#;
    let compilation = nvrtc().compile(code, &Options { target: Target::Gpu(90), ..Options::default() }).unwrap();
    assert_eq!(compilation.messages, []);
    let output = compilation.output.unwrap();
    assert!(output.ptx.contains("exit;") && !output.ptx.contains("vprintf"));
}

#[test]
fn an_image_knows_how_much_memory_its_variables_take() {
    let options = Options { target: Target::Gpu(90), ..Options::default() };
    let output = nvrtc().compile("__device__ char hoard[3ull << 30];", &options).unwrap().output.unwrap();
    assert_eq!(output.image.loaded_bytes() >> 30, 3);
}

#[test]
fn optix_needs_the_folder_of_its_headers() {
    let code = format!("#include <optix.h>\n{FUSED}");
    assert!(nvrtc().compile(&code, &Options::default()).unwrap_err().to_string().contains("OptiX's headers"));
    assert!(ptx(&format!("#if 0\n#include <optix.h>\n#endif\n{FUSED}"), Options::default()).contains(".entry k("));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("optix.h"), "#define k from_optix").unwrap();
    let flags = vec![format!("-I{}", folder.path().display())];
    assert!(ptx(&code, Options { flags, ..Options::default() }).contains(".entry from_optix("));
}

#[test]
fn a_weighted_sum_of_bytes_is_not_taken_for_one_of_halves() {
    let code = "extern \"C\" __global__ void k(const char4* in, unsigned* out)\n\
                { char4 b = in[0]; out[0] = unsigned(b.y) + unsigned(b.x) * 7u + unsigned(b.z) * 61u; }";
    assert!(!ptx(code, Options { minimum_architecture: 90, ..Options::default() }).contains("dp2a"));
}
