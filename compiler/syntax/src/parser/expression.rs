//! Expressions, by precedence climbing. Types are expressions too, so a cast is recognised once its `)` is passed.

use slangpad_source::Diagnostic;

use super::Parser;
use crate::ast::{BinaryOp, Expr, ExprKind, Ident, LiteralType, NameClass, Stmt, StmtKind, UnaryOp};
use crate::literal;
use crate::token::{COMPARISON, TokenKind};

/// For an assignment's token, the operator that it applies first.
fn assignment_operator(kind: TokenKind) -> Option<Option<BinaryOp>> {
    Some(Some(match kind {
        TokenKind::Assign => return Some(None),
        TokenKind::PlusAssign => BinaryOp::Add,
        TokenKind::MinusAssign => BinaryOp::Subtract,
        TokenKind::StarAssign => BinaryOp::Multiply,
        TokenKind::SlashAssign => BinaryOp::Divide,
        TokenKind::PercentAssign => BinaryOp::Remainder,
        TokenKind::AmpAssign => BinaryOp::BitAnd,
        TokenKind::PipeAssign => BinaryOp::BitOr,
        TokenKind::CaretAssign => BinaryOp::BitXor,
        TokenKind::ShiftLeftAssign => BinaryOp::ShiftLeft,
        TokenKind::ShiftRightAssign => BinaryOp::ShiftRight,
        _ => return None,
    }))
}

fn prefix_operator(kind: TokenKind) -> Option<UnaryOp> {
    Some(match kind {
        TokenKind::Plus => UnaryOp::Plus,
        TokenKind::Minus => UnaryOp::Negate,
        TokenKind::Bang => UnaryOp::Not,
        TokenKind::Tilde => UnaryOp::BitNot,
        TokenKind::PlusPlus => UnaryOp::PreIncrement,
        TokenKind::MinusMinus => UnaryOp::PreDecrement,
        TokenKind::Star => UnaryOp::Dereference,
        TokenKind::Amp => UnaryOp::AddressOf,
        _ => return None,
    })
}

