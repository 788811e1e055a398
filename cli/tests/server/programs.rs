//! Requests for the tests to send.

use serde_json::{Value, json};

pub fn request(text: &str) -> Value {
    json!({ "files": [{ "name": "main.slang", "text": text }], "args": [] })
}

/// Four threads with four words of output. `declarations` are on line 3, and `body` is on line 7.
pub fn source(declarations: &str, body: &str) -> String {
    format!(
        "//TEST_INPUT:ubuffer(data=[0 0 0 0], stride=4):out,name=output\nRWStructuredBuffer<uint> output;\n\
         {declarations}\n[shader(\"compute\")] [numthreads(4, 1, 1)]\nvoid work(uint t : SV_GroupIndex)\n{{\n{body}\n}}\n"
    )
}

pub fn kernel(declarations: &str, body: &str) -> Value {
    request(&source(declarations, body))
}

/// A different program for each number, whose output is [`counted`].
pub fn counting(from: u32) -> Value {
    kernel("", &format!("output[t] = t + {from};"))
}

pub fn counted(from: u32) -> Vec<f64> {
    (from..from + 4).map(f64::from).collect()
}

/// A kernel whose CUDA starts with `text`.
pub fn with_prelude(text: &str) -> Value {
    kernel(&format!("uint raw() {{ __requirePrelude({text:?}); __intrinsic_asm \"1\"; }}"), "output[t] = raw();")
}

/// Keeps NVRTC busy for about 20 s. Each number gives a different program.
pub fn slow_to_compile(number: u32) -> Value {
    with_prelude(&format!("// {number}\n{}M20", doubling_macros("", 20)))
}

/// Has NVRTC allocate gigabytes.
pub fn greedy_to_compile() -> Value {
    with_prelude(&format!("{}const char* text = M20;", doubling_macros(&format!("{:?}", "x".repeat(2000)), 20)))
}

/// `Mn` is `text`, 2 to the `n` times.
fn doubling_macros(text: &str, levels: u32) -> String {
    let levels: String = (0..levels).map(|level| format!("#define M{} M{level} M{level}\n", level + 1)).collect();
    format!("#define M0 {text}\n{levels}")
}

pub fn with(mut request: Value, field: &str, value: Value) -> Value {
    request[field] = value;
    request
}
