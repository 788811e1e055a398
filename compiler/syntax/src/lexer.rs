//! Text to tokens. The lexer reports nothing: what it cannot read becomes an invalid token, which may yet be skipped
//! by an `#if`.

use slangpad_source::{Diagnostic, Span};

use crate::name::Arena;
use crate::token::{Token, TokenKind};

/// The tokens of `text`, whose first byte is at offset `start`. The last is [`TokenKind::End`].
pub fn lex<'a>(arena: &Arena<'a>, text: &str, start: u32) -> Vec<Token<'a>> {
    let (joined, cuts) = join_continued_lines(text);
    let mut lexer = Lexer { text: joined.as_deref().unwrap_or(text), at: 0 };
    // It is asked about places in order.
    let (mut cuts, mut removed) = (&cuts[..], 0);
    let mut original = |at: usize| {
        while let [(place, bytes), rest @ ..] = cuts
            && *place <= at
        {
            (cuts, removed) = (rest, *bytes);
        }
        at + removed
    };
    let mut tokens = Vec::with_capacity(text.len() / 4 + 1);
    loop {
        let before = lexer.at;
        let starts_line = lexer.skip_space() || before == 0;
        let from = lexer.at;
        let kind = lexer.token();
        let (first, last) = (original(from), if lexer.at > from { original(lexer.at - 1) + 1 } else { text.len() });
        let spelling = &lexer.text[from..lexer.at];
        let name = match kind {
            TokenKind::String if spelling.starts_with('R') => Some(arena.name(&text[first..last])),
            TokenKind::End => None,
            _ => kind.spelling().is_empty().then(|| arena.name(spelling)),
        };
        let span = Span::new(start + first as u32, start + last as u32);
        tokens.push(Token { starts_line, follows_space: from > before, ..Token::new(kind, name, span) });
        if kind == TokenKind::End {
            return tokens;
        }
    }
}

/// `text` without its backslash-newlines, if it has any. Each cut is a place in the new text, and the number of
/// bytes removed up to there.
fn join_continued_lines(text: &str) -> (Option<String>, Vec<(usize, usize)>) {
    let (mut joined, mut cuts, mut copied) = (String::new(), Vec::new(), 0);
    for (at, _) in text.match_indices('\\') {
        let length = match text.as_bytes()[at + 1..] {
            [b'\r', b'\n', ..] => 3,
            [b'\r' | b'\n', ..] => 2,
            _ => continue,
        };
        joined.push_str(&text[copied..at]);
        copied = at + length;
        cuts.push((joined.len(), copied - joined.len()));
    }
    ((copied > 0).then(|| joined + &text[copied..]), cuts)
}

/// A character that word processors put in place of an ASCII one: its name, and what to type instead.
fn lookalike(character: char) -> Option<(&'static str, &'static str)> {
    Some(match character {
        '\u{201c}'..='\u{201f}' => ("a curly quote", "a straight `\"`"),
        '\u{2018}'..='\u{201b}' => ("a curly quote", "a straight `'`"),
        '\u{a0}' | '\u{202f}' => ("a no-break space", "an ordinary space"),
        '\u{200b}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => ("an invisible character", "nothing"),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a typographic dash", "`-`"),
        '\u{d7}' => ("a multiplication sign", "`*`"),
        '\u{fffd}' => ("a byte that is not UTF-8", "ASCII, or save the file as UTF-8"),
        '\0' => ("a zero byte, as in UTF-16 without a byte order mark", "nothing, or save the file as UTF-8"),
        '\u{2026}' => ("an ellipsis", "`...`"),
        '\u{ff01}'..='\u{ff0f}' | '\u{ff1a}'..='\u{ff1f}' => ("full-width punctuation", "its ASCII form"),
        _ if !character.is_ascii() && character.is_whitespace() => ("a typographic space", "an ordinary space"),
        _ => return None,
    })
}

/// The error for finding `token` where `expected` should be. An invalid token is its own error.
pub(crate) fn unexpected_token(token: &Token<'_>, code: u32, expected: &str) -> Diagnostic {
    match token.kind {
        TokenKind::Invalid => invalid_token_error(token),
        _ => Diagnostic::error(code, token.span, format!("expected {expected}, found {}", token.description())),
    }
}

fn invalid_token_error(token: &Token<'_>) -> Diagnostic {
    let text = token.text();
    let character = text.chars().next().unwrap_or_default();
    let code_point = format!("U+{:04X}", character as u32);
    if matches!(character, '"' | '\'' | 'R') {
        Diagnostic::error(20001, token.span, "this literal has no closing quote")
    } else if let Some((name, replacement)) = lookalike(character) {
        Diagnostic::error(10000, token.span, format!("this is {name} ({code_point}), which Slang does not allow"))
            .help(format!("replace it with {replacement}"))
    } else {
        Diagnostic::error(10000, token.span, format!("the character {code_point} cannot appear here"))
    }
}

struct Lexer<'t> {
    text: &'t str,
    at: usize,
}

