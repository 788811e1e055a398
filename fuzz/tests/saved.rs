//! However an editor saves a program, it means the same, and its messages mark the same text.

use slangpad_compiler::launch::Backend;
use slangpad_compiler::{Compiler, Message, Request};

fn variants(text: &str) -> [(&'static str, String); 5] {
    [
        ("a byte order mark and CRLF", format!("\u{feff}{}", text.replace('\n', "\r\n"))),
        ("CR", text.replace('\n', "\r")),
        ("tabs", text.replace("\n    ", "\n\t")),
        ("no last newline", text.trim_end().to_owned()),
        ("other scripts", text.replace("\n    ", "\n    /* 日本語 שלום 🙂 */ ")),
    ]
}

/// The code and the line of a message, and the text that its place covers on that line.
fn mark(message: &Message, text: &str) -> (Option<String>, Option<(u32, String)>) {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let place = message.location.as_ref().filter(|place| place.file == "main.slang").map(|place| {
        let line = text.split(['\n', '\r']).nth(place.start.line as usize - 1).unwrap_or_default();
        let end = if place.end.line == place.start.line { place.end.column as usize - 1 } else { usize::MAX };
        let units: Vec<_> = line.encode_utf16().take(end).skip(place.start.column as usize - 1).collect();
        (place.start.line, String::from_utf16(&units).unwrap())
    });
    (message.code.clone(), place)
}

#[test]
fn every_variant_gives_the_same_code_plan_and_marks() {
    let (mut compiler, mut marks) = (Compiler::new(), 0);
    for folder in ["examples/algorithms", "tests/errors", "tests/inputs", "tests/preprocessor", "tests/validation"] {
        for path in glob::glob(&format!("{}/../{folder}/*.slang", env!("CARGO_MANIFEST_DIR"))).unwrap() {
            let path = path.unwrap();
            let mut meaning = |text: &str| {
                let prepared = compiler.prepare(&Request::new("main.slang", text, &[]), Backend::Cuda, false);
                let marks: Vec<_> = prepared.compiled.diagnostics.iter().map(|message| mark(message, text)).collect();
                (marks, prepared.compiled.code, prepared.program.map(|program| program.plan.resources))
            };
            let text = std::fs::read_to_string(&path).unwrap();
            let clean = meaning(&text);
            marks += clean.0.len();
            for (name, variant) in variants(&text) {
                assert_eq!(meaning(&variant), clean, "{} with {name}", path.display());
            }
        }
    }
    assert!(marks > 50);
}

#[test]
fn characters_from_a_slide_are_named() {
    for (text, name) in [
        ("void f() { printf(“hi”); }", "curly quote"),
        ("#include “other.slang”", "curly quote"),
        ("import “other”;", "curly quote"),
        ("[shader(‘compute’)] void f() {}", "curly quote"),
        ("void\u{a0}f() {}", "no-break space"),
        ("void f() {\n\u{a0}\u{a0}int a = 1; }", "no-break space"),
        ("void f() { int\u{a0}a = 1; }", "no-break space"),
        ("#define\u{a0}A 1", "no-break space"),
        ("#if 1\u{a0}> 0\n#endif", "no-break space"),
        ("static int a = 2 – 1;", "dash"),
    ] {
        let messages = Compiler::new().prepare(&Request::new("main.slang", text, &[]), Backend::Cpu, false).compiled;
        let first = messages.diagnostics.first().map_or("nothing", |message| &message.message);
        assert!(first.contains(name), "{text}: {first}");
    }
}
