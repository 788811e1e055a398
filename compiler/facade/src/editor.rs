//! An editor's questions: hover and definition, completion, and signature help. They work on half-typed code.

use serde::{Deserialize, Serialize};
use slangpad_check::{Question, SymbolKind};

use crate::{Compiler, Location, Position, Request, Sources};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    pub file: String,
    pub position: Position,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Symbol {
    pub name: String,
    /// `function`, `type`, `namespace` or `variable`.
    pub kind: &'static str,
    /// Such as `float3 position` or `T max<T>(T x, T y)`.
    pub signature: String,
    /// As they stand in the signature.
    pub parameters: Vec<String>,
    pub docs: String,
    /// Where it is declared, if that is in one of the user's files.
    pub location: Option<Location>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct SignatureHelp {
    pub signatures: Vec<Symbol>,
    /// Which argument the cursor is in, from 0.
    pub argument: usize,
}

impl Symbol {
    pub(crate) fn new(symbol: slangpad_check::Symbol, sources: &Sources) -> Symbol {
        let slangpad_check::Symbol { name, kind, signature, parameters, docs, span } = symbol;
        let kind = match kind {
            SymbolKind::Function => "function",
            SymbolKind::Type => "type",
            SymbolKind::Namespace => "namespace",
            SymbolKind::Variable => "variable",
        };
        Symbol { name, kind, signature, parameters, docs, location: sources.location(span) }
    }
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The text of the cursor's file, before it and after it.
fn split<'r>(request: &'r Request, cursor: &Cursor) -> (&'r str, &'r str) {
    let text = request.files.iter().find(|file| file.name == cursor.file).map_or("", |file| &file.text);
    let mut map = slangpad_source::SourceMap::new();
    let file = map.add("", text.to_owned());
    let file = map.file(file);
    text.split_at(text.floor_char_boundary((file.offset(cursor.position) - file.start()) as usize))
}

/// Walks text outward from a cursor to the bracket that the cursor is inside, within one statement. Gives its index,
/// and how many commas lie between.
fn enclosing(text: impl Iterator<Item = (usize, char)>, deeper: &str, shallower: &str) -> Option<(usize, usize)> {
    let (mut depth, mut commas, mut is_quoted) = (0_usize, 0, false);
    for (index, character) in text {
        match character {
            '"' => is_quoted = !is_quoted,
            '\n' => is_quoted = false,
            _ if is_quoted => {}
            ';' => return None,
            ',' if depth == 0 => commas += 1,
            _ if deeper.contains(character) => depth += 1,
            _ if shallower.contains(character) && depth == 0 => return Some((index, commas)),
            _ if shallower.contains(character) => depth -= 1,
            _ => {}
        }
    }
    None
}

/// What comes before the generic arguments that `text` ends with, if it has any.
fn without_generic_arguments(text: &str) -> &str {
    let inside = text.strip_suffix('>').and_then(|text| enclosing(text.char_indices().rev(), ">", "<"));
    inside.map_or(text, |(open, _)| &text[..open])
}

impl Compiler {
    /// What the name at the cursor means, with where it is declared. Several symbols are the overloads of a function.
    pub fn describe(&mut self, request: &Request, cursor: &Cursor) -> Vec<Symbol> {
        let (before, _) = split(request, cursor);
        self.ask(request, &cursor.file, before.trim_end_matches(is_word).len(), Question::Meaning)
    }

    /// The best names that contain the part of a word before the cursor.
    pub fn complete(&mut self, request: &Request, cursor: &Cursor) -> Vec<Symbol> {
        let (before, after) = split(request, cursor);
        let (stem, typed) = before.split_at(before.trim_end_matches(is_word).len());
        let after_dot = stem.trim_end().ends_with('.') || stem.trim_end().ends_with("::");
        // The underscore makes a name of nothing or of a keyword, and the semicolon keeps the next line out of it.
        let ends_line = after.lines().next().is_none_or(|rest| rest.trim().is_empty());
        let text = [before, "_", if ends_line { ";" } else { "" }, after].concat();
        let question = Question::Completions { typed: typed.to_owned(), after_dot };
        self.ask(&with_text(request, cursor, text), &cursor.file, stem.len(), question)
    }

    /// The signatures of the call whose arguments the cursor is among.
    pub fn signature_help(&mut self, request: &Request, cursor: &Cursor) -> SignatureHelp {
        let (before, after) = split(request, cursor);
        let open = enclosing(before.char_indices().rev(), ")]}", "([{");
        let Some((open, argument)) = open.filter(|&(open, _)| before[open..].starts_with('(')) else {
            return SignatureHelp::default();
        };
        // The arguments are left out, since they are unfinished and have no say in the answer.
        let rest = match enclosing(after.char_indices(), "([{", ")]}") {
            Some((close, _)) if after[close..].starts_with(')') => after[close..].to_owned(),
            _ => format!(");{}", &after[after.find('\n').unwrap_or(after.len())..]),
        };
        let name = without_generic_arguments(before[..open].trim_end()).trim_end_matches(is_word).len();
        let request = with_text(request, cursor, [&before[..=open], &rest].concat());
        let mut signatures = self.ask(&request, &cursor.file, name, Question::Signatures);
        signatures.retain(|symbol| symbol.kind == "function");
        SignatureHelp { signatures, argument }
    }

    fn ask(&mut self, request: &Request, file: &str, offset: usize, question: Question) -> Vec<Symbol> {
        self.work(request, |job| job.ask(file, offset as u32, question)).unwrap_or_default()
    }
}

fn with_text(request: &Request, cursor: &Cursor, text: String) -> Request {
    let mut request = request.clone();
    if let Some(file) = request.files.iter_mut().find(|file| file.name == cursor.file) {
        file.text = text;
    }
    request
}