impl Lexer<'_> {
    fn rest(&self) -> &[u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn skip_while(&mut self, test: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|&&byte| test(byte)).count();
    }

    /// Skips space and comments. Returns whether a line ended outside a block comment.
    fn skip_space(&mut self) -> bool {
        let mut line_ended = false;
        loop {
            match self.rest() {
                [b' ' | b'\t' | 0x0b | 0x0c, ..] => self.at += 1,
                [b'\n' | b'\r', ..] => {
                    line_ended = true;
                    self.at += 1;
                }
                [b'/', b'/', ..] => self.skip_while(|byte| byte != b'\n' && byte != b'\r'),
                [b'/', b'*', rest @ ..] => {
                    self.at += 2 + rest.windows(2).position(|pair| pair == b"*/").map_or(rest.len(), |end| end + 2);
                }
                _ => return line_ended,
            }
        }
    }

    fn token(&mut self) -> TokenKind {
        match *self.rest() {
            [] => TokenKind::End,
            [b'R', b'"', ..] => self.raw_string(),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..] => self.identifier(),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number(),
            [b'"', ..] => self.quoted(b'"', TokenKind::String),
            [b'\'', ..] => self.quoted(b'\'', TokenKind::Character),
            _ => {
                let kind = punctuation(self.rest());
                self.at += kind.spelling().len().max(1);
                kind
            }
        }
    }

    fn identifier(&mut self) -> TokenKind {
        let start = self.at;
        loop {
            self.skip_while(is_word_byte);
            match self.text[self.at..].chars().next().filter(|character| !character.is_ascii()) {
                Some(character) if lookalike(character).is_none() => self.at += character.len_utf8(),
                Some(character) if self.at == start => {
                    self.at += character.len_utf8();
                    return TokenKind::Invalid;
                }
                _ => return TokenKind::Identifier,
            }
        }
    }

    fn number(&mut self) -> TokenKind {
        let is_hex = matches!(self.rest(), [b'0', b'x' | b'X', ..]);
        let is_digit = |byte: u8| if is_hex { byte.is_ascii_hexdigit() } else { byte.is_ascii_digit() };
        self.at += if is_hex { 2 } else { 0 };
        self.skip_while(is_digit);
        // `1.xxx` is a swizzle of an integer.
        if matches!(self.rest(), [b'.', rest @ ..] if !matches!(rest, [b'x' | b'r', ..])) {
            self.at += 1;
            self.skip_while(is_digit);
        }
        match (self.rest(), is_hex) {
            ([b'#', b'I', b'N', b'F', ..], _) => self.at += 4,
            ([b'e' | b'E', b'+' | b'-', ..], false) | ([b'p' | b'P', b'+' | b'-', ..], true) => self.at += 2,
            _ => {}
        }
        self.skip_while(is_word_byte);
        TokenKind::Number
    }

    fn quoted(&mut self, quote: u8, kind: TokenKind) -> TokenKind {
        self.at += 1;
        loop {
            match *self.rest() {
                [] | [b'\n' | b'\r', ..] => return TokenKind::Invalid,
                [b'\\', b'\\' | b'"' | b'\'', ..] => self.at += 2,
                [byte, ..] => {
                    self.at += 1;
                    if byte == quote {
                        return kind;
                    }
                }
            }
        }
    }

    /// `R"tag(text)tag"`
    fn raw_string(&mut self) -> TokenKind {
        let rest = &self.text[self.at + 2..];
        let end =
            rest.split_once('(').and_then(|(tag, body)| Some(body.find(&format!("){tag}\""))? + 2 * tag.len() + 3));
        self.at += 2 + end.unwrap_or(rest.len());
        if end.is_some() { TokenKind::String } else { TokenKind::Invalid }
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn punctuation(bytes: &[u8]) -> TokenKind {
    use TokenKind::*;
    let or_assign = |length: usize, plain, assign| if bytes.get(length) == Some(&b'=') { assign } else { plain };
    match bytes {
        [b'(', ..] => OpenParen,
        [b')', ..] => CloseParen,
        [b'[', ..] => OpenBracket,
        [b']', ..] => CloseBracket,
        [b'{', ..] => OpenBrace,
        [b'}', ..] => CloseBrace,
        [b';', ..] => Semicolon,
        [b',', ..] => Comma,
        [b'?', ..] => Question,
        [b'~', ..] => Tilde,
        [b'$', ..] => Dollar,
        [b'@', ..] => At,
        [b'.', b'.', b'.', ..] => Ellipsis,
        [b'.', ..] => Dot,
        [b':', b':', ..] => Scope,
        [b':', ..] => Colon,
        [b'#', b'#', ..] => HashHash,
        [b'#', ..] => Hash,
        [b'+', b'+', ..] => PlusPlus,
        [b'-', b'-', ..] => MinusMinus,
        [b'-', b'>', ..] => Arrow,
        [b'=', b'>', ..] => FatArrow,
        [b'&', b'&', ..] => AmpAmp,
        [b'|', b'|', ..] => PipePipe,
        [b'<', b'<', ..] => or_assign(2, ShiftLeft, ShiftLeftAssign),
        [b'>', b'>', ..] => or_assign(2, ShiftRight, ShiftRightAssign),
        [b'+', ..] => or_assign(1, Plus, PlusAssign),
        [b'-', ..] => or_assign(1, Minus, MinusAssign),
        [b'*', ..] => or_assign(1, Star, StarAssign),
        [b'/', ..] => or_assign(1, Slash, SlashAssign),
        [b'%', ..] => or_assign(1, Percent, PercentAssign),
        [b'&', ..] => or_assign(1, Amp, AmpAssign),
        [b'|', ..] => or_assign(1, Pipe, PipeAssign),
        [b'^', ..] => or_assign(1, Caret, CaretAssign),
        [b'<', ..] => or_assign(1, Less, LessEqual),
        [b'>', ..] => or_assign(1, Greater, GreaterEqual),
        [b'!', ..] => or_assign(1, Bang, NotEqual),
        [b'=', ..] => or_assign(1, Assign, Equal),
        _ => Invalid,
    }
}