impl<'a> Parser<'a, '_> {
    /// An expression with any top-level commas.
    pub(super) fn expression(&mut self) -> Expr<'a> {
        let first = self.assignment();
        if !self.at(TokenKind::Comma) {
            return first;
        }
        let mut items = vec![first];
        while !self.cursor.is_lost && self.eat(TokenKind::Comma) {
            items.push(self.assignment());
        }
        self.expr(ExprKind::Comma(self.arena.slice(&items)), first.span)
    }

    pub(super) fn assignment(&mut self) -> Expr<'a> {
        self.nested(|parser| {
            let target = parser.conditional();
            let Some(op) = assignment_operator(parser.kind()).filter(|_| !parser.cursor.is_lost) else { return target };
            let (target, at) = (parser.link(target), parser.bump().span);
            let value = parser.boxed(Self::assignment);
            parser.expr(ExprKind::Assign { op, target, value, at }, target.span)
        })
    }

    pub(super) fn conditional(&mut self) -> Expr<'a> {
        let condition = self.binary(0);
        if self.cursor.is_lost || !self.eat(TokenKind::Question) {
            return condition;
        }
        let (condition, then) = (self.link(condition), self.boxed(Self::expression));
        self.expect(TokenKind::Colon);
        let otherwise = self.boxed(if self.in_generic_arguments { Self::type_argument } else { Self::assignment });
        self.expr(ExprKind::Conditional { condition, then, otherwise }, condition.span)
    }

    /// An expression whose operators all have a precedence greater than `above`.
    fn binary(&mut self, above: u8) -> Expr<'a> {
        let mut left = self.unary();
        while !self.cursor.is_lost {
            let closes = self.in_generic_arguments
                && matches!(self.kind(), TokenKind::Greater | TokenKind::ShiftRight | TokenKind::GreaterEqual);
            let kind = match (self.kind().binary_operator(), self.word()) {
                (Some((op, precedence)), _) if precedence > above && !closes => {
                    let (left, at) = (self.link(left), self.bump().span);
                    let right = self.arena.alloc(self.descend(1, |parser| parser.binary(precedence)));
                    ExprKind::Binary { op, left, right, at }
                }
                (None, word @ ("is" | "as")) if COMPARISON > above => {
                    let value = self.link(left);
                    self.bump();
                    let ty = self.arena.alloc(self.nested(|parser| parser.type_term(false)));
                    if word == "is" { ExprKind::Is { value, ty } } else { ExprKind::As { value, ty } }
                }
                _ => break,
            };
            left = self.expr(kind, left.span);
        }
        left
    }

    fn operand(&mut self) -> &'a Expr<'a> {
        self.arena.alloc(self.nested(Self::unary))
    }

    fn unary(&mut self) -> Expr<'a> {
        let start = self.span();
        let kind = if let Some(op) = prefix_operator(self.kind()) {
            self.bump();
            let is_literal = op == UnaryOp::Negate && self.at(TokenKind::Number) && self.peek(1).kind != TokenKind::Dot;
            ExprKind::Unary {
                op,
                operand: if is_literal { self.arena.alloc(self.number(true)) } else { self.operand() },
            }
        } else if self.at_type_modifier() {
            ExprKind::Modified { modifiers: self.type_modifiers(), inner: self.operand() }
        } else if self.at_prefix_keyword() {
            match self.bump().text() {
                "try" => ExprKind::Try(self.operand()),
                "each" => ExprKind::Each(self.operand()),
                "expand" => ExprKind::Expand(self.boxed(Self::assignment)),
                _ => return self.new_expression(),
            }
        } else {
            let primary = self.primary();
            return self.postfix(primary);
        };
        self.expr(kind, start)
    }

    fn at_prefix_keyword(&mut self) -> bool {
        let Some(name) = self.cursor.token.identifier() else { return false };
        let next = self.peek(1).kind;
        matches!(name.as_str(), "try" | "each" | "expand" | "new")
            && (self.precedes_name()
                || (matches!(next, TokenKind::OpenParen | TokenKind::Number) || prefix_operator(next).is_some())
                    && self.classify(name) == NameClass::Unknown)
    }

    /// What follows `new`, whose parentheses are optional.
    fn new_expression(&mut self) -> Expr<'a> {
        let callee = self.boxed(Self::ty);
        let args = if self.at(TokenKind::OpenParen) { self.arguments() } else { &[] };
        let call = self.expr(ExprKind::Call { callee, args }, callee.span);
        self.postfix(call)
    }

    /// `__dispatch_kernel(kernel, block, grid)(arguments)` is `__dispatch_kernel(block, grid), kernel(arguments)`.
    fn kernel_launch(&mut self, base: Expr<'a>) -> Option<ExprKind<'a>> {
        let ExprKind::Call { callee, args: [kernel, sizes @ ..] } = base.kind else { return None };
        if !matches!(callee.kind, ExprKind::Name(name) if name.as_str() == "__dispatch_kernel") {
            return None;
        }
        let call = ExprKind::Call { callee: kernel, args: self.arguments() };
        let steps = [Expr { kind: ExprKind::Call { callee, args: sizes }, ..base }, self.expr(call, base.span)];
        Some(ExprKind::Comma(self.arena.slice(&steps)))
    }

    fn postfix(&mut self, mut base: Expr<'a>) -> Expr<'a> {
        while !self.cursor.is_lost {
            let kind = match self.kind() {
                TokenKind::OpenParen if let Some(launch) = self.kernel_launch(base) => launch,
                TokenKind::OpenParen => ExprKind::Call { callee: self.link(base), args: self.arguments() },
                TokenKind::OpenBracket => ExprKind::Index { base: self.link(base), args: self.indices() },
                TokenKind::Dot | TokenKind::Scope => self.member(base),
                TokenKind::Arrow => {
                    let kind = ExprKind::Unary { op: UnaryOp::Dereference, operand: self.link(base) };
                    self.member(Expr { kind, span: base.span })
                }
                TokenKind::PlusPlus | TokenKind::MinusMinus => {
                    let increments = self.bump().kind == TokenKind::PlusPlus;
                    let op = if increments { UnaryOp::PostIncrement } else { UnaryOp::PostDecrement };
                    ExprKind::Unary { op, operand: self.link(base) }
                }
                TokenKind::Less => match self.generic_arguments_of(&base) {
                    Some(args) => ExprKind::Generic { base: self.link(base), args },
                    None => break,
                },
                TokenKind::Star if self.star_ends_type() && self.is_type(&base) != Some(false) => self.pointer_to(base),
                _ => break,
            };
            base = self.expr(kind, base.span);
        }
        base
    }

    /// `.name`, or the like with another separator.
    pub(super) fn member(&mut self, base: Expr<'a>) -> ExprKind<'a> {
        self.bump();
        ExprKind::Member { base: self.link(base), name: self.operator_or_ident() }
    }

    pub(super) fn arguments(&mut self) -> &'a [Expr<'a>] {
        self.list(TokenKind::OpenParen, TokenKind::CloseParen, Self::assignment)
    }

    pub(super) fn indices(&mut self) -> &'a [Expr<'a>] {
        self.list(TokenKind::OpenBracket, TokenKind::CloseBracket, Self::assignment)
    }

    pub(super) fn primary(&mut self) -> Expr<'a> {
        let start = self.span();
        let next = self.peek(1).kind;
        let kind = match (self.kind(), self.word()) {
            (_, word @ ("true" | "false")) => {
                self.bump();
                ExprKind::Bool(word == "true")
            }
            (_, "functype") if next == TokenKind::OpenParen => self.function_type(),
            (_, "spirv_asm") if next == TokenKind::OpenBrace => {
                self.bump();
                self.skip_braces();
                ExprKind::SpirvAsm
            }
            (TokenKind::Identifier, _) => return self.name_expression(),
            (TokenKind::Number, _) => return self.number(false),
            (TokenKind::String, _) => ExprKind::String(self.string()),
            (TokenKind::Character, _) => self.character(),
            (TokenKind::Scope, _) => self.global_name(),
            (TokenKind::OpenBrace, _) => {
                ExprKind::InitializerList(self.list(TokenKind::OpenBrace, TokenKind::CloseBrace, Self::assignment))
            }
            (TokenKind::OpenParen, _) if self.at_lambda() => self.scoped(Self::lambda),
            (TokenKind::OpenParen, _) => return self.group_or_cast(),
            _ => {
                self.fail(20002, "an expression");
                return Expr { kind: ExprKind::Error, span: start };
            }
        };
        self.expr(kind, start)
    }

    pub(super) fn name_expression(&mut self) -> Expr<'a> {
        let start = self.span();
        let name = match (self.word(), self.peek(1).word()) {
            (sign @ ("unsigned" | "signed"), "int") => {
                self.bump();
                self.bump();
                self.arena.name(if sign == "signed" { "int" } else { "uint" })
            }
            _ => self.operator_or_ident().name,
        };
        self.expr(ExprKind::Name(name), start)
    }

    pub(super) fn global_name(&mut self) -> ExprKind<'a> {
        self.bump();
        ExprKind::GlobalName(self.ident().name)
    }

    /// A name, or `operator+` as the name `+`.
    pub(super) fn operator_or_ident(&mut self) -> Ident<'a> {
        use TokenKind::*;
        let start = self.span();
        if !self.eat_word("operator") {
            return self.ident();
        }
        let kind = self.kind();
        let spelling = match (kind, self.peek(1).kind) {
            (OpenParen, CloseParen) => "()",
            (Question, Colon) => "?:",
            _ if kind == Comma || kind.binary_operator().is_some() => kind.spelling(),
            _ if prefix_operator(kind).is_some() || assignment_operator(kind).is_some() => kind.spelling(),
            _ => {
                self.fail(20008, "an operator that can be overloaded");
                return self.named("", start);
            }
        };
        if matches!(self.bump().kind, OpenParen | Question) {
            self.bump();
        }
        self.named(spelling, self.span_from(start))
    }

    fn number(&mut self, is_negated: bool) -> Expr<'a> {
        let token = self.bump();
        let mut faults = Vec::new();
        let kind = literal::number(token.text(), token.span, is_negated, &mut faults);
        for fault in faults {
            self.report(fault);
        }
        Expr { kind, span: token.span }
    }

    /// One or more adjacent strings, joined.
    pub(super) fn string(&mut self) -> &'a str {
        if !self.at(TokenKind::String) {
            self.unexpected("a string");
        }
        let mut text = String::new();
        while self.at(TokenKind::String) {
            text += &literal::unescape(self.bump().text());
        }
        self.arena.bump.alloc_str(&text)
    }

    fn character(&mut self) -> ExprKind<'a> {
        let token = self.bump();
        if let Some(character) = literal::character(token.text()) {
            return ExprKind::Integer(character.into(), LiteralType::Uint);
        }
        let error = Diagnostic::error(10001, token.span, "single quotes hold exactly one character");
        self.report(error.help("write a string in double quotes"));
        ExprKind::Error
    }

    /// `(a)` as `a`, and `()` and `(a, b)` as they are.
    pub(super) fn parenthesised(&mut self, item: fn(&mut Self) -> Expr<'a>) -> Expr<'a> {
        let start = self.span();
        match self.list(TokenKind::OpenParen, TokenKind::CloseParen, item) {
            [only] => *only,
            items => self.expr(ExprKind::Parenthesised(items), start),
        }
    }

    fn group_or_cast(&mut self) -> Expr<'a> {
        use TokenKind::*;
        let start = self.span();
        let inner = self.parenthesised(Self::assignment);
        // These can follow a cast and nothing else, but for the `(` of a call.
        let starts_operand = matches!(self.kind(), Identifier | Number | String | Character | Bang | Tilde | OpenParen)
            && !matches!(self.word(), "is" | "as");
        let may_start_operand = prefix_operator(self.kind()).is_some() || matches!(self.kind(), OpenBrace | Scope);
        let is_cast = !self.cursor.is_lost
            && (starts_operand || may_start_operand)
            && self.is_type(&inner).unwrap_or(starts_operand);
        if !is_cast {
            return inner;
        }
        let kind = ExprKind::Cast { ty: self.link(inner), value: self.operand() };
        self.expr(kind, start)
    }

    fn at_lambda(&self) -> bool {
        let is_plausible = self.peek(1).kind == TokenKind::CloseParen
            || matches!(self.peek(2).kind, TokenKind::Identifier | TokenKind::Colon | TokenKind::Less)
            || matches!(
                self.peek(2).kind,
                TokenKind::Dot | TokenKind::Scope | TokenKind::OpenBracket | TokenKind::Star
            )
            || self.peek(3).kind == TokenKind::FatArrow;
        let after = || self.group_length(1, TokenKind::OpenParen, TokenKind::CloseParen);
        is_plausible && after().is_some_and(|length| self.peek(length).kind == TokenKind::FatArrow)
    }

    fn lambda(&mut self) -> ExprKind<'a> {
        let params = self.modern_params();
        self.expect(TokenKind::FatArrow);
        let body = if self.at(TokenKind::OpenBrace) {
            self.block()
        } else {
            let value = self.boxed(Self::assignment);
            Stmt { kind: StmtKind::Return(Some(value)), modifiers: &[], span: value.span }
        };
        ExprKind::Lambda { params, body: self.arena.alloc(body) }
    }
}
