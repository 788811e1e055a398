//! Generic parameters, `where` clauses, and generic arguments with the guesswork that `<` needs.

use slangpad_source::Diagnostic;

use super::Parser;
use crate::ast::{BinaryOp, Constraint, ConstraintKind, Expr, ExprKind, GenericParam, NameClass};
use crate::token::TokenKind;

/// The generic parameters and constraints of a declaration, gathered from before and after its name.
#[derive(Default)]
pub(super) struct Generics<'a> {
    pub(super) params: Vec<GenericParam<'a>>,
    pub(super) constraints: Vec<Constraint<'a>>,
}

impl<'a> Parser<'a, '_> {
    /// `<T : IFoo, let N : int = 4>`, if it is next.
    pub(super) fn generic_params(&mut self, generics: &mut Generics<'a>) {
        if !self.eat(TokenKind::Less) || self.eat_closing_angle() {
            return;
        }
        loop {
            let param = self.generic_param(&mut generics.constraints);
            self.scopes.declare(param.name.name, if param.is_value { NameClass::Value } else { NameClass::Type });
            generics.params.push(param);
            if self.cursor.is_lost || !self.eat(TokenKind::Comma) {
                return self.expect_closing_angle();
            }
        }
    }

    fn generic_param(&mut self, constraints: &mut Vec<Constraint<'a>>) -> GenericParam<'a> {
        let mut keyword = |word| self.peek(1).kind == TokenKind::Identifier && self.eat_word(word);
        let (is_let, is_pack, _) = (keyword("let"), keyword("each"), keyword("typename"));
        let type_is_first =
            matches!(self.peek(1).kind, TokenKind::Identifier | TokenKind::Less | TokenKind::Dot | TokenKind::Scope);
        let mut value_type = type_is_first.then(|| self.boxed(Self::ty));
        let name = self.ident();
        let is_value = is_let || type_is_first;
        if is_value {
            value_type = self.after(TokenKind::Colon, Self::ty).or(value_type);
        } else if let Some(bound) = self.after(TokenKind::Colon, Self::ty) {
            let subject = self.arena.alloc(name.into());
            let kind = ConstraintKind::Conforms { subject, bound };
            constraints.push(Constraint { kind, is_optional: false, span: self.span_from(name.span) });
        }
        GenericParam {
            name,
            is_value,
            value_type,
            is_pack,
            default: self.after(TokenKind::Assign, Self::type_argument),
        }
    }

    pub(super) fn where_clauses(&mut self, generics: &mut Generics<'a>) {
        while !self.cursor.is_lost && self.eat_word("where") {
            self.constraint(&mut generics.constraints);
        }
    }

    pub(super) fn constraint(&mut self, constraints: &mut Vec<Constraint<'a>>) {
        let start = self.span();
        let is_optional = self.peek(1).kind == TokenKind::Identifier && self.eat_word("optional");
        let mut add =
            |parser: &Self, kind| constraints.push(Constraint { kind, is_optional, span: parser.span_from(start) });
        let word = self.word();
        let mut left = self.boxed(Self::ty);
        if self.eat(TokenKind::OpenParen) {
            let argument = self.boxed(Self::type_argument);
            self.expect(TokenKind::CloseParen);
            if word == "nonempty" {
                if is_optional {
                    self.report(Diagnostic::error(30415, start, "`nonempty` cannot be an optional constraint"));
                }
                return add(self, ConstraintKind::NonEmpty(argument));
            } else if word == "countof" && !self.at(TokenKind::Equal) {
                return self.fail(30436, "`==`, the only comparison that a pack's length can be constrained by");
            } else if !self.at(TokenKind::Equal) {
                let implicit = self.eat_word("implicit");
                return add(self, ConstraintKind::Converts { to: left, from: argument, implicit });
            }
            let args = std::slice::from_ref(argument);
            left = self.arena.alloc(self.expr(ExprKind::Call { callee: left, args }, left.span));
        }
        if let Some(right) = self.after(TokenKind::Equal, Self::constraint_operand) {
            return add(self, ConstraintKind::Equal { left, right });
        }
        if !self.at(TokenKind::Colon) {
            return self.unexpected("`:` or `==`");
        }
        for bound in self.bases() {
            add(self, ConstraintKind::Conforms { subject: left, bound });
        }
    }

    /// `<args>`, where it is certain that they are generic arguments.
    pub(super) fn generic_arguments(&mut self) -> &'a [Expr<'a>] {
        self.bump();
        let mut args = Vec::new();
        if !self.eat_closing_angle() {
            args.push(self.type_argument());
            while !self.cursor.is_lost && self.eat(TokenKind::Comma) {
                args.push(self.type_argument());
            }
            self.expect_closing_angle();
        }
        self.arena.slice(&args)
    }

    /// A type or a constant, which a `>` ends.
    pub(super) fn type_argument(&mut self) -> Expr<'a> {
        let outer = std::mem::replace(&mut self.in_generic_arguments, true);
        let argument = self.nested(Self::conditional);
        self.in_generic_arguments = outer;
        argument
    }

    fn constraint_operand(&mut self) -> Expr<'a> {
        let is_value = self.at(TokenKind::Number) || self.peek(1).kind == TokenKind::OpenParen;
        if is_value { self.type_argument() } else { self.ty() }
    }

    /// The generic arguments of `base` in an expression, or `None` if the `<` at the cursor is a comparison.
    pub(super) fn generic_arguments_of(&mut self, base: &Expr<'a>) -> Option<&'a [Expr<'a>]> {
        let is_certain = match base.kind {
            ExprKind::Name(name) => match self.classify(name) {
                NameClass::GenericType | NameClass::GenericFunction => true,
                NameClass::Value => return None,
                NameClass::Type | NameClass::Namespace | NameClass::Unknown => false,
            },
            ExprKind::Member { name, .. } => {
                if !self.scopes.generics.contains(&name.name) && !self.names.may_be_generic_member(name.name) {
                    return None;
                }
                false
            }
            ExprKind::GlobalName(_) => false,
            _ => return None,
        };
        let position = self.cursor.position;
        if self.comparisons.contains(&position) {
            return None;
        }
        let args = self.attempt(|parser| {
            let args = parser.generic_arguments();
            let is_logic =
                |arg: &Expr<'a>| matches!(arg.kind, ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, .. });
            (is_certain || parser.may_follow_generic_arguments() && !args.iter().any(is_logic)).then_some(args)
        });
        if args.is_none() {
            self.comparisons.insert(position);
        }
        args
    }

    /// Whether the next token could not be the right operand of a `>`, or is a call's `(`.
    fn may_follow_generic_arguments(&self) -> bool {
        use TokenKind::*;
        match self.kind() {
            OpenParen | CloseParen | OpenBracket | CloseBracket | OpenBrace | CloseBrace | Dot | Scope | Comma => true,
            Semicolon | Colon | Question | Equal | NotEqual | AmpAmp | PipePipe | Slash | Percent | End => true,
            Greater | ShiftRight | Amp => self.in_generic_arguments,
            Star => self.star_ends_type(),
            _ => false,
        }
    }

    /// Takes a `>`, even from the front of `>>` or `>=`.
    fn eat_closing_angle(&mut self) -> bool {
        let rest = match self.kind() {
            TokenKind::ShiftRight => TokenKind::Greater,
            TokenKind::GreaterEqual => TokenKind::Assign,
            TokenKind::ShiftRightAssign => TokenKind::GreaterEqual,
            _ => return self.eat(TokenKind::Greater),
        };
        let cursor = &mut self.cursor;
        cursor.previous = cursor.token;
        cursor.token.kind = rest;
        cursor.token.span.start = (cursor.token.span.start + 1).min(cursor.token.span.end);
        cursor.previous.span.end = cursor.token.span.start;
        true
    }

    fn expect_closing_angle(&mut self) {
        if !self.eat_closing_angle() {
            self.unexpected("`,` or `>`");
        }
    }
}
