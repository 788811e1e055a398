//! The preprocessor: files in, one run of tokens out.
//!
//! A token keeps the span at which it was written, even when that is in a macro's definition. All work is paid for
//! from one budget, so that no input can take more than a bounded time and memory.

mod condition;
mod directive;
mod expand;
mod pragma;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use slangpad_source::{Diagnostic, FileId, SourceMap, Span, Text};

use crate::lexer::lex;
use crate::name::{Arena, Name};
use crate::token::{Token, TokenKind};
use condition::Conditional;
pub use directive::language_version;
use expand::{Input, Macro};
use pragma::WarningPragmas;

/// How many tokens the macros and includes of one file may produce.
const MAX_TOKENS: usize = 4_000_000;

/// Finds the files that `#include`, `import` and `__include` name.
pub trait Resolver {
    /// The name and the text of the file that `path` means in the file named `from`. One file has one name.
    fn resolve(&mut self, path: &str, from: &str) -> Option<(String, Text)>;
}

#[derive(Debug, Default)]
pub struct Preprocessed<'a> {
    /// The last is [`TokenKind::End`].
    pub tokens: Vec<Token<'a>>,
    pub includes: Vec<FileId>,
    pub language_version: Option<u32>,
    pub is_glsl: bool,
}

/// Preprocesses `file`. Each of `defines` is a macro's name, with any parameters, and its text.
pub fn preprocess<'a>(
    arena: &Arena<'a>,
    sources: &mut SourceMap,
    file: FileId,
    defines: &[(String, String)],
    resolver: &mut dyn Resolver,
    diagnostics: &mut Vec<Diagnostic>,
) -> Preprocessed<'a> {
    let source = sources.file(file);
    let tokens = lex(arena, source.text(), source.start());
    let end = Token::new(TokenKind::End, None, Span::new(source.span().end, source.span().end));
    let is_hlsl = source.name().ends_with(".hlsl");
    let mut output = Vec::with_capacity(tokens.len());
    let mut preprocessor = Preprocessor {
        arena,
        sources,
        resolver,
        diagnostics,
        files: vec![OpenFile::new(file, tokens)],
        macros: FxHashMap::default(),
        included_once: Vec::new(),
        warnings: WarningPragmas::default(),
        budget: MAX_TOKENS,
        depth: 0,
        outermost_use: Span::NOWHERE,
        is_abandoned: false,
        result: Preprocessed::default(),
    };
    preprocessor.predefine(is_hlsl, defines);
    preprocessor.expand_into(&mut Input::files(), &mut output);
    if preprocessor.is_abandoned {
        output.clear();
    }
    output.push(end);
    Preprocessed { tokens: output, ..preprocessor.result }
}

struct OpenFile<'a> {
    id: FileId,
    tokens: Vec<Token<'a>>,
    position: usize,
    conditionals: Vec<Conditional>,
}

impl<'a> OpenFile<'a> {
    fn new(id: FileId, tokens: Vec<Token<'a>>) -> Self {
        OpenFile { id, tokens, position: 0, conditionals: Vec::new() }
    }

    fn is_skipping(&self) -> bool {
        self.conditionals.last().is_some_and(Conditional::is_skipping)
    }

    /// Takes the tokens up to the end of the line.
    fn take_line(&mut self) -> Line<'a> {
        let rest = &self.tokens[self.position..];
        let length = rest.iter().take_while(|token| !token.starts_line && token.kind != TokenKind::End).count();
        self.position += length;
        Line::new(rest[..length].to_vec(), self.tokens[self.position - 1].span)
    }
}

/// The tokens of a directive, which end in an endless [`TokenKind::EndOfLine`].
struct Line<'a> {
    tokens: std::vec::IntoIter<Token<'a>>,
    end: Token<'a>,
}

impl<'a> Line<'a> {
    fn new(tokens: Vec<Token<'a>>, last: Span) -> Self {
        Line { tokens: tokens.into_iter(), end: Token::new(TokenKind::EndOfLine, None, Span::new(last.end, last.end)) }
    }

