//! The parser's choices where the grammar is ambiguous, its recovery, and its limits.

use slangpad_source::Diagnostic;
use slangpad_syntax::ast::{DeclKind, Expr, ExprKind, NameClass, Names, StmtKind};
use slangpad_syntax::{Arena, Name, lex, parse_body, parse_declarations};

struct Known;

impl<'a> Names<'a> for Known {
    fn classify(&mut self, name: Name<'a>) -> NameClass {
        match name.as_str() {
            "int" | "T" => NameClass::Type,
            "Box" => NameClass::GenericType,
            "a" | "b" | "c" | "f" => NameClass::Value,
            _ => NameClass::Unknown,
        }
    }

    fn may_be_generic_member(&mut self, name: Name<'a>) -> bool {
        name.as_str() == "load"
    }
}

fn show(expr: &Expr<'_>) -> String {
    let list = |items: &[Expr<'_>]| items.iter().map(show).collect::<Vec<_>>().join(", ");
    match expr.kind {
        ExprKind::Name(name) => name.to_string(),
        ExprKind::Member { base, name } => format!("{}.{}", show(base), name.name),
        ExprKind::Generic { base, args } => format!("{}{{{}}}", show(base), list(args)),
        ExprKind::Call { callee, args } => format!("{}({})", show(callee), list(args)),
        ExprKind::Index { base, args } => format!("{}[{}]", show(base), list(args)),
        ExprKind::Cast { ty, value } => format!("cast({}, {})", show(ty), show(value)),
        ExprKind::Unary { op, operand } => format!("({}{})", op.spelling(), show(operand)),
        ExprKind::Binary { op, left, right, .. } => format!("({} {} {})", show(left), op.spelling(), show(right)),
        ExprKind::Assign { target, value, .. } => format!("({} = {})", show(target), show(value)),
        ExprKind::PointerType(pointee) => format!("{}*", show(pointee)),
        ExprKind::Integer(value, ty) => format!("{value}:{ty:?}"),
        ExprKind::Float(value, ty) => format!("{value}:{ty:?}"),
        other => format!("{other:?}"),
    }
}

/// The statements of a body, and its diagnostics.
fn body(text: &str) -> (String, Vec<Diagnostic>) {
    let bump = bumpalo::Bump::new();
    let (arena, mut diagnostics) = (Arena::new(&bump), Vec::new());
    let block = parse_body(&arena, &lex(&arena, &format!("{{{text}}}"), 1), &[], &mut Known, &mut diagnostics);
    let StmtKind::Block(statements) = block.kind else { panic!("a body is a block") };
    let shown = statements.iter().flat_map(|statement| match statement.kind {
        StmtKind::Expression(expr) => vec![show(expr)],
        StmtKind::Declarations(declarations) => Vec::from_iter(declarations.iter().map(|it| match it.kind {
            DeclKind::Variable { ty: Some(ty), .. } => format!("{}: {}", it.name.name, show(ty)),
            _ => it.name.name.to_string(),
        })),
        _ => vec!["statement".to_owned()],
    });
    (shown.collect::<Vec<_>>().join("; "), diagnostics)
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(body(text), ((*expected).to_owned(), Vec::new()), "{text}");
    }
}

#[test]
fn names_decide_between_generics_and_comparisons() {
    check(&[
        ("f(a < b, c > (a));", "f((a < b), (c > a))"),
        ("f(Box<T, b>(a));", "f(Box{T, b}(a))"),
        ("a.load<Box<T>>(b);", "a.load{Box{T}}(b)"),
        ("a.load < b || c > (a);", "((a.load < b) || (c > a))"),
        ("x < b >> c;", "(x < (b >> c))"),
        ("Box<Box<T>>x;", "x: Box{Box{T}}"),
        ("int Box; Box < b > (c);", "Box: int; ((Box < b) > c)"),
        ("{ int Box; } Box<b>(c);", "statement; Box{b}(c)"),
    ]);
}

