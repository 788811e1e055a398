//! The preprocessor, from text to tokens.

use slangpad_source::{SourceMap, Text};
use slangpad_syntax::{Arena, Resolver, preprocess};

struct Headers;

impl Resolver for Headers {
    fn resolve(&mut self, path: &str, _: &str) -> Option<(String, Text)> {
        let text = match path {
            "once.h" => "#pragma once\nonce",
            "dir/plain.h" => "plain __FILE__",
            "loop.h" => "#include \"loop.h\"\n#include \"loop.h\"",
            _ => return None,
        };
        Some((path.to_owned(), text.into()))
    }
}

/// The tokens, then each diagnostic as `code@line`.
fn expand(text: &str) -> String {
    let (bump, mut sources, mut diagnostics) = (bumpalo::Bump::new(), SourceMap::new(), Vec::new());
    let file = sources.add("main.slang", text.to_owned());
    let defines = [("TWICE(x)".to_owned(), "x x".to_owned())];
    let output = preprocess(&Arena::new(&bump), &mut sources, file, &defines, &mut Headers, &mut diagnostics);
    let faults = diagnostics.iter().map(|it| format!("{}@{}", it.code, sources.location(it.span).unwrap().line));
    let words = output.tokens.iter().map(|token| token.text().to_owned()).chain(faults);
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(expand(text), *expected, "{text}");
        assert_eq!(expand(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), *expected, "with CRLF: {text}");
    }
}

#[test]
fn macros_expand_by_the_rules_of_c() {
    check(&[
        ("TWICE(a) TWICE", "a a TWICE"),
        ("#define A A + B\n#define B A\nA", "A + A"),
        ("#define F(x) x\nF(F(F(1)))", "1"),
        ("#define F(x) G\n#define G(y) [y]\nF(1)(2)", "[ 2 ]"),
        ("#define SELF SELF 1\nTWICE(SELF)", "SELF 1 SELF 1"),
        ("#define P (x)\nP", "( x )"),
        ("#define S(x) #x\n#define N 4\n#define T(x) S(x)\nS(N  +\"q\") T(N)", r#""N +\"q\"" "4""#),
        ("#define J(a, b) a ## b\n#define xy 7\nJ(x, y) J(, y) J(x, ) J(<, <) J(1, u)", "7 y x << 1u"),
        ("#define V(f, ...) f(__VA_ARGS__)\nV(g) V(g, (1, 2), 3)", "g ( ) g ( ( 1 , 2 ) , 3 )"),
        ("#define LONG 1 \\\n + 2\nLO\\\nNG __LINE__", "1 + 2 4"),
        ("#define HERE __LINE__\n#line 40\n\nHERE", "41"),
        ("TWICE(\n#if 0\na\n#else\nb\n#endif\n)", "b b"),
    ]);
}

#[test]
fn conditionals_choose_one_branch() {
    check(&[
        ("#if 1 + 2 * 3 == 7 && !defined(X)\na\n#else\nb\n#endif", "a"),
        ("#if 0\ndon't\n#bogus\n#if 1/0\n#endif\n#elif defined TWICE\nb\n#elif 1\nc\n#endif", "b"),
        ("#define N 0x10\n#if N >> 4 == -(-1)\na\n#endif", "a"),
        ("#if MISSING\na\n#endif", "15205@1"),
    ]);
}

#[test]
fn includes_go_through_the_resolver() {
    check(&[
        ("#include \"once.h\"\n#include \"once.h\"", "once"),
        ("#define H <dir/plain.h>\n#include H\n__FILE__", r#"plain "dir/plain.h" "main.slang""#),
        ("\n#include \"absent.h\"", "15300@2"),
        ("#include \"loop.h\"", "15302@1"),
    ]);
}

#[test]
fn faults_have_slangcs_codes() {
    check(&[
        ("#if 1", "15000@1"),
        ("#endif", "15001@1"),
        ("#if 0\n#else\n#else\n#endif", "15002@3"),
        ("#bogus", "15101@1"),
        ("#if (1\n#endif", "15200@1"),
        ("#if 1 % 0\n#endif", "15202@1"),
        ("#language slang 1999", "15207@1"),
        ("#define F(a, a)", "15408@1"),
        ("#define F(a) #b", "15407@1"),
        ("TWICE(, )", "15501@1"),
        ("#error it's over", "15900@1"),
    ]);
}

#[test]
fn runaway_expansion_is_refused() {
    let doubling: String = (0..40).map(|n| format!("#define M{} M{n} M{n}\n", n + 1)).collect();
    assert_eq!(expand(&format!("{doubling}M40")), "90002@41");
    let nest = |name: &str, depth| format!("{}x{}", format!("{name}(").repeat(depth), ")".repeat(depth));
    assert_eq!(expand(&format!("#define F(x) x\n{}", nest("F", 300))), "90002@2");
    assert_eq!(expand(&format!("#define J(x) x##x\n#define K(x) J(x)\n{}", nest("K", 60))), "90002@3");
}
