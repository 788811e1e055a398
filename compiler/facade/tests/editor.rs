//! Editor queries. `$` marks the cursor.

use slangpad_compiler::{Compiler, Cursor, File, Position, Request, Symbol};

const SHAPES: &str = "module shapes;
/// A round thing.
public struct Ball
{
    public float3 center;
    /// Never negative.
    public float radius;
    float secret;
    public float distanceTo(float3 p) { return length(p - center) - radius; }
}
public namespace unit { public static const float scale = 2.0; }
";

/// A program whose kernel has `body` after a few locals.
fn program(body: &str) -> String {
    format!(
        "import shapes;
RWStructuredBuffer<float> result;
ConstantBuffer<Ball> ball;
enum Mode {{ Fast, Exact }}
float twice(float x) {{ return 2 * x; }}
int twice(int n) {{ return 2 * n; }}
[numthreads(1, 1, 1)] void kernel(uint3 id: SV_DispatchThreadID)
{{
    var größe = id.xy;
    Ball local;
    {body}
    int later = 1;
}}"
    )
}

fn at(text: &str) -> (Request, Cursor) {
    let before = &text[..text.find('$').unwrap()];
    let line = before.rsplit('\n').next().unwrap();
    let position = Position { line: before.split('\n').count() as u32, column: line.encode_utf16().count() as u32 + 1 };
    let mut request = Request::new("main.slang", &text.replace('$', ""), &[]);
    request.files.push(File { name: "shapes.slang".into(), text: SHAPES.into() });
    (request, Cursor { file: "main.slang".into(), position })
}

fn describe(body: &str) -> Vec<Symbol> {
    let (request, cursor) = at(&program(body));
    Compiler::new().describe(&request, &cursor)
}

fn signatures(symbols: Vec<Symbol>) -> Vec<String> {
    symbols.into_iter().map(|symbol| symbol.signature).collect()
}

fn complete(text: &str) -> Vec<String> {
    let (request, cursor) = at(text);
    Compiler::new().complete(&request, &cursor).into_iter().map(|symbol| symbol.name).collect()
}

#[test]
fn a_name_is_described_by_its_type() {
    for (body, expected) in [
        ("result[0] = grö$ße.x;", "uint2 größe"),
        ("let fre$sh = local.center * 2;", "float3 fresh"),
        ("result[0] = id.z$y.x;", "uint2 zy"),
        ("res$ult[0] = 1;", "RWStructuredBuffer<float> result"),
        ("result[0] = tw$ice(3);", "int twice(int n)"),
        ("result[0] = ball.distanceTo$(0);", "float distanceTo(float3 p)"),
        ("Ba$ll other;", "struct Ball"),
        ("let mode = Mode.Ex$act;", "Mode Exact"),
        ("result[0] = unit::sc$ale;", "float scale"),
        ("let f = (int k) => k$ + 1;", "int k"),
        ("result[0] = local.ra$dius + ;", "float radius"),
    ] {
        assert_eq!(signatures(describe(body)), [expected], "{body}");
    }
    assert_eq!(describe("result[0] = unkn$own;"), []);
    assert_eq!(describe("// res$ult"), []);
}

#[test]
fn a_description_has_docs_and_the_place_of_the_declaration() {
    let radius = describe("result[0] = local.$radius;").remove(0);
    let location = radius.location.unwrap();
    assert_eq!(
        (radius.docs.as_str(), location.file.as_str(), location.start.line),
        ("Never negative.", "shapes.slang", 7)
    );

    let lerp = describe("result[0] = le$rp(0.0, 1.0, 0.5);").remove(0);
    assert!(lerp.docs.contains("fraction") && lerp.location.is_none(), "{lerp:?}");
}

