//! Finds the top-level declarations in a module's text and what each is named.
//!
//! This is a scanner, not a parser. It relies on the library's habits: one name a declaration, generic parameters after
//! the name, and `typealias` in place of `typedef`.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Type,
    Extension,
    Other,
}

pub struct Declaration {
    /// For an extension, the first word of the type that it extends.
    pub name: String,
    pub kind: Kind,
    pub is_generic: bool,
    pub generic_members: Vec<String>,
    pub range: Range<usize>,
}

/// A word, a string or one other character, with the number of brackets and braces around it.
#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    end: usize,
    depth: usize,
}

fn is_word(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_alphanumeric() || letter == '_')
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut end, mut depth) = (Vec::new(), 0, 0);
    while let Some(first) = text[end..].chars().next() {
        let rest = &text[end..];
        let length = match first {
            '/' if rest.starts_with("//") => rest.find('\n'),
            '"' => rest[1..].find('"').map(|length| length + 2),
            _ if is_word(rest) => rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_'),
            _ => Some(first.len_utf8()),
        };
        let token = &rest[..length.unwrap_or(rest.len())];
        end += token.len();
        depth -= usize::from(matches!(first, ')' | ']' | '}'));
        if !first.is_whitespace() && !token.starts_with("//") {
            tokens.push(Token { text: token, end, depth });
        }
        depth += usize::from(matches!(first, '(' | '[' | '{'));
    }
    tokens
}

pub fn declarations(text: &str) -> Result<Vec<Declaration>, String> {
    let tokens = tokens(text);
    let mut start = 0;
    let mut declarations = Vec::new();
    let goes_on =
        |last: &Token, next: &Token| last.depth > 0 || !(last.text == ";" || last.text == "}" && next.text != ";");
    for tokens in tokens.chunk_by(goes_on) {
        let range = start..tokens[tokens.len() - 1].end;
        start = range.end + 1;
        let (name, kind, is_generic) = name(tokens).ok_or_else(|| format!("no name in `{}`", &text[range.clone()]))?;
        let has_members = kind != Kind::Other || tokens[0].text == "namespace";
        let generic_members = tokens
            .windows(2)
            .filter(|pair| has_members && pair[0].depth == 1 && is_word(pair[0].text) && pair[1].text == "<")
            .map(|pair| pair[0].text.to_owned())
            .collect();
        declarations.push(Declaration { name, kind, is_generic, generic_members, range });
    }
    Ok(declarations)
}

/// A declaration's name, its kind, and whether it is generic.
fn name(tokens: &[Token]) -> Option<(String, Kind, bool)> {
    if tokens[0].text == "attribute_syntax" {
        return Some((format!("[{}]", tokens.get(2)?.text), Kind::Other, false));
    }
    let outer: Vec<&str> = tokens.iter().filter(|token| token.depth == 0).map(|token| token.text).collect();
    let header = &outer[outer.iter().position(|text| is_word(text))?..];
    if let Some(position) = header.iter().position(|&text| text == "operator") {
        return Some((operator(&header[position + 1..])?, Kind::Other, false));
    }
    match *header {
        ["struct" | "interface" | "enum" | "typealias", name, next, ..] => {
            Some((name.to_owned(), Kind::Type, next == "<"))
        }
        ["extension", ref rest @ ..] => {
            let (generics, target) = rest.split_at(generics_length(rest)?);
            let head = *target.first()?;
            let is_parameter = generics.windows(2).any(|pair| matches!(pair[0], "<" | ",") && pair[1] == head);
            let head = if target.get(1) == Some(&"[") {
                "Array"
            } else if is_parameter {
                "*"
            } else {
                head
            };
            Some((head.to_owned(), Kind::Extension, false))
        }
        _ => {
            let (mut position, mut last) = (0, None);
            while !matches!(*header.get(position)?, "(" | "{" | "=" | ":" | ";") {
                let length = generics_length(&header[position + 1..])?;
                if is_word(header[position]) {
                    last = Some((header[position].to_owned(), Kind::Other, length > 0));
                }
                position += 1 + length;
            }
            last
        }
    }
}

/// The spelling at the start of `header`, which goes on with generic parameters or with a parameter list.
fn operator(header: &[&str]) -> Option<String> {
    let end = header.iter().position(|&text| text == "(" || is_word(text))?;
    Some(header[..end - usize::from(header[end] != "(")].concat())
}

/// How many tokens the `<...>` at the start of `header` has; 0 if there is none.
fn generics_length(header: &[&str]) -> Option<usize> {
    if header.first() != Some(&"<") {
        return Some(0);
    }
    let mut depth = 0;
    let close = header.iter().position(|&text| {
        depth += i32::from(text == "<") - i32::from(text == ">");
        depth == 0
    });
    close.map(|position| position + 1)
}
