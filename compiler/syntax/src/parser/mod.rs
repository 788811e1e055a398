//! A recursive-descent parser, and here its cursor: lookahead, trial parsing, error recovery and the depth limit.
//!
//! After an error the parser stays silent until the statement or declaration that holds it has been skipped, so one
//! mistake gives one message.

mod declaration;
mod expression;
mod function;
mod generics;
mod modifier;
mod scope;
mod statement;
mod types;

use rustc_hash::FxHashSet;
use slangpad_source::{Diagnostic, Span};

use crate::ast::{Decl, Expr, ExprKind, Ident, NameClass, Names, Stmt};
use crate::lexer::unexpected_token;
use crate::name::{Arena, Name};
use crate::token::{Token, TokenKind};
pub(crate) use scope::NoNames;
use scope::Scopes;

/// How deeply source may nest. A step of a chain (`a + b + c`, `a.b.c`, `else if`) counts as a quarter of a level, so
/// no tree is more than about a thousand nodes deep.
pub const MAX_NESTING: usize = 256;
const LINKS_PER_LEVEL: usize = 4;

/// The parser gives up on a file or a body after this many diagnostics.
const MAX_DIAGNOSTICS: usize = 100;

pub(crate) fn nesting_error(span: Span) -> Diagnostic {
    let chain = MAX_NESTING * LINKS_PER_LEVEL;
    Diagnostic::limit(span, format!("this nests more than {MAX_NESTING} deep, or chains about {chain} operations"))
        .help("split it up with variables or functions")
}

/// Where the parser stands; all that a failed trial has to put back.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    position: usize,
    /// The token at `position`, less any `>` that has been taken from its front.
    token: Token<'a>,
    previous: Token<'a>,
    /// Whether an error has been met and not yet skipped.
    is_lost: bool,
    /// The depth, in links, of the deepest node of the construct being parsed.
    deepest: usize,
}

pub(crate) struct Parser<'a, 'p> {
    arena: &'p Arena<'a>,
    tokens: &'p [Token<'a>],
    names: &'p mut dyn Names<'a>,
    diagnostics: &'p mut Vec<Diagnostic>,
    /// How many of `diagnostics` are not this parser's.
    earlier_diagnostics: usize,
    cursor: Cursor<'a>,
    end: Token<'a>,
    scopes: Scopes<'a>,
    depth: usize,
    is_trial: bool,
    /// The positions of each `<` that was found not to open generic arguments. Without it trials are exponential.
    comparisons: FxHashSet<usize>,
    /// Whether `>` closes generic arguments instead of comparing.
    in_generic_arguments: bool,
    /// Whether function bodies are parsed at once instead of being kept as tokens.
    in_body: bool,
    /// Set when a limit is hit. From then on the input seems to have ended.
    fatal: Option<Diagnostic>,
}