#[test]
fn an_imported_file_is_answered_for_after_it_has_been_compiled() {
    let (request, _) = at(&program("$"));
    let mut compiler = Compiler::new();
    let before = compiler.compile(&request).diagnostics;
    let cursor = Cursor { file: "shapes.slang".into(), position: Position { line: 9, column: 60 } };
    assert_eq!(signatures(compiler.describe(&request, &cursor)), ["float3 center"]);
    assert_eq!(compiler.compile(&request).diagnostics, before);
}

#[test]
fn members_are_completed_in_unfinished_statements() {
    for body in
        ["local.$", "float d = 1 + ball.$", "if (local.$) {}", "twice(local.$", "for (int i = 0; i < local.$; i++) {}"]
    {
        assert_eq!(complete(&program(body)), ["center", "radius", "distanceTo"], "{body}");
    }
    assert_eq!(complete(&program("let m = Mode.F$")), ["Fast"]);
    assert_eq!(complete(&program("unit::$")), ["scale"]);
    assert_eq!(complete(&program("id.$"))[..3], ["x", "y", "z"]);
    assert!(complete(&program("result.Get$")).contains(&"GetDimensions".to_owned()));
    assert_eq!(complete(&program("unknown.$")), [""; 0]);
}

#[test]
fn names_in_scope_are_completed_nearest_first() {
    let names = complete(&program("float x = l$"));
    assert_eq!(names[0], "local");
    assert!(names.contains(&"lerp".to_owned()) && !names.contains(&"later".to_owned()));
    assert!(complete("RWStruc$").contains(&"RWStructuredBuffer".to_owned()));
    assert_eq!(complete("void open(float weight)\n{\n    weig$"), ["weight"]);
}

#[test]
fn signature_help_counts_the_arguments() {
    let help = |body: &str| {
        let (request, cursor) = at(&program(body));
        let help = Compiler::new().signature_help(&request, &cursor);
        (signatures(help.signatures), help.argument)
    };
    let twice = vec!["float twice(float x)".to_owned(), "int twice(int n)".to_owned()];
    assert_eq!(help("twice($"), (twice.clone(), 0));
    assert_eq!(help("result[0] = twice(max(1, 2), \"a,b\", $);"), (twice, 2));
    assert_eq!(help("max(1, local.distanceTo(id.$))").0, ["float distanceTo(float3 p)"]);
    assert_eq!(help("result[$]").0, [""; 0]);
    assert_eq!(help("if ($").0, [""; 0]);
}

#[test]
fn every_prefix_of_a_program_can_be_asked_about() {
    let text = program("result[id.x] = twice(ball.distanceTo(float3(größe, unit::scale)));");
    let mut compiler = Compiler::new();
    let mut answered = 0;
    for (end, _) in text.char_indices() {
        let (request, cursor) = at(&format!("{}$", &text[..end]));
        answered += usize::from(!compiler.complete(&request, &cursor).is_empty());
        compiler.describe(&request, &cursor);
        compiler.signature_help(&request, &cursor);
    }
    assert!(answered > text.len() / 2, "{answered}");
}

#[test]
fn attributes_are_described_and_completed() {
    let ask = |text: &str| at(&format!("import playground;\n{text}"));
    let (request, cursor) = ask("[shader(\"compute\")] [num$threads(1, 1, 1)] void kernel() {}");
    let hover = Compiler::new().describe(&request, &cursor).remove(0);
    assert_eq!((&*hover.signature, &*hover.docs), ("numthreads(int x, int y, int z)", "The size of a thread group."));

    let (request, cursor) = ask("[playground::SLIDER(0.5, $");
    let help = Compiler::new().signature_help(&request, &cursor);
    assert_eq!(help.signatures[0].parameters[help.argument], "float least");

    for (text, first) in
        [("[playground::SLI$", "SLIDER"), ("[[vk::bind$]]", "binding"), ("[ZERO$]", "playground::ZEROS")]
    {
        let (request, cursor) = ask(text);
        assert_eq!(Compiler::new().complete(&request, &cursor)[0].name, first);
    }
}
