//! Programs that would take without end, or all the memory there is, are refused.

use slangpad_compiler::{Compiler, Request};

const KERNEL: &str = "RWStructuredBuffer<int> result; [numthreads(1, 1, 1)] void main()";

/// Lines 1 to `count`, each made from its number and the one before.
fn chain(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|index| line(index, index - 1) + "\n").collect()
}

/// Checks that `text` is refused with one of `codes`, and that the compiler is as good as new afterwards.
fn refused(text: String, codes: &'static [&str]) {
    let work = move || {
        let mut compiler = Compiler::new();
        let mut compile = |text: &str| compiler.compile(&Request::new("main.slang", text, &["-target", "cuda"]));
        let answer = compile(&text);
        let error = answer.diagnostics.iter().find(|message| message.is_error()).expect("an error");
        assert!(codes.contains(&error.code.as_deref().unwrap_or_default()), "{}", error.message);
        assert!(compile(&format!("{KERNEL} {{ result[0] = max(1, 2); }}")).diagnostics.is_empty());
    };
    std::thread::Builder::new().stack_size(64 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn deep_brackets() {
    refused(format!("{KERNEL} {{ result[0] = {}1{}; }}", "(".repeat(10_000), ")".repeat(10_000)), &["E90002"]);
}

#[test]
fn macros_that_double() {
    let macros = chain(40, |this, last| format!("#define M{this} M{last} M{last}"));
    refused(format!("#define M0 ;\n{macros}{KERNEL} {{ M40 }}"), &["E90002"]);
}

#[test]
fn a_file_that_imports_itself() {
    refused(format!("import main; {KERNEL} {{}}"), &["E38200"]);
}

#[test]
fn structs_that_double() {
    let structs = chain(50, |this, last| format!("struct S{this} {{ S{last} a, b; }};"));
    refused(
        format!("struct S0 {{ int a = 1; }};\n{structs}{KERNEL} {{ S50 s = {{}}; result[0] = sizeof(S50); }}"),
        &["E90002"],
    );
}

#[test]
fn generic_arguments_that_double() {
    let aliases = chain(50, |this, last| format!("typealias A{this}<T> = Pair<A{last}<T>, A{last}<T>>;"));
    let start = "struct Pair<A, B> { A a; B b; }; typealias A0<T> = T;";
    refused(format!("{start}\n{aliases}{KERNEL} {{ A50<int> wide; result[0] = wide; }}"), &["E39997"]);
}

#[test]
fn a_pack_that_grows() {
    refused(
        format!("struct Grow<each T> {{ Grow<T, int> next; }}; ParameterBlock<Grow<int>> block; {KERNEL} {{}}"),
        &["E39997"],
    );
}

#[test]
fn instantiation_without_end() {
    refused(
        format!("int deeper<let N : int>() {{ return deeper<N + 1>(); }} {KERNEL} {{ result[0] = deeper<0>(); }}"),
        &["E55207"],
    );
}

#[test]
fn an_array_too_long_to_list() {
    refused(format!("{KERNEL} {{ int all[2000000000] = {{ 1 }}; result[0] = all[result[1]]; }}"), &["E90002"]);
}
