//! Indented lines of output, each with the source that it came from.

use slangpad_source::Span;

#[derive(Clone, Debug)]
pub(super) struct Line {
    pub depth: usize,
    pub text: String,
    pub span: Span,
}

/// A piece of output. Pieces can be written in any order and appended to one another.
#[derive(Clone, Debug, Default)]
pub struct Text {
    pub(super) lines: Vec<Line>,
    depth: usize,
}

impl Text {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn line(&mut self, text: impl Into<String>, span: Span) {
        self.lines.push(Line { depth: self.depth, text: text.into(), span });
    }

    /// Adds text of any number of lines that comes from no line of the source.
    pub fn verbatim(&mut self, text: &str) {
        for line in text.lines() {
            self.line(line, Span::default());
        }
    }

    /// Starts a paragraph: adds an empty line, unless one is there already.
    pub fn gap(&mut self) {
        if self.lines.last().is_none_or(|line| !line.text.is_empty()) {
            self.line("", Span::default());
        }
    }

    /// Adds `head {` and indents.
    pub fn open(&mut self, head: &str, span: Span) {
        self.line(if head.is_empty() { "{".into() } else { [head, " {"].concat() }, span);
        self.depth += 1;
    }

    /// Ends the indentation and adds `}tail`.
    pub fn close(&mut self, tail: &str, span: Span) {
        self.depth = self.depth.saturating_sub(1);
        self.line(["}", tail].concat(), span);
    }

    /// Adds `} head {`.
    pub fn reopen(&mut self, head: &str, span: Span) {
        self.close(&format!(" {head} {{"), span);
        self.depth += 1;
    }

    /// Adds `other` at the present indentation.
    pub fn append(&mut self, other: Text) {
        let depth = self.depth;
        self.lines.extend(other.lines.into_iter().map(|line| Line { depth: line.depth + depth, ..line }));
    }

    /// The text, without empty lines at the start or side by side, and the source of each of its lines.
    pub fn finish(self) -> (String, Vec<Span>) {
        let length = self.lines.iter().map(|line| 4 * line.depth + line.text.len() + 1).sum();
        let (mut text, mut spans) = (String::with_capacity(length), Vec::with_capacity(self.lines.len()));
        for line in &self.lines {
            if !line.text.is_empty() {
                text.extend(std::iter::repeat_n("    ", line.depth));
            } else if text.is_empty() || text.ends_with("\n\n") {
                continue;
            }
            text.push_str(&line.text);
            text.push('\n');
            // Target text from the user can hold line breaks of its own.
            spans.push(line.span);
            spans.extend(line.text.matches('\n').map(|_| line.span));
        }
        (text, spans)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_has_a_span_and_appended_text_is_indented() {
        let span = Span { start: 3, end: 9 };
        let mut inner = Text::default();
        inner.line("a;\nb;", span);
        let mut outer = Text::default();
        outer.gap();
        outer.open("if (c)", Span::default());
        outer.append(inner);
        outer.close("", Span::default());
        let (text, spans) = outer.finish();
        assert_eq!(text, "if (c) {\n    a;\nb;\n}\n");
        assert_eq!(spans, [Span::default(), span, span, Span::default()]);
    }
}
