//! Each function gives any text to one part of the compiler, and panics if that part breaks its promise.

use slangpad_compiler::launch::{Backend, Dispatch, Frame, Groups, Plan, ResourceKind};
use slangpad_compiler::{Compiler, Cursor, Diagnostic, Message, Position, Request, RunOptions};
use slangpad_source::{FileId, SourceMap, Text};
use slangpad_syntax::ast::{Body, Decl, DeclKind, NameClass, Names};
use slangpad_syntax::token::TokenKind;
use slangpad_syntax::{Arena, Name, Resolver};

const LANGUAGES: [&str; 7] = ["cuda", "hlsl", "glsl", "wgsl", "metal", "cpp", "spirv"];
const BACKENDS: [Backend; 3] = [Backend::Cpu, Backend::Cuda, Backend::WebGpu];
const BRIEF_RUN: RunOptions = RunOptions { check: true, step_limit: 2_000, trace: None };

/// A program with a parameter of each kind that a `//TEST_INPUT:` line can set.
pub const INPUT_HOST: &str = include_str!("input_host.slang");

/// Every name that ends in `.h` is a file that holds the text itself, from its first `#pragma` on.
struct Headers<'t>(&'t str);

impl Resolver for Headers<'_> {
    fn resolve(&mut self, path: &str, _: &str) -> Option<(String, Text)> {
        let text = &self.0[self.0.find("#pragma").unwrap_or(0)..];
        path.ends_with(".h").then(|| (path.to_owned(), text.to_owned().into()))
    }
}

/// Tells types from values by their spelling, so that the text decides which way the parser goes.
struct Spelling;

impl<'a> Names<'a> for Spelling {
    fn classify(&mut self, name: Name<'a>) -> NameClass {
        let name = name.as_str();
        match (name.starts_with(char::is_uppercase) || name.contains("int") || name.contains("float"), name.len() % 2) {
            (true, 0) => NameClass::GenericType,
            (true, _) => NameClass::Type,
            (false, 0) => NameClass::GenericFunction,
            (false, _) => NameClass::Value,
        }
    }

    fn may_be_generic_member(&mut self, name: Name<'a>) -> bool {
        self.classify(name) == NameClass::GenericFunction
    }
}

/// Runs a stage of the syntax crate, and checks that each of its messages has words and a place that can be shown.
fn syntax_stage(text: &str, stage: impl FnOnce(&Arena<'_>, &mut SourceMap, FileId, &mut Vec<Diagnostic>)) {
    let (bump, mut sources, mut diagnostics) = (bumpalo::Bump::new(), SourceMap::new(), Vec::new());
    let file = sources.add("main.slang", text.to_owned());
    stage(&Arena::new(&bump), &mut sources, file, &mut diagnostics);
    for diagnostic in diagnostics.iter().take(8) {
        assert!(!diagnostic.message.is_empty() && sources.location(diagnostic.span).is_some(), "{diagnostic:?}");
    }
}

pub fn preprocess(text: &str) {
    syntax_stage(text, |arena, sources, file, diagnostics| {
        let output = slangpad_syntax::preprocess(arena, sources, file, &[], &mut Headers(text), diagnostics);
        assert_eq!(output.tokens.last().map(|token| token.kind), Some(TokenKind::End));
    });
}

pub fn parse(text: &str) {
    syntax_stage(text, |arena, sources, file, diagnostics| {
        let (file, _) = slangpad_syntax::parse_file(arena, sources, file, &[], &mut Headers(""), diagnostics);
        parse_bodies(arena, file.declarations, diagnostics);
    });
}

fn parse_bodies<'a>(arena: &Arena<'a>, declarations: &[Decl<'a>], diagnostics: &mut Vec<Diagnostic>) {
    for declaration in declarations {
        match declaration.kind {
            DeclKind::Function(function) | DeclKind::Constructor(function) | DeclKind::Accessor(function) => {
                if let Some(Body::Tokens(tokens)) = function.body {
                    slangpad_syntax::parse_body(arena, tokens, &[], &mut Spelling, diagnostics);
                }
            }
            DeclKind::Struct { members: Some(members), .. }
            | DeclKind::Interface { members, .. }
            | DeclKind::Extension { members, .. }
            | DeclKind::Namespace { members }
            | DeclKind::Subscript { accessors: members, .. }
            | DeclKind::Property { accessors: members, .. } => parse_bodies(arena, members, diagnostics),
            _ => {}
        }
    }
}

/// Each message has words, and none says that the compiler has made invalid IR.
fn check_messages(messages: &[Message]) {
    for message in messages {
        assert!(!message.message.is_empty() && message.code.as_deref() != Some("E99999"), "{}", message.rendered);
    }
}

/// Compiles a text, and asks one of an editor's questions at the offset `at`. `turn` picks the language and the question.
pub fn compile(compiler: &mut Compiler, text: &str, at: usize, turn: usize) {
    let request = Request::new("main.slang", text, &["-target", LANGUAGES[turn % LANGUAGES.len()], "-validate-ir"]);
    let request = Request { reflection: true, ..request };
    let compiled = compiler.compile(&request);
    check_messages(&compiled.diagnostics);

    let last_line = text[..at].rsplit('\n').next().unwrap_or_default();
    let (line, column) = (text[..at].matches('\n').count() + 1, last_line.encode_utf16().count() + 1);
    let cursor = Cursor { file: "main.slang".into(), position: Position { line: line as u32, column: column as u32 } };
    match turn % 3 {
        0 => drop(compiler.describe(&request, &cursor)),
        1 => drop(compiler.complete(&request, &cursor)),
        _ => drop(compiler.signature_help(&request, &cursor)),
    }
    if !compiled.has_errors() {
        launch(compiler, &request, BACKENDS[turn / 3 % BACKENDS.len()]);
    }
}

/// Reads `lines`, each after `//TEST_INPUT:`, and plans a launch of [`INPUT_HOST`] from them.
pub fn test_input(compiler: &mut Compiler, lines: &str) {
    let text: String = lines.lines().map(|line| format!("//TEST_INPUT:{line}\n")).collect();
    launch(compiler, &Request::new("main.slang", &(text + INPUT_HOST), &[]), Backend::Cpu);
}

/// Plans a launch, and carries it out if that is quick.
fn launch(compiler: &mut Compiler, request: &Request, backend: Backend) {
    let prepared = compiler.prepare(request, backend, true);
    check_messages(&prepared.compiled.diagnostics);
    if backend == Backend::Cpu && prepared.program.as_ref().is_some_and(|program| is_small(&program.plan)) {
        check_messages(&prepared.run(BRIEF_RUN, |session| session.run(&Frame::default())).diagnostics);
    }
}

fn is_small(plan: &Plan) -> bool {
    let is_brief =
        |dispatch: &Dispatch| matches!(dispatch.groups, Groups::Direct(counts) if counts.iter().all(|&n| n <= 4));
    plan.dispatches.iter().all(is_brief)
        && plan.resources.iter().all(|resource| match &resource.kind {
            ResourceKind::Buffer(buffer) => buffer.size <= 1 << 16,
            ResourceKind::Texture(texture) => texture.size.iter().all(|&side| side <= 32),
            ResourceKind::Sampler(_) => true,
        })
}
