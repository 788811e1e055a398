//! Diagnostics as callers get them: placed for an editor, and rendered for a terminal.

use serde::{Deserialize, Serialize};
use slangpad_source::{Diagnostic, Position, Severity, SourceFile, SourceMap, Span, WarningMode};

use crate::{File, Options, SourceLine};

/// A compile answers with no more than this many messages.
const MAX_MESSAGES: usize = 200;

/// A range of one of the user's files. Lines and columns count from 1, and columns count UTF-16 units.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    pub start: Position,
    pub end: Position,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub message: String,
    pub location: Option<Location>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub severity: Severity,
    /// Such as `E30015`.
    pub code: Option<String>,
    pub message: String,
    pub location: Option<Location>,
    pub notes: Vec<Note>,
    pub help: Option<String>,
    /// All of the above as a terminal shows it, ending in a newline.
    pub rendered: String,
}

impl Message {
    /// An error that has no code and no place.
    pub fn error(message: impl Into<String>) -> Message {
        Sources::default().describe(&Diagnostic::error(Diagnostic::NO_CODE, Span::NOWHERE, message))
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The files behind a program's spans.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    map: SourceMap,
    /// The names of the user's files; the rest are the standard library's.
    user_files: Vec<String>,
}

impl Sources {
    pub(crate) fn new(map: SourceMap, user_files: Vec<String>) -> Sources {
        Sources { map, user_files }
    }

    /// The sources of files that have not been compiled here, for placing another tool's messages in them.
    pub fn of(files: &[File]) -> Sources {
        let mut map = SourceMap::new();
        for file in files {
            map.add(file.name.as_str(), file.text.clone());
        }
        Sources::new(map, files.iter().map(|file| file.name.clone()).collect())
    }

    /// The span of a line, less its indentation; nowhere if there is no such line.
    pub fn span_of(&self, line: &SourceLine) -> Span {
        let span = self.map.find(&line.file).and_then(|file| file.line_span(line.line)).unwrap_or_default();
        Span::new(span.end - self.map.text(span).trim_start().len() as u32, span.end)
    }

    fn user_file(&self, span: Span) -> Option<&SourceFile> {
        self.map.file_at(span).filter(|file| self.user_files.iter().any(|name| name == file.name()))
    }

    /// Where a span lies, if that is in one of the user's files.
    pub fn location(&self, span: Span) -> Option<Location> {
        let file = self.user_file(span)?;
        let end = span.end.clamp(span.start, file.span().end);
        Some(Location { file: file.name().to_owned(), start: file.position(span.start), end: file.position(end) })
    }

    /// The line on which a span starts, if that is in one of the user's files.
    pub fn line(&self, span: Span) -> Option<SourceLine> {
        self.user_file(span).map(|file| SourceLine { file: file.name().to_owned(), line: file.line_of(span.start) })
    }

    pub fn describe(&self, diagnostic: &Diagnostic) -> Message {
        let note =
            |note: &slangpad_source::Note| Note { message: note.message.clone(), location: self.location(note.span) };
        Message {
            severity: diagnostic.severity,
            code: diagnostic.code_name(),
            message: diagnostic.message.clone(),
            location: self.location(diagnostic.span),
            notes: diagnostic.notes.iter().map(note).collect(),
            help: diagnostic.help.clone(),
            rendered: diagnostic.render(&self.map),
        }
    }

    /// The messages of a compile: in source order, each once, and with the warnings as pragmas and flags want them.
    /// What the file named `main` imports and includes comes before it.
    pub(crate) fn report(&self, mut diagnostics: Vec<Diagnostic>, main: &str, options: &Options) -> Vec<Message> {
        // Once the preprocessor has failed, later stages were reading something other than the program.
        let is_preprocessors = |diagnostic: &Diagnostic| (15000..16000).contains(&diagnostic.code);
        if diagnostics.iter().any(|diagnostic| diagnostic.is_error() && is_preprocessors(diagnostic)) {
            diagnostics.retain(is_preprocessors);
        }
        let rank = |span| self.user_file(span).map_or(2, |file| usize::from(file.name() == main));
        // Two stable sorts by a `usize` share their code with all the others in the wasm; one by a pair would not.
        diagnostics.sort_by_cached_key(|diagnostic| diagnostic.span.start as usize);
        diagnostics.sort_by_cached_key(|diagnostic| rank(diagnostic.span));
        diagnostics.dedup();

        let mut shown = Vec::new();
        diagnostics.retain_mut(|diagnostic| {
            let mode = self.map.warning_mode(diagnostic.code, diagnostic.span);
            match mode.unwrap_or_else(|| options.warning_mode(diagnostic.code)) {
                _ if diagnostic.is_error() => {}
                WarningMode::On => {}
                WarningMode::Off => return false,
                WarningMode::Once if shown.contains(&diagnostic.code) => return false,
                WarningMode::Once => shown.push(diagnostic.code),
                WarningMode::Error => diagnostic.severity = Severity::Error,
            }
            true
        });
        if diagnostics.len() > MAX_MESSAGES && diagnostics.iter().any(Diagnostic::is_error) {
            diagnostics.retain(Diagnostic::is_error);
        }
        diagnostics.iter().take(MAX_MESSAGES).map(|diagnostic| self.describe(diagnostic)).collect()
    }
}