#[test]
fn names_decide_between_casts_declarations_and_arithmetic() {
    check(&[
        ("(T) - a; (a) - b; (x) - b;", "cast(T, (-a)); (a - b); (x - b)"),
        ("(x.y)a.z + b; (T*)a;", "(cast(x.y, a.z) + b); cast(T*, a)"),
        ("T * p; a * b;", "p: T*; (a * b)"),
        ("int* p, q, r[a][b];", "p: int*; q: int; r: int[b][a]"),
        ("a.Element x; point[a] = sample;", "x: a.Element; (point[a] = sample)"),
        ("a = b = c - a - b * c;", "(a = (b = ((c - a) - (b * c))))"),
    ]);
}

#[test]
fn literals_take_the_first_type_that_holds_them() {
    check(&[
        ("f(2147483648, -2147483648);", "f(2147483648:Int64, (-2147483648:Int))"),
        ("f(0x80000000, 017, 0b11u, 1ull, '\\n');", "f(2147483648:Uint, 15:Int, 3:Uint, 1:Uint64, 10:Uint)"),
        ("f(1.f, .5h, 1e2l, 0x1.8p1, 1.#INF);", "f(1:Float, 0.5:Half, 100:Double, 3:Float, inf:Float)"),
        ("f(1.xx, \"a\\x41\" R\"q(\\n)q\");", r#"f(1:Int.xx, String("aA\\n"))"#),
    ]);
}

#[test]
fn one_mistake_gives_one_error_and_keeps_what_follows() {
    for broken in ["a = ;", "f(a;", "a = b\n", "a. ;", "if (a +) { b; }", "int x = {a b};", "for (a b c; ; ) { }"] {
        let (shown, diagnostics) = body(&format!("{broken} int kept;"));
        assert!(shown.ends_with("kept: int"), "{broken}: {shown}");
        assert_eq!(diagnostics.len(), 1, "{broken}: {diagnostics:?}");
    }
}

#[test]
fn pasted_typography_is_named() {
    assert!(body("f(\u{201c}hi\u{201d});").1[0].message.contains("curly quote"));
    assert!(body("int\u{a0}x;").1[0].message.contains("no-break space"));
    check(&[("int größe, 大小;", "größe: int; 大小: int")]);
}

#[test]
fn depth_past_the_limit_is_one_quick_error() {
    let deep = || {
        for unit in ["(", "{", "-", "a + ", "a.", "x<", "f(", "a = ", "a ? b : ", "if (a) b; else ", "(T)", "() => "] {
            let codes = Vec::from_iter(body(&unit.repeat(50_000)).1.iter().map(|it| it.code));
            assert_eq!(codes, [Diagnostic::LIMIT], "{unit}");
        }
        assert_eq!(body(&format!("{}a;", "a * b + ".repeat(900))).1, []);
        assert_eq!(body(&format!("{}a;", "x < ".repeat(100))).1, []);
    };
    std::thread::Builder::new().stack_size(64 << 20).spawn(deep).unwrap().join().unwrap();
}

#[test]
fn a_file_with_any_token_missing_or_cut_short_still_parses() {
    let text = "namespace a.b { struct S<T : I, let N : int = 2> : J where T.U == int { [x::y(1)] T f<U>(U u = 1) : P; \
                property p : int { get; set(v : int) { } } __init(int a) { } } enum E : uint { A = 1, B } } \
                layout(binding = 1) uniform B { int x[2]; } b; static let g = (int a) => { do { } while (a); };";
    let bump = bumpalo::Bump::new();
    let arena = Arena::new(&bump);
    let errors = |text: &str| {
        let mut diagnostics = Vec::new();
        parse_declarations(&arena, text, 1, &mut diagnostics);
        diagnostics.len()
    };
    assert_eq!(errors(text), 0);
    for span in lex(&arena, text, 0).iter().map(|token| token.span) {
        let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
        assert!(errors(before) <= 1, "{before}");
        assert!(errors(&format!("{before} {after}")) <= 5, "{before} | {after}");
    }
}
