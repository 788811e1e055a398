//! Types, where the grammar says that one must stand, and the declarators that add to them.

use slangpad_source::Diagnostic;

use super::Parser;
use crate::ast::{BinaryOp, Expr, ExprKind, Ident};
use crate::token::TokenKind;

impl<'a> Parser<'a, '_> {
    pub(super) fn ty(&mut self) -> Expr<'a> {
        self.nested(|parser| {
            let mut ty = parser.type_term(true);
            while parser.at(TokenKind::Amp) && !parser.cursor.is_lost {
                let (left, at) = (parser.link(ty), parser.bump().span);
                let right = parser.arena.alloc(parser.type_term(true));
                ty = parser.expr(ExprKind::Binary { op: BinaryOp::BitAnd, left, right, at }, left.span);
            }
            ty
        })
    }

    /// A type without `&`. Unless `takes_any_star`, a `*` that could multiply is left alone.
    pub(super) fn type_term(&mut self, takes_any_star: bool) -> Expr<'a> {
        let start = self.span();
        let modifiers = self.type_modifiers();
        let mut ty = self.type_head();
        while !self.cursor.is_lost {
            let kind = match self.kind() {
                TokenKind::Less => ExprKind::Generic { base: self.link(ty), args: self.generic_arguments() },
                TokenKind::Dot | TokenKind::Scope => self.member(ty),
                TokenKind::OpenBracket => ExprKind::Index { base: self.link(ty), args: self.indices() },
                TokenKind::Star if takes_any_star || self.star_ends_type() => self.pointer_to(ty),
                _ => break,
            };
            ty = self.expr(kind, ty.span);
        }
        if modifiers.is_empty() {
            return ty;
        }
        let inner = self.link(ty);
        self.expr(ExprKind::Modified { modifiers, inner }, start)
    }

    fn type_head(&mut self) -> Expr<'a> {
        let start = self.span();
        let next = self.peek(1).kind;
        let kind = match (self.kind(), self.word()) {
            (TokenKind::OpenParen, _) => return self.parenthesised(Self::ty),
            (TokenKind::Scope, _) => self.global_name(),
            (_, "functype") if next == TokenKind::OpenParen => self.function_type(),
            (_, word @ ("expand" | "each")) if matches!(next, TokenKind::Identifier | TokenKind::OpenParen) => {
                self.bump();
                (if word == "each" { ExprKind::Each } else { ExprKind::Expand })(self.boxed(Self::ty))
            }
            // The built-in operators on types, such as `__first(T)`.
            (_, word) if word.starts_with("__") && next == TokenKind::OpenParen => {
                ExprKind::Call { callee: self.boxed(Self::name_expression), args: self.type_list() }
            }
            (TokenKind::Identifier, _) => return self.name_expression(),
            _ => {
                self.unexpected("a type");
                ExprKind::Error
            }
        };
        self.expr(kind, start)
    }

    fn type_list(&mut self) -> &'a [Expr<'a>] {
        self.list(TokenKind::OpenParen, TokenKind::CloseParen, Self::type_argument)
    }

    /// `functype(params) -> result`
    pub(super) fn function_type(&mut self) -> ExprKind<'a> {
        self.bump();
        let params = self.list(TokenKind::OpenParen, TokenKind::CloseParen, Self::ty);
        self.expect(TokenKind::Arrow);
        ExprKind::FunctionType { params, result: self.boxed(Self::ty) }
    }

    /// Whether the `*` at the cursor has nothing after it to multiply by.
    pub(super) fn star_ends_type(&self) -> bool {
        use TokenKind::*;
        let after = (1..).map(|ahead| self.peek(ahead).kind).take(super::MAX_NESTING).find(|&kind| kind != Star);
        matches!(after, Some(CloseParen | Comma | Greater | ShiftRight | Semicolon | OpenBracket | End))
    }

    pub(super) fn pointer_to(&mut self, pointee: Expr<'a>) -> ExprKind<'a> {
        self.bump();
        ExprKind::PointerType(self.link(pointee))
    }

    /// The types after a `:`, if one is next.
    pub(super) fn bases(&mut self) -> &'a [Expr<'a>] {
        let mut bases = Vec::new();
        while self.eat(if bases.is_empty() { TokenKind::Colon } else { TokenKind::Comma }) {
            bases.push(self.ty());
        }
        self.arena.slice(&bases)
    }

    /// `*name`, `(*name)` or `name`, with the type that this makes of `ty`. `name` reads the name.
    pub(super) fn declarator(&mut self, mut ty: Expr<'a>, name: fn(&mut Self) -> Ident<'a>) -> (Ident<'a>, Expr<'a>) {
        let is_grouped = self.eat(TokenKind::OpenParen);
        while self.at(TokenKind::Star) {
            let kind = self.pointer_to(ty);
            ty = self.expr(kind, ty.span);
        }
        let name = name(self);
        if is_grouped {
            self.expect(TokenKind::CloseParen);
            if self.at(TokenKind::OpenBracket) {
                self.report(Diagnostic::unsupported(self.span(), "array lengths after `(*name)`"));
            }
        }
        (name, ty)
    }

    /// Applies the `[N]` that follow a name. The first is the outermost.
    pub(super) fn array_suffixes(&mut self, mut ty: Expr<'a>) -> Expr<'a> {
        let mut lengths = Vec::new();
        while self.at(TokenKind::OpenBracket) && !self.cursor.is_lost {
            lengths.push(self.indices());
        }
        while let Some(args) = lengths.pop().filter(|_| self.fatal.is_none()) {
            let base = self.link(ty);
            ty = self.expr(ExprKind::Index { base, args }, ty.span);
        }
        ty
    }
}
