//! Which programs may share a GPU context, and that those are guarded. It takes NVRTC, but no GPU.

use slangpad_compiler::{Compiler, Request};
use slangpad_cuda::nvrtc::Search;
use slangpad_launch::Backend;
use slangpad_server::RunRequest;
use slangpad_server::toolchain::{Toolchain, Trust};

fn request(declarations: &str, body: &str) -> Request {
    let text = format!(
        "RWStructuredBuffer<uint> output;\n{declarations}\n\
         [shader(\"compute\")] [numthreads(4, 1, 1)] void work(uint t : SV_GroupIndex) {{ {body} }}"
    );
    Request::new("main.slang", &text, &["-validate-ir"])
}

fn is_contained(request: Request, checks: bool) -> bool {
    let nvrtc = Search::default().load().expect("the tests need NVRTC");
    let run = RunRequest { request, backend: None, checks, frame: Default::default(), raw: false };
    let built = Toolchain { compiler: Compiler::new(), nvrtc: &nvrtc, trust: Trust::RawText }.build(&run, 90);
    built.unwrap_or_else(|failed| panic!("{:#?}\n{}", failed.diagnostics, failed.code)).0.contained
}

#[test]
fn every_access_of_an_ordinary_program_is_guarded() {
    let cases = [
        ("", "output[t] = 1;", "SLANGPAD_CHECK_INDEX", 1),
        ("", "uint a[3]; a[t] = 1; output[0] = a[output[1]] + a[2];", "SLANGPAD_CHECK_INDEX", 4),
        ("", "uint3 v = t; float2x2 m = t; output[0] = v[t] + uint(m[t][t / 2]);", "SLANGPAD_CHECK_INDEX", 4),
        ("static const uint table[] = {1, 2};", "output[0] = t > 1 ? table[t] : 0;", "SLANGPAD_CHECK_INDEX", 2),
        ("AppendStructuredBuffer<uint> list;", "list.Append(t);", "SLANGPAD_CHECK_INDEX", 1),
        ("RWByteAddressBuffer b;", "b.Store(t, b.Load(t)); b.InterlockedAdd(t, 1);", "SLANGPAD_CHECK_BYTES", 3),
        (
            "groupshared uint s; uint get() { return s; }",
            "InterlockedAdd(output[t], get());",
            "SLANGPAD_CLEAR_SHARED",
            1,
        ),
        ("", "uint a[3]; a[t] = 1; output[0] = a[0];", "{};", 1),
        ("struct P { Texture2D image; }; ParameterBlock<P> p;", "output[t] = uint(p.image.Load(0).x);", "SLANGPAD_", 1),
    ];
    for (declarations, body, guard, count) in cases {
        let request = request(declarations, body);
        let compiled = Compiler::new().prepare(&request, Backend::Cuda, true).compiled;
        assert_eq!(compiled.code.matches(guard).count(), count, "{}{:#?}", compiled.code, compiled.diagnostics);
        assert!(!compiled.needs.raw_text && is_contained(request, true), "{body}");
    }
}

#[test]
fn a_program_that_could_reach_other_memory_is_not_contained() {
    let holder = "struct Holder { RWStructuredBuffer<uint> inner; };";
    let overlaid = format!("{holder} ConstantBuffer<Holder> c;\n//TEST_INPUT:cbuffer(data=[8 0 9 0]):name=c");
    let cases = [
        ("", "(&output[0])[t] = 1;"),
        ("uniform uint* address;", "*address = 1;"),
        ("uint raw() { __intrinsic_asm \"1\"; }", "output[t] = raw();"),
        ("", "__requirePrelude(\"// text\"); output[t] = 1;"),
        ("RWStructuredBuffer<uint> many[];", "many[t][0] = 1;"),
        (&format!("{holder} StructuredBuffer<Holder> holders;"), "holders[0].inner[t] = 1;"),
        (holder, "reinterpret<Holder>(uint4(t)).inner[t] = 1;"),
        ("groupshared uint wraps[1 << 30];", "wraps[t] = t; output[t] = wraps[output[0]];"),
        (&overlaid, "c.inner[t] = 1;"),
    ];
    for (declarations, body) in cases {
        assert!(!is_contained(request(declarations, body), true), "{body}");
    }
    assert!(!is_contained(request("", "output[t] = 1;"), false));
}
