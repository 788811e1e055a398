//! Diagnostics as text, with the source line underlined.

use unicode_width::UnicodeWidthChar;

use crate::{Diagnostic, Severity, SourceMap, Span};

/// A longer line is cut this many characters either side of where the span starts.
const CONTEXT: usize = 120;

impl Diagnostic {
    /// The text that a terminal shows, ending in a newline.
    pub fn render(&self, sources: &SourceMap) -> String {
        let severity = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        };
        let code = self.code_name().map(|code| format!("[{code}]")).unwrap_or_default();
        let mut text = format!("{severity}{code}: {}\n{}", self.message, excerpt(sources, self.span));
        for note in &self.notes {
            text += &format!("note: {}\n{}", note.message, excerpt(sources, note.span));
        }
        if let Some(help) = &self.help {
            text += &format!("help: {help}\n");
        }
        text
    }
}

/// The place of `span` and its first line, underlined; nothing if it is nowhere.
fn excerpt(sources: &SourceMap, span: Span) -> String {
    let Some(file) = sources.file_at(span) else { return String::new() };
    let location = file.location(span.start);
    let (line, before) = file.line_before(span.start);
    let line_end = file.line_span(line).map_or(span.start, |line| line.end);
    let rest = file.slice(Span::new(span.start, line_end));

    let before = match before.char_indices().nth_back(CONTEXT) {
        Some((cut, _)) => format!("...{}", printable(&before[cut..])),
        None => printable(before),
    };
    let (rest, cut_mark) = rest.char_indices().nth(CONTEXT).map_or((rest, ""), |(cut, _)| (&rest[..cut], "..."));
    let marked = &rest[..rest.floor_char_boundary(span.end.saturating_sub(span.start) as usize)];

    let gutter = " ".repeat(location.line.to_string().len());
    let indent = " ".repeat(width(&before));
    let underline = "^".repeat(width(&printable(marked)).max(1));
    format!(
        " --> {}:{line}:{}\n{gutter} |\n{line} | {before}{}{cut_mark}\n{gutter} | {indent}{underline}\n",
        location.file,
        location.column,
        printable(rest),
        line = location.line,
    )
}

/// `text` with nothing that moves a terminal's cursor.
fn printable(text: &str) -> String {
    text.replace('\t', "    ").replace(char::is_control, "\u{fffd}")
}

fn width(text: &str) -> usize {
    text.chars().filter_map(UnicodeWidthChar::width).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_underline_sits_under_the_span_after_tabs_and_wide_characters() {
        let mut sources = SourceMap::new();
        let id = sources.add("main.slang", "// one\r\n\t/* 日本 */ yy;\r\n");
        let at = sources.file(id).text().find("yy").unwrap();
        let error = Diagnostic::error(30015, sources.file(id).span_of(at..at + 2), "no name `yy`").help("declare it");
        let expected = "error[E30015]: no name `yy`\n --> main.slang:2:11\n  |\n2 |     /* 日本 */ yy;\n  \
                        |                ^^\nhelp: declare it\n";
        assert_eq!(error.render(&sources), expected);
    }

    #[test]
    fn a_long_line_is_cut_around_the_span() {
        let mut sources = SourceMap::new();
        let id = sources.add("long.slang", "a".repeat(100_000));
        let text = Diagnostic::warning(1, sources.file(id).span_of(50_000..50_001), "here").render(&sources);
        assert!(text.starts_with("warning[E00001]: here\n --> long.slang:1:50001\n"));
        assert!(text.len() < 500);
    }
}
