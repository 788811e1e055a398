//! Requests as a caller makes them: flags, several files, and what comes back.

use slangpad_compiler::{Compiled, Compiler, File, Options, Position, Request, Target, UsageError};

const KERNEL: &str =
    "RWStructuredBuffer<int> result;\n[numthreads(1, 1, 1)]\nvoid fill()\n{\n    result[0] = VALUE;\n}\n";

fn options(line: &str) -> Result<Options, UsageError> {
    Options::parse(&Vec::from_iter(line.split(' ').map(str::to_owned)))
}

#[track_caller]
fn succeed(compiler: &mut Compiler, request: &Request) -> Compiled {
    let compiled = compiler.compile(request);
    assert_eq!(compiled.diagnostics, []);
    compiled
}

fn with_file(mut request: Request, name: &str, text: &str) -> Request {
    request.files.push(File { name: name.to_owned(), text: text.to_owned() });
    request
}

#[test]
fn flags_are_read_as_slangc_reads_them() {
    let parsed = options("-O2 a.slang -D A=1 -DB -emit-spirv-directly -o out.hlsl -profile cs_6_0+x -- -b").unwrap();
    assert_eq!(parsed.inputs, ["a.slang", "-b"]);
    assert_eq!(parsed.target, Some(Target::Hlsl));
    assert_eq!(parsed.defines, [("A".to_owned(), "1".to_owned()), ("B".to_owned(), String::new())]);
    assert_eq!(parsed.capabilities, ["x"]);

    assert_eq!(options("-obfuscate").unwrap_err(), UsageError::UnknownFlag("-obfuscate".to_owned()));
    assert_eq!(options("-entry").unwrap_err(), UsageError::MissingValue("-entry".to_owned()));
    assert_eq!(options("-stage vertex -entry a -entry b").unwrap_err(), UsageError::StrayStage);
    assert!(options("-target dxil").unwrap_err().to_string().contains("`dxil`"));
}

#[test]
fn an_answer_has_entry_points_a_source_map_reflection_and_ir() {
    let request = Request::new("main.slang", KERNEL, &["-target", "cuda", "-DVALUE=4321"]);
    let compiled = succeed(&mut Compiler::new(), &Request { reflection: true, ir: true, ..request });
    assert_eq!(Vec::from_iter(compiled.entry_points.iter().map(|it| (&*it.name, &*it.stage))), [("fill", "compute")]);
    assert_eq!(compiled.source_map.len(), compiled.code.lines().count());
    let store = compiled.code.lines().position(|line| line.contains("4321")).unwrap();
    assert_eq!(compiled.source_map[store].as_ref().map(|it| (&*it.file, it.line)), Some(("main.slang", 5)));
    assert!(format!("{:?}", compiled.reflection).contains("\"result\""));
    assert!(compiled.ir.len() > 1 && compiled.ir.iter().all(|stage| stage.text.contains("4321")));
}

#[test]
fn messages_are_placed_in_utf16_however_the_file_was_saved() {
    let clean = "void f()\n{\n    /* 😀 */ missing = 1;\n}\n";
    let messages = |text: &str| Compiler::new().compile(&Request::new("main.slang", text, &[])).diagnostics;
    let location = messages(clean)[0].location.clone().unwrap();
    assert_eq!([location.start, location.end], [14, 21].map(|column| Position { line: 3, column }));
    assert_eq!(messages(&format!("\u{feff}{}", clean.replace('\n', "\r\n"))), messages(clean));
}

#[test]
fn an_edit_to_an_import_an_include_or_a_flag_is_seen() {
    let main = format!("import lib.numbers;\n#define VALUE number()\n{KERNEL}");
    let mut compiler = Compiler::new();
    for (own, included, flag) in [(1000, 200, 30), (2000, 200, 30), (2000, 300, 30), (2000, 300, 40), (1000, 200, 30)] {
        let request = Request::new("main.slang", &main, &["-target", "hlsl", "-Iheaders", &format!("-DFLAG={flag}")]);
        let module = format!("#include \"part.h\"\nint number() {{ return {own} + PART + FLAG; }}");
        let request = with_file(request, "lib/numbers.slang", &module);
        let request = with_file(request, "headers/part.h", &format!("#define PART {included}"));
        let code = succeed(&mut compiler, &request).code;
        assert!(code.contains(&(own + included + flag).to_string()), "{code}");
    }
}

#[test]
fn the_same_request_gets_the_same_answer() {
    let mut compiler = Compiler::new();
    for text in ["#undef NOTHING\nvoid f() { missing(); }", "void f() { int a = ; }"] {
        let request = Request::new("main.slang", text, &[]);
        let first = compiler.compile(&request);
        assert!(first.has_errors());
        assert_eq!(compiler.compile(&request).diagnostics, first.diagnostics);
    }
}

#[test]
fn without_a_loader_no_file_on_the_disk_is_seen() {
    let text = format!("#include \"{}/Cargo.toml\"", env!("CARGO_MANIFEST_DIR"));
    let compiled = Compiler::new().compile(&Request::new("main.slang", &text, &[]));
    assert_eq!(Vec::from_iter(compiled.diagnostics.iter().map(|it| it.code.as_deref())), [Some("E15300")]);
}

#[test]
fn a_warning_that_is_made_an_error_stops_the_code() {
    let text = format!("#define VALUE 1\n#undef NOTHING\n{KERNEL}");
    let compile = |flags: &[&str]| {
        Compiler::new().compile(&Request::new("main.slang", &text, &[&["-target", "cuda"], flags].concat()))
    };
    let [plain, strict, quiet] = [&[][..], &["-warnings-as-errors", "all"], &["-Wno-15401"]].map(compile);
    assert!(!plain.has_errors() && plain.diagnostics.len() == 1);
    assert!(strict.has_errors() && strict.code.is_empty());
    assert!(quiet.diagnostics.is_empty() && quiet.code == plain.code);
}
