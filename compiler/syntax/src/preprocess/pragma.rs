//! `#pragma once` and `#pragma warning`. The source map is told where each state of the warnings starts, so that it
//! can judge the warnings of every later stage.

use slangpad_source::{Diagnostic, Span, WarningMode, WarningModes};

use super::{Line, Preprocessor};
use crate::token::TokenKind;

#[derive(Default)]
pub(super) struct WarningPragmas {
    current: WarningModes,
    pushed: Vec<WarningModes>,
    is_used: bool,
}

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn pragma(&mut self, span: Span, line: &mut Line<'a>) -> Result<(), Diagnostic> {
        let (name, name_span) = line.name(15600).map_err(|error| Diagnostic { span, ..error })?;
        match name.as_str() {
            "once" => self.included_once.extend(self.files.last().map(|file| file.id)),
            "warning" => self.warning_pragma(span, line)?,
            _ => {
                return Err(Diagnostic::warning(
                    15601,
                    name_span,
                    format!("`#pragma {name}` is unknown, and is ignored"),
                ));
            }
        }
        Ok(())
    }

    fn warning_pragma(&mut self, span: Span, line: &mut Line<'a>) -> Result<(), Diagnostic> {
        line.expect(TokenKind::OpenParen, 20002)?;
        self.warnings.is_used = true;
        self.spend(self.warnings.current.len(), span);
        let mut suppressed = Vec::new();
        loop {
            let (specifier, span) = line.name(20002)?;
            let warnings = &mut self.warnings;
            let mut set = |codes: Vec<u32>, mode| warnings.current.extend(codes.into_iter().map(|code| (code, mode)));
            match specifier.as_str() {
                "disable" => set(warning_codes(line)?, WarningMode::Off),
                "error" => set(warning_codes(line)?, WarningMode::Error),
                "once" => set(warning_codes(line)?, WarningMode::Once),
                "default" => set(warning_codes(line)?, WarningMode::On),
                "suppress" => suppressed.extend(warning_codes(line)?),
                "push" => warnings.pushed.push(warnings.current.clone()),
                "pop" => {
                    let unmatched = || Diagnostic::warning(15611, span, "this `pop` has no `push`");
                    warnings.current = warnings.pushed.pop().ok_or_else(unmatched)?;
                }
                _ => return Err(Diagnostic::warning(15613, span, format!("`{specifier}` does nothing to a warning"))),
            }
            if !line.eat(TokenKind::Semicolon) {
                break;
            }
        }
        line.expect(TokenKind::CloseParen, 20003)?;

        let mut for_next_line = self.warnings.current.clone();
        for_next_line.extend(suppressed.into_iter().map(|code| (code, WarningMode::Off)));
        self.sources.set_warning_modes(span.start, for_next_line);
        let next_line = self.sources.file_at(span).and_then(|file| file.line_span(file.line_of(line.end.span.end) + 1));
        if let Some(next_line) = next_line {
            self.sources.set_warning_modes(next_line.end, self.warnings.current.clone());
        }
        Ok(())
    }

    /// Carries the state of the warnings into the file that is read next.
    pub(super) fn resume_warning_pragmas(&mut self) {
        if let Some(file) = self.files.last().filter(|_| self.warnings.is_used) {
            let next = file.tokens[file.position].span;
            self.sources.set_warning_modes(next.start, self.warnings.current.clone());
            self.spend(self.warnings.current.len(), next);
        }
    }
}

/// `: 15205 30081`
fn warning_codes(line: &mut Line<'_>) -> Result<Vec<u32>, Diagnostic> {
    line.expect(TokenKind::Colon, 20003)?;
    let codes: Vec<u32> = std::iter::from_fn(|| line.number()).collect();
    if codes.is_empty() { Err(line.unexpected(20003, "the number of a warning")) } else { Ok(codes) }
}