    fn rest(&self) -> &[Token<'a>] {
        self.tokens.as_slice()
    }

    fn peek(&self) -> Token<'a> {
        self.rest().first().copied().unwrap_or(self.end)
    }

    fn next(&mut self) -> Token<'a> {
        self.tokens.next().unwrap_or(self.end)
    }

    fn eat(&mut self, kind: TokenKind) -> bool {
        self.peek().kind == kind && self.tokens.next().is_some()
    }

    fn unexpected(&self, code: u32, expected: &str) -> Diagnostic {
        crate::lexer::unexpected_token(&self.peek(), code, expected)
    }

    fn expect(&mut self, kind: TokenKind, code: u32) -> Result<(), Diagnostic> {
        if self.eat(kind) { Ok(()) } else { Err(self.unexpected(code, &format!("`{}`", kind.spelling()))) }
    }

    fn name(&mut self, code: u32) -> Result<(Name<'a>, Span), Diagnostic> {
        let name = self.peek().identifier().ok_or_else(|| self.unexpected(code, "a name"))?;
        Ok((name, self.next().span))
    }

    /// Takes a plain decimal number, if one is next.
    fn number(&mut self) -> Option<u32> {
        let number = self.peek().text().parse().ok()?;
        self.next();
        Some(number)
    }

    fn finish(&self) -> Result<(), Diagnostic> {
        if self.rest().is_empty() { Ok(()) } else { Err(self.unexpected(15103, "the end of the directive")) }
    }
}

struct Preprocessor<'a, 'p> {
    arena: &'p Arena<'a>,
    sources: &'p mut SourceMap,
    resolver: &'p mut dyn Resolver,
    diagnostics: &'p mut Vec<Diagnostic>,
    /// The main file, then each file that is being included.
    files: Vec<OpenFile<'a>>,
    macros: FxHashMap<Name<'a>, Rc<Macro<'a>>>,
    /// The files that have said `#pragma once`.
    included_once: Vec<FileId>,
    warnings: WarningPragmas,
    budget: usize,
    /// How deeply macro arguments and `#if` expressions are nested.
    depth: usize,
    /// The name of the macro in the file whose expansion is being read.
    outermost_use: Span,
    /// Whether a limit was hit, after which nothing more is read.
    is_abandoned: bool,
    result: Preprocessed<'a>,
}

impl<'a> Preprocessor<'a, '_> {
    /// The next token of the open files that is neither skipped nor part of a directive.
    fn next_from_files(&mut self) -> Option<Token<'a>> {
        while !self.is_abandoned {
            let file = self.files.last_mut()?;
            let token = file.tokens[file.position];
            file.position += 1;
            match token.kind {
                TokenKind::End => self.close_file(token.span),
                TokenKind::Hash if token.starts_line => {
                    let mut line = file.take_line();
                    if let Err(error) = self.directive(&mut line) {
                        self.diagnostics.push(error);
                    }
                }
                _ if file.is_skipping() => {}
                _ => return Some(token),
            }
        }
        None
    }

    fn close_file(&mut self, end: Span) {
        if let Some(open) = self.files.pop().and_then(|mut file| file.conditionals.pop()) {
            let error = Diagnostic::error(15000, end, "the file ends before an `#endif`");
            self.diagnostics.push(error.note(open.span, "this conditional is still open"));
        }
        self.resume_warning_pragmas();
    }

    fn abandon(&mut self, error: Diagnostic) {
        if !std::mem::replace(&mut self.is_abandoned, true) {
            self.diagnostics.push(error);
        }
    }

    fn spend(&mut self, tokens: usize, span: Span) {
        self.budget = self.budget.saturating_sub(tokens);
        if self.budget == 0 {
            self.abandon(Diagnostic::limit(span, format!("macros and includes produce more than {MAX_TOKENS} tokens")));
        }
    }

    /// Runs `inner` one level deeper, unless that is too deep.
    fn nested<T>(&mut self, span: Span, inner: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth == crate::MAX_NESTING {
            self.abandon(crate::parser::nesting_error(span));
            return None;
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        Some(result)
    }
}
