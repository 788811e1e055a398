//! The directives, and those of them that need no file of their own: includes, line numbers and versions.

use slangpad_source::{Diagnostic, Span};

use super::{Line, OpenFile, Preprocessor};
use crate::lexer::lex;
use crate::literal::{unescape, unquote};
use crate::token::TokenKind;

const MAX_INCLUDE_DEPTH: usize = 64;

const GLSL_VERSIONS: [u32; 17] = [100, 110, 120, 130, 140, 150, 300, 310, 320, 330, 400, 410, 420, 430, 440, 450, 460];

/// The year that a version of Slang goes by, as `#language`, `#version` and `-std` spell it.
pub fn language_version(spelling: &str) -> Option<u32> {
    match spelling {
        "2018" | "legacy" | "default" => Some(2018),
        "2025" => Some(2025),
        "2026" | "latest" => Some(2026),
        _ => None,
    }
}

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn directive(&mut self, line: &mut Line<'a>) -> Result<(), Diagnostic> {
        let keyword = line.next();
        let span = keyword.span;
        match keyword.word() {
            word @ ("if" | "ifdef" | "ifndef") => self.open_conditional(word, span, line),
            word @ ("elif" | "else" | "endif") => self.continue_conditional(word, span, line),
            _ if keyword.kind == TokenKind::EndOfLine || self.files.last().is_some_and(OpenFile::is_skipping) => Ok(()),
            "define" => self.define(line),
            "undef" => self.undefine(line),
            "include" => self.include(line),
            "pragma" => self.pragma(span, line),
            "line" => self.line_number(span, line),
            "language" | "lang" | "version" => self.version(keyword.word() == "version", span, line),
            "extension" => Ok(()),
            "error" => Err(Diagnostic::error(15900, span, format!("#error {}", self.text_of(line)))),
            "warning" => Err(Diagnostic::warning(15901, span, format!("#warning {}", self.text_of(line)))),
            "" => Err(Diagnostic::error(15100, span, "expected the name of a directive after `#`")),
            word => Err(Diagnostic::error(15101, span, format!("there is no directive `#{word}`"))),
        }
    }

    /// The rest of a line as it was written.
    fn text_of(&self, line: &Line<'a>) -> &str {
        self.sources.text(line.peek().span.to(line.end.span))
    }

    fn include(&mut self, line: &mut Line<'a>) -> Result<(), Diagnostic> {
        if line.peek().kind == TokenKind::Identifier {
            *line = self.expand_line(line);
        }
        let first = line.peek();
        let (path, span) = if line.eat(TokenKind::String) {
            (unquote(first.text()).to_owned(), first.span)
        } else if line.eat(TokenKind::Less) {
            let mut path = String::new();
            while !matches!(line.peek().kind, TokenKind::Greater | TokenKind::EndOfLine) {
                let token = line.next();
                path.extend([if token.follows_space { " " } else { "" }, token.text()]);
            }
            let span = first.span.to(line.peek().span);
            line.expect(TokenKind::Greater, 15102)?;
            (path, span)
        } else {
            return Err(line.unexpected(15102, "a file name in quotes"));
        };
        line.finish()?;
        self.open_include(&path, span)
    }

    fn open_include(&mut self, path: &str, span: Span) -> Result<(), Diagnostic> {
        let from = self.files.last().map_or("", |file| self.sources.file(file.id).name());
        let Some((name, text)) = self.resolver.resolve(path, from) else {
            return Err(Diagnostic::error(15300, span, format!("cannot find the file `{path}` to include")));
        };
        let mut known = self.files.iter().map(|file| file.id).chain(self.result.includes.iter().copied());
        let id = known.find(|&id| self.sources.file(id).name() == name).unwrap_or_else(|| {
            let id = self.sources.add(name, text);
            self.result.includes.push(id);
            id
        });
        if self.included_once.contains(&id) {
            return Ok(());
        }
        if self.files.len() > MAX_INCLUDE_DEPTH {
            let message = format!("includes nest more than {MAX_INCLUDE_DEPTH} deep; does `{path}` include itself?");
            self.abandon(Diagnostic::error(15302, span, message).help("start the file with `#pragma once`"));
            return Ok(());
        }
        let source = self.sources.file(id);
        let tokens = lex(self.arena, source.text(), source.start());
        // Finding a file and reading its comments take time too.
        self.spend(tokens.len().max(source.text().len() / 16) + 100, span);
        self.files.push(OpenFile::new(id, tokens));
        self.resume_warning_pragmas();
        Ok(())
    }

    fn line_number(&mut self, span: Span, line: &mut Line<'a>) -> Result<(), Diagnostic> {
        let mut line = self.expand_line(line);
        let number = line.number();
        if number.is_none() && !line.rest().is_empty() && line.peek().word() != "default" {
            return Err(line.unexpected(15104, "a line number or `default`"));
        }
        // GLSL numbers its files instead of naming them.
        let name = match line.peek().kind {
            TokenKind::String => Some(unescape(line.peek().text())),
            TokenKind::Number => Some(line.peek().text().to_owned()),
            _ => None,
        };
        self.sources.renumber(span.to(line.end.span), number, name.as_deref());
        Ok(())
    }

    fn version(&mut self, allows_glsl: bool, span: Span, line: &mut Line<'a>) -> Result<(), Diagnostic> {
        if !allows_glsl && line.peek().word() == "slang" {
            line.next();
        }
        let token = line.next();
        if let Some(version) = language_version(token.text()) {
            self.result.language_version = Some(version);
            return line.finish();
        }
        if allows_glsl && token.text().parse().is_ok_and(|version| GLSL_VERSIONS.contains(&version)) {
            self.result.is_glsl = true;
            return Ok(());
        }
        let code = match token.kind {
            TokenKind::Number => 15207,
            TokenKind::Identifier if !allows_glsl => 15208,
            _ => 15206,
        };
        Err(Diagnostic::error(code, span, format!("expected a language version, found {}", token.description()))
            .help("Slang's versions are `legacy`, `2025` and `2026`; GLSL's are written as `#version 450`"))
    }
}
