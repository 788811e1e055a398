//! The files of a compilation, and the way from an offset to a line and a column.
//!
//! The map only grows, so a span stays valid for as long as the map lives. A file's lines are indexed on first use,
//! which makes adding the standard library free.

use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::{Span, WarningMode, WarningModes};

/// The text of a file; cheap to clone.
#[derive(Clone, Debug)]
pub enum Text {
    Static(&'static str),
    Shared(Arc<str>),
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        let text = match self {
            Text::Static(text) => text,
            Text::Shared(text) => &**text,
        };
        text.strip_prefix('\u{feff}').unwrap_or(text)
    }
}

impl From<&'static str> for Text {
    fn from(text: &'static str) -> Text {
        Text::Static(text)
    }
}

impl From<String> for Text {
    fn from(text: String) -> Text {
        Text::Shared(text.into())
    }
}

impl From<Arc<str>> for Text {
    fn from(text: Arc<str>) -> Text {
        Text::Shared(text)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

/// A place in a file as an editor sees it, whatever `#line` says. Both count from 1; `column` counts UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// A place as a message names it, after `#line`. Both count from 1; `column` counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: u32,
}

/// From physical line `from` on, lines are numbered from `line` in a file called `name`.
#[derive(Clone, Debug)]
struct Renumbering {
    from: u32,
    line: u32,
    name: String,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    id: FileId,
    name: String,
    text: Text,
    start: u32,
    line_starts: OnceLock<Vec<u32>>,
    renumberings: Vec<Renumbering>,
    /// What `#pragma warning` says from each offset on, in order.
    warning_modes: Vec<(u32, WarningModes)>,
}

impl SourceFile {
    pub fn id(&self) -> FileId {
        self.id
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, less any byte order mark.
    pub fn text(&self) -> &Text {
        &self.text
    }

    /// The offset of the first byte.
    pub fn start(&self) -> u32 {
        self.start
    }

    pub fn span(&self) -> Span {
        Span::new(self.start, self.start + self.text.len() as u32)
    }

    /// The span of a range of bytes of the text.
    pub fn span_of(&self, bytes: Range<usize>) -> Span {
        Span::new(self.start + bytes.start as u32, self.start + bytes.end as u32)
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
            std::iter::once(0).chain((0..bytes.len()).filter(ends_line).map(|at| at as u32 + 1)).collect()
        })
    }

    /// The physical line that holds `offset`.
    pub fn line_of(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset.saturating_sub(self.start)) as u32
    }

    /// A physical line, without its line ending.
    pub fn line_span(&self, line: u32) -> Option<Span> {
        let start = *self.line_starts().get(line.checked_sub(1)? as usize)? as usize;
        let length = self.text[start..].find(['\r', '\n']).unwrap_or(self.text.len() - start);
        Some(self.span_of(start..start + length))
    }

    /// The part of `span` that lies in this file.
    pub fn slice(&self, span: Span) -> &str {
        let index = |offset: u32| self.text.floor_char_boundary(offset.saturating_sub(self.start) as usize);
        self.text.get(index(span.start)..index(span.end)).unwrap_or_default()
    }

    /// The line that holds `offset`, and its text before `offset`.
    pub(crate) fn line_before(&self, offset: u32) -> (u32, &str) {
        let line = self.line_of(offset);
        (line, self.slice(Span::new(self.start + self.line_starts()[line as usize - 1], offset)))
    }

    pub fn position(&self, offset: u32) -> Position {
        let (line, before) = self.line_before(offset);
        Position { line, column: before.encode_utf16().count() as u32 + 1 }
    }

    /// The offset of a position. One past the end of its line or of the file is taken as that end.
    pub fn offset(&self, position: Position) -> u32 {
        let Some(line) = self.line_span(position.line) else { return self.span().end };
        let mut column = 1;
        let found = self.slice(line).char_indices().find(|(_, character)| {
            column += character.len_utf16() as u32;
            column > position.column
        });
        found.map_or(line.end, |(index, _)| line.start + index as u32)
    }

    pub fn location(&self, offset: u32) -> Location<'_> {
        let (line, before) = self.line_before(offset);
        let column = before.chars().count() as u32 + 1;
        match self.renumberings[..self.renumberings.partition_point(|entry| entry.from <= line)].last() {
            Some(entry) => Location { file: &entry.name, line: entry.line.saturating_add(line - entry.from), column },
            None => Location { file: &self.name, line, column },
        }
    }
}

/// A clone shares its files with the original.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    files: Arc<Vec<Arc<SourceFile>>>,
}

impl SourceMap {
    pub fn new() -> SourceMap {
        SourceMap::default()
    }

