//! Functions and their kin: constructors, subscripts, properties and accessors.

use slangpad_source::{Diagnostic, Span};

use super::Parser;
use super::declaration::Header;
use crate::ast::{Body, Decl, DeclKind, Expr, Function, Ident, NameClass};
use crate::token::TokenKind;

impl<'a> Parser<'a, '_> {
    /// What follows the name of a function: generic parameters, parameters, `throws`, a result, semantics, `where`
    /// clauses and a body. `result` is the type before the name, in the C style.
    pub(super) fn function(&mut self, header: &mut Header<'a>, result: Option<&'a Expr<'a>>) -> &'a Function<'a> {
        self.generic_params(&mut header.generics);
        let params = if result.is_some() { self.params(Self::c_param) } else { self.modern_params() };
        let mut throws = self.throws();
        let result = result.or_else(|| self.after(TokenKind::Arrow, Self::ty));
        throws = throws.or_else(|| self.throws());
        self.semantics(&mut header.modifiers);
        self.where_clauses(&mut header.generics);
        self.arena.alloc(Function { params, result, throws, body: self.function_body() })
    }

    fn throws(&mut self) -> Option<&'a Expr<'a>> {
        self.eat_word("throws").then(|| self.boxed(Self::ty))
    }

    fn function_body(&mut self) -> Option<Body<'a>> {
        if self.eat(TokenKind::Semicolon) {
            if !self.at(TokenKind::OpenBrace) || self.in_body {
                return None;
            }
            let error =
                Diagnostic::error(20102, self.cursor.previous.span, "this `;` cuts the function off from its body");
            self.report(error.help("remove it"));
        }
        if !self.at(TokenKind::OpenBrace) {
            self.unexpected("`{` or `;`");
            return None;
        }
        if self.in_body {
            return Some(Body::Parsed(self.boxed(Self::block)));
        }
        // A body that never closes takes the rest of the file, and says so when it is parsed.
        let (tokens, start) = (self.tokens, self.cursor.position);
        self.bump();
        self.skip_group(TokenKind::OpenBrace, TokenKind::CloseBrace);
        Some(Body::Tokens(self.arena.slice(&tokens[start..self.cursor.position])))
    }

    pub(super) fn skip_braces(&mut self) {
        let open = self.bump().span;
        if !self.skip_group(TokenKind::OpenBrace, TokenKind::CloseBrace) {
            self.close_brace(open);
        }
    }

    /// Takes the `}` that matches the `{` at `open`.
    pub(super) fn close_brace(&mut self, open: Span) {
        if !self.eat(TokenKind::CloseBrace) {
            self.report(self.unexpected_error(20001, "`}`").note(open, "this `{` is never closed"));
            self.cursor.is_lost = true;
        }
    }

    fn params(&mut self, param: fn(&mut Self) -> Decl<'a>) -> &'a [Decl<'a>] {
        let is_void = self.peek(1).word() == "void" && self.peek(2).kind == TokenKind::CloseParen;
        let params = self.list(TokenKind::OpenParen, TokenKind::CloseParen, param);
        if is_void { &[] } else { params }
    }

    /// Parameters, each as `name : T` or as `T name`.
    pub(super) fn modern_params(&mut self) -> &'a [Decl<'a>] {
        self.params(Self::modern_param)
    }

    pub(super) fn modern_param(&mut self) -> Decl<'a> {
        self.param(true)
    }

    /// A parameter where `T : X` is an unnamed one with a semantic.
    fn c_param(&mut self) -> Decl<'a> {
        self.param(false)
    }

    fn param(&mut self, may_be_modern: bool) -> Decl<'a> {
        let mut header = Header::new(self.span(), Vec::new());
        self.modifiers(&mut header.modifiers);
        let (name, ty) =
            if may_be_modern { self.name_and_type(Self::param_name) } else { self.type_and_name(Self::param_name) };
        self.variable(header, name, Some(ty))
    }

    fn param_name(&mut self) -> Ident<'a> {
        if self.at(TokenKind::Identifier) {
            self.operator_or_ident()
        } else {
            self.named("", self.cursor.previous.span)
        }
    }

    /// `name : T`, or failing that `T name`.
    fn name_and_type(&mut self, name: fn(&mut Self) -> Ident<'a>) -> (Ident<'a>, Expr<'a>) {
        if self.peek(1).kind != TokenKind::Colon {
            return self.type_and_name(name);
        }
        let name = self.ident();
        self.bump();
        (name, self.ty())
    }

    fn type_and_name(&mut self, name: fn(&mut Self) -> Ident<'a>) -> (Ident<'a>, Expr<'a>) {
        let ty = self.ty();
        let (name, ty) = self.declarator(ty, name);
        (name, self.array_suffixes(ty))
    }

    /// A variable, from the end of its declarator: semantics and an initial value.
    pub(super) fn variable(&mut self, mut header: Header<'a>, name: Ident<'a>, ty: Option<Expr<'a>>) -> Decl<'a> {
        if name.name.as_str().starts_with(|first: char| first.is_ascii_punctuation() && first != '_') {
            self.report(Diagnostic::error(20020, name.span, "only a function can be named after an operator"));
        }
        self.scopes.declare(name.name, NameClass::Value);
        self.semantics(&mut header.modifiers);
        let init = self.after(TokenKind::Assign, Self::assignment);
        self.finish(header, name, DeclKind::Variable { ty: ty.map(|ty| self.arena.alloc(ty)), init })
    }

    pub(super) fn subscript(&mut self, header: &mut Header<'a>) -> DeclKind<'a> {
        self.generic_params(&mut header.generics);
        let params = self.modern_params();
        if !self.eat(TokenKind::Arrow) {
            self.report(Diagnostic::error(30901, self.cursor.previous.span, "a subscript needs `->` and its type"));
            self.cursor.is_lost = true;
        }
        let result = self.boxed(Self::ty);
        self.where_clauses(&mut header.generics);
        DeclKind::Subscript { params, result, accessors: self.accessors() }
    }

    pub(super) fn property(&mut self) -> (Ident<'a>, DeclKind<'a>) {
        let (name, ty) = self.name_and_type(Self::ident);
        (name, DeclKind::Property { ty: self.arena.alloc(ty), accessors: self.accessors() })
    }

    fn accessors(&mut self) -> &'a [Decl<'a>] {
        if self.eat(TokenKind::Semicolon) {
            return &[];
        }
        self.braced(|parser, accessors| {
            if parser.eat(TokenKind::Semicolon) {
                return;
            }
            let mut header = Header::new(parser.span(), Vec::new());
            parser.modifiers(&mut header.modifiers);
            if !matches!(parser.word(), "get" | "set" | "ref") {
                return parser.fail(20003, "`get`, `set` or `ref`");
            }
            let name = parser.ident();
            let function = parser.scoped(|parser| {
                let params = if parser.at(TokenKind::OpenParen) { parser.modern_params() } else { &[] };
                Function { params, result: None, throws: None, body: parser.function_body() }
            });
            accessors.push(parser.finish(header, name, DeclKind::Accessor(parser.arena.alloc(function))));
        })
    }
}