impl<'a, 'p> Parser<'a, 'p> {
    pub(crate) fn new(
        arena: &'p Arena<'a>,
        tokens: &'p [Token<'a>],
        names: &'p mut dyn Names<'a>,
        diagnostics: &'p mut Vec<Diagnostic>,
    ) -> Self {
        let last = tokens.last().map_or(0, |token| token.span.end);
        let end = Token::new(TokenKind::End, None, Span::new(last, last));
        let token = tokens.first().copied().unwrap_or(end);
        Parser {
            arena,
            tokens,
            names,
            earlier_diagnostics: diagnostics.len(),
            diagnostics,
            cursor: Cursor { position: 0, token, previous: token, is_lost: false, deepest: 0 },
            end,
            scopes: Scopes::default(),
            depth: 0,
            is_trial: false,
            comparisons: FxHashSet::default(),
            in_generic_arguments: false,
            in_body: false,
            fatal: None,
        }
    }

    pub(crate) fn file(mut self) -> &'a [Decl<'a>] {
        let declarations = self.declarations(TokenKind::End);
        self.diagnostics.extend(self.fatal);
        declarations
    }

    pub(crate) fn body(mut self, params: &[Name<'a>]) -> &'a Stmt<'a> {
        self.in_body = true;
        for &param in params {
            self.scopes.declare(param, NameClass::Value);
        }
        let mut body = self.block();
        if let Some(error) = self.fatal {
            self.diagnostics.push(error);
            body.kind = crate::ast::StmtKind::Block(&[]);
        }
        self.arena.alloc(body)
    }

    pub(crate) fn lone_type(mut self) -> &'a Expr<'a> {
        let ty = self.type_argument();
        if !self.at(TokenKind::End) {
            self.unexpected("the end of the type");
        }
        self.diagnostics.extend(self.fatal);
        self.arena.alloc(ty)
    }

    fn kind(&self) -> TokenKind {
        self.cursor.token.kind
    }

    fn at(&self, kind: TokenKind) -> bool {
        self.kind() == kind
    }

    fn word(&self) -> &'a str {
        self.cursor.token.word()
    }

    fn span(&self) -> Span {
        self.cursor.token.span
    }

    fn peek(&self, ahead: usize) -> &Token<'a> {
        self.tokens.get(self.cursor.position + ahead).unwrap_or(&self.end)
    }

    /// From `start` to the last token taken.
    fn span_from(&self, start: Span) -> Span {
        start.to(self.cursor.previous.span)
    }

    fn bump(&mut self) -> Token<'a> {
        let token = self.cursor.token;
        if token.kind != TokenKind::End {
            self.cursor =
                Cursor { position: self.cursor.position + 1, token: *self.peek(1), previous: token, ..self.cursor };
        }
        token
    }

    fn eat(&mut self, kind: TokenKind) -> bool {
        let found = self.at(kind);
        if found {
            self.bump();
        }
        found
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.word() == word && self.eat(TokenKind::Identifier)
    }

    fn expect(&mut self, kind: TokenKind) -> bool {
        let found = self.eat(kind);
        if !found {
            self.unexpected(&format!("`{}`", kind.spelling()));
        }
        found
    }

    /// A `;` that is missing at the end of a line loses nothing, so parsing goes straight on.
    fn expect_semicolon(&mut self) {
        if self.cursor.is_lost || self.eat(TokenKind::Semicolon) {
            return;
        }
        if !self.cursor.token.starts_line || self.at(TokenKind::Invalid) || self.at(TokenKind::End) {
            return self.unexpected("`;`");
        }
        let error = self.unexpected_error(20001, "`;`");
        self.report(error.note(self.cursor.previous.span, "the `;` belongs after this"));
    }

    /// A name; the empty one, just after the last token, if there is none.
    fn ident(&mut self) -> Ident<'a> {
        if let Some(name) = self.cursor.token.identifier() {
            return Ident { name, span: self.bump().span };
        }
        self.unexpected("a name");
        let end = self.cursor.previous.span.end;
        self.named("", Span::new(end, end))
    }

    fn named(&self, text: &str, span: Span) -> Ident<'a> {
        Ident { name: self.arena.name(text), span }
    }

    /// An expression from `start` to the last token taken.
    fn expr(&self, kind: ExprKind<'a>, start: Span) -> Expr<'a> {
        Expr { kind, span: self.span_from(start) }
    }

    /// Parses with `parse`, and puts the result in the arena.
    fn boxed<T: Copy>(&mut self, parse: fn(&mut Self) -> T) -> &'a T {
        self.arena.alloc(parse(self))
    }

    /// What follows a token of this kind, if that is next.
    fn after<T: Copy>(&mut self, kind: TokenKind, parse: fn(&mut Self) -> T) -> Option<&'a T> {
        self.eat(kind).then(|| self.boxed(parse))
    }

    /// Items between brackets, separated by commas, of which one may trail.
    fn list<T: Copy>(&mut self, open: TokenKind, close: TokenKind, item: fn(&mut Self) -> T) -> &'a [T] {
        if !self.expect(open) {
            return &[];
        }
        let outer = std::mem::replace(&mut self.in_generic_arguments, false);
        let mut items = Vec::new();
        while !self.at(close) {
            items.push(item(self));
            if self.cursor.is_lost || !self.eat(TokenKind::Comma) {
                break;
            }
        }
        self.in_generic_arguments = outer;
        if !self.eat(close) {
            self.unexpected(&format!("`,` or `{}`", close.spelling()));
            if close == TokenKind::CloseBrace {
                self.skip_group(TokenKind::OpenBrace, close);
            }
        }
        self.arena.slice(&items)
    }

    /// Skips past the `close` that matches an `open` already taken. Returns whether there was one.
    fn skip_group(&mut self, open: TokenKind, close: TokenKind) -> bool {
        let length = self.group_length(0, open, close);
        self.cursor.position = length.map_or(self.tokens.len(), |length| self.cursor.position + length);
        self.cursor.previous = self.tokens.get(self.cursor.position.wrapping_sub(1)).copied().unwrap_or(self.end);
        self.cursor.token = *self.peek(0);
        length.is_some()
    }

    /// How far ahead the token after the matching `close` lies, where the token before `ahead` is an `open`.
    fn group_length(&self, ahead: usize, open: TokenKind, close: TokenKind) -> Option<usize> {
        let mut depth = 1_usize;
        let last = self.tokens.get(self.cursor.position + ahead..)?.iter().position(|token| {
            depth = depth + usize::from(token.kind == open) - usize::from(token.kind == close);
            depth == 0
        });
        Some(ahead + last? + 1)
    }

    fn unexpected_error(&self, code: u32, expected: &str) -> Diagnostic {
        unexpected_token(&self.cursor.token, code, expected)
    }

    fn unexpected(&mut self, expected: &str) {
        self.fail(20001, expected);
    }

    fn fail(&mut self, code: u32, expected: &str) {
        if !self.is_trial {
            self.report(self.unexpected_error(code, expected));
        }
        self.cursor.is_lost = true;
    }

    /// Reports a fault that the parser can read on from.
    fn report(&mut self, diagnostic: Diagnostic) {
        if self.cursor.is_lost || self.fatal.is_some() {
            return;
        }
        if self.diagnostics.len() - self.earlier_diagnostics < MAX_DIAGNOSTICS {
            self.diagnostics.push(diagnostic);
        } else if diagnostic.is_error() {
            self.give_up(Diagnostic::limit(
                diagnostic.span,
                format!("giving up after {MAX_DIAGNOSTICS} syntax errors"),
            ));
        }
    }

    fn give_up(&mut self, error: Diagnostic) {
        self.fatal.get_or_insert(error);
        self.tokens = &[];
        self.cursor.token = self.end;
        self.cursor.is_lost = true;
    }

    /// After an error in the statement or declaration that began at `start`, skips to where the next one does.
    fn recover(&mut self, start: usize) {
        if !self.cursor.is_lost || self.is_trial || self.at(TokenKind::End) {
            return;
        }
        let mut has_moved = self.cursor.position > start;
        while !(has_moved && matches!(self.cursor.previous.kind, TokenKind::Semicolon | TokenKind::CloseBrace)) {
            match self.kind() {
                TokenKind::End => return,
                TokenKind::CloseBrace if has_moved => break,
                TokenKind::OpenBrace => {
                    self.bump();
                    self.skip_group(TokenKind::OpenBrace, TokenKind::CloseBrace);
                }
                _ => drop(self.bump()),
            }
            has_moved = true;
        }
        self.cursor.is_lost = false;
    }

    /// Runs `parse`, and undoes it if it fails or gives `None`.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (cursor, reported) = (self.cursor, self.diagnostics.len());
        let was_trial = std::mem::replace(&mut self.is_trial, true);
        let result = parse(self).filter(|_| !self.cursor.is_lost);
        self.is_trial = was_trial;
        if result.is_none() && self.fatal.is_none() {
            self.cursor = cursor;
            self.diagnostics.truncate(reported);
        }
        result
    }

    /// Runs `parse` one level deeper. Past the limit the input seems to end, which stops the recursion.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        self.descend(LINKS_PER_LEVEL, parse)
    }

    fn descend<T>(&mut self, links: usize, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.cursor.deepest;
        self.depth += links;
        self.cursor.deepest = self.depth;
        self.check_depth();
        let result = parse(self);
        self.depth -= links;
        self.cursor.deepest = self.cursor.deepest.max(outer);
        result
    }

    /// Moves what has been parsed of a chain into the arena, as the operand of its next step.
    fn link<T: Copy>(&mut self, operand: T) -> &'a T {
        self.cursor.deepest += 1;
        self.check_depth();
        self.arena.alloc(operand)
    }

    fn check_depth(&mut self) {
        if self.cursor.deepest > MAX_NESTING * LINKS_PER_LEVEL && self.fatal.is_none() {
            self.give_up(nesting_error(self.span()));
        }
    }
}