    /// Adds a file. The caller keeps the total, [`SourceMap::size`], under 4 GiB.
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Text>) -> FileId {
        let id = FileId(self.files.len() as u32);
        // The gap of one byte gives the end of each file an offset of its own.
        let start = self.size() + 1;
        let (line_starts, renumberings, warning_modes) = Default::default();
        Arc::make_mut(&mut self.files).push(Arc::new(SourceFile {
            id,
            name: name.into(),
            text: text.into(),
            start,
            line_starts,
            renumberings,
            warning_modes,
        }));
        id
    }

    /// The last offset in use.
    pub fn size(&self) -> u32 {
        self.files.last().map_or(0, |file| file.span().end)
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    /// The newest file of this name.
    pub fn find(&self, name: &str) -> Option<&SourceFile> {
        self.files.iter().map(Arc::as_ref).rfind(|file| file.name == name)
    }

    /// The file in which `span` starts.
    pub fn file_at(&self, span: Span) -> Option<&SourceFile> {
        let after = self.files.partition_point(|file| file.start <= span.start);
        self.files[..after].last().map(Arc::as_ref).filter(|file| span.start <= file.span().end)
    }

    /// The source text of a span; empty if it is nowhere.
    pub fn text(&self, span: Span) -> &str {
        self.file_at(span).map_or("", |file| file.slice(span))
    }

    /// Where `span` starts, after `#line`.
    pub fn location(&self, span: Span) -> Option<Location<'_>> {
        Some(self.file_at(span)?.location(span.start))
    }

    /// Applies the `#line` directive at `directive`: the next line is `line` of `name`. Without a name the current one
    /// stays. Without a line, the file's own numbers and name come back.
    pub fn renumber(&mut self, directive: Span, line: Option<u32>, name: Option<&str>) {
        let Some(file) = self.file_at(directive) else { return };
        let from = file.line_of(directive.end) + 1;
        let current = if line.is_some() { file.location(directive.start).file } else { file.name() };
        let entry = Renumbering { from, line: line.unwrap_or(from), name: name.unwrap_or(current).to_owned() };
        let index = file.id.0 as usize;
        let renumberings = &mut Arc::make_mut(&mut Arc::make_mut(&mut self.files)[index]).renumberings;
        // A file that is included twice meets its directives twice.
        if renumberings.last().is_none_or(|last| last.from < from) {
            renumberings.push(entry);
        }
    }

    /// Makes `modes` hold from `offset` to the end of its file.
    pub fn set_warning_modes(&mut self, offset: u32, modes: WarningModes) {
        let Some(index) = self.file_at(Span::new(offset, offset)).map(|file| file.id.0 as usize) else { return };
        let states = &mut Arc::make_mut(&mut Arc::make_mut(&mut self.files)[index]).warning_modes;
        states.truncate(states.partition_point(|state| state.0 < offset));
        states.push((offset, modes));
    }

    /// What `#pragma warning` has said about the warning `code` at `span`.
    pub fn warning_mode(&self, code: u32, span: Span) -> Option<WarningMode> {
        let states = &self.file_at(span)?.warning_modes;
        let (_, modes) = states[..states.partition_point(|state| state.0 <= span.start)].last()?;
        modes.iter().rfind(|entry| entry.0 == code).map(|entry| entry.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf16_units_and_ignore_the_mark_and_line_endings() {
        let mut sources = SourceMap::new();
        sources.add("first", "other");
        let id = sources.add("second", "\u{feff}a\r\n😀é x\rz");
        let file = sources.file(id);
        let x = file.start() + file.text().find('x').unwrap() as u32;
        assert_eq!(file.position(file.start()), Position { line: 1, column: 1 });
        assert_eq!(file.position(x), Position { line: 2, column: 5 });
        assert_eq!(file.offset(Position { line: 2, column: 5 }), x);
        assert_eq!(file.position(x + 2), Position { line: 3, column: 1 });
        assert_eq!(sources.location(Span::new(x, x + 1)), Some(Location { file: "second", line: 2, column: 4 }));
        assert_eq!(sources.location(Span::NOWHERE), None);
    }

    #[test]
    fn line_directives_renumber_what_follows() {
        let mut sources = SourceMap::new();
        let id = sources.add("real", "#line\na\n#line\nb");
        let [first, a, second, b] = [1, 2, 3, 4].map(|line| sources.file(id).line_span(line).unwrap());
        sources.renumber(first, Some(40), Some("claimed"));
        sources.renumber(second, None, None);
        assert_eq!(sources.location(a), Some(Location { file: "claimed", line: 40, column: 1 }));
        assert_eq!(sources.location(b), Some(Location { file: "real", line: 4, column: 1 }));
    }
}
