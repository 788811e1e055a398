//! Statements, and telling a declaration from an expression.

use slangpad_source::Diagnostic;

use super::Parser;
use crate::ast::{Expr, ExprKind, Modifier, NameClass, Stmt, StmtKind};
use crate::token::TokenKind;

impl<'a> Parser<'a, '_> {
    pub(super) fn block(&mut self) -> Stmt<'a> {
        let start = self.span();
        let kind = StmtKind::Block(self.statements());
        Stmt { kind, modifiers: &[], span: self.span_from(start) }
    }

    /// `{ statements }`
    fn statements(&mut self) -> &'a [Stmt<'a>] {
        let open = self.span();
        if self.cursor.is_lost || !self.expect(TokenKind::OpenBrace) {
            return &[];
        }
        let outer = std::mem::replace(&mut self.in_generic_arguments, false);
        let mut statements = Vec::new();
        self.scoped(|parser| {
            while !parser.at(TokenKind::CloseBrace) && !parser.at(TokenKind::End) && !parser.cursor.is_lost {
                let start = parser.cursor.position;
                statements.push(parser.statement());
                parser.recover(start);
            }
        });
        self.in_generic_arguments = outer;
        self.close_brace(open);
        self.arena.slice(&statements)
    }

    fn statement(&mut self) -> Stmt<'a> {
        self.nested(Self::attributed_statement)
    }

    /// The body of a branch or a loop, whose declarations end with it.
    fn substatement(&mut self) -> &'a Stmt<'a> {
        self.arena.alloc(self.scoped(Self::statement))
    }

    fn attributed_statement(&mut self) -> Stmt<'a> {
        let mut modifiers = Vec::new();
        self.attributes(&mut modifiers);
        let start = self.span();
        let kind = if self.cursor.is_lost { StmtKind::Empty } else { self.statement_kind(&mut modifiers) };
        Stmt { kind, modifiers: self.arena.slice(&modifiers), span: self.span_from(start) }
    }

    fn statement_kind(&mut self, attributes: &mut Vec<Modifier<'a>>) -> StmtKind<'a> {
        let parse: fn(&mut Self) -> StmtKind<'a> = match (self.kind(), self.word()) {
            (TokenKind::OpenBrace, _) => return StmtKind::Block(self.statements()),
            (TokenKind::Semicolon, _) => |_| StmtKind::Empty,
            (TokenKind::Dollar, _) => |parser| parser.scoped(Self::compile_time_for),
            (_, "if") => |parser| parser.scoped(Self::if_statement),
            (_, "for") => |parser| parser.scoped(Self::for_statement),
            (_, "while") => |parser| {
                let condition = Some(parser.condition());
                StmtKind::For { init: None, condition, step: None, body: parser.substatement() }
            },
            (_, "do") => Self::do_statement,
            (_, "switch") => |parser| StmtKind::Switch { value: parser.condition(), body: parser.statements() },
            (_, "__target_switch" | "__stage_switch") => |parser| StmtKind::TargetSwitch { body: parser.statements() },
            (_, "case") => |parser| parser.case_label(true),
            (_, "default") => |parser| parser.case_label(false),
            (_, "defer") => |parser| StmtKind::Defer(parser.substatement()),
            (_, "break" | "continue" | "return" | "discard" | "throw" | "__intrinsic_asm") => Self::jump,
            (_, "else") => {
                self.unexpected("a statement, since this `else` has no `if`");
                return StmtKind::Empty;
            }
            (TokenKind::Identifier, _) if self.peek(1).kind == TokenKind::Colon => {
                let label = self.ident();
                self.bump();
                return StmtKind::Labelled { label, body: self.boxed(Self::statement) };
            }
            _ => return self.declaration_or_expression(attributes),
        };
        self.bump();
        parse(self)
    }

    fn declaration_or_expression(&mut self, attributes: &mut Vec<Modifier<'a>>) -> StmtKind<'a> {
        if self.at_local_declaration() {
            let mut declarations = Vec::new();
            self.declaration(std::mem::take(attributes), &mut declarations);
            return StmtKind::Declarations(self.arena.slice(&declarations));
        }
        let expression = self.boxed(Self::expression);
        self.expect_semicolon();
        StmtKind::Expression(expression)
    }

    fn at_local_declaration(&mut self) -> bool {
        use TokenKind::*;
        let Some(name) = self.cursor.token.identifier() else { return self.at(Scope) && self.type_precedes_name() };
        let next = self.peek(1).kind;
        match name.as_str() {
            "try" | "expand" | "each" | "new" => return false,
            "no_diff" => return self.type_precedes_name(),
            "__generic" | "extension" if next == Less => return true,
            "struct" | "enum" if next == OpenBrace => return true,
            "__init" | "__subscript" if next == OpenParen => return true,
            "import" | "__include" if next == String => return true,
            _ => {}
        }
        if self.precedes_name() {
            // A name alone on its line is more likely half-typed than the type of a variable on the next.
            return !self.peek(1).starts_line || self.at_local_modifier() || self.classify(name) != NameClass::Value;
        }
        let may_continue_type =
            matches!(next, Less | Dot | Scope | OpenBracket | Star) || name.as_str().starts_with("__");
        // A value has types among its members too: `shape.Element x`.
        let may_be_member_type = next == Dot && matches!(self.peek(3).kind, Identifier | Dot | Less);
        (may_be_member_type || may_continue_type && self.classify(name) != NameClass::Value)
            && self.type_precedes_name()
    }

    fn type_precedes_name(&mut self) -> bool {
        use TokenKind::*;
        let mut found = false;
        self.attempt(|parser| {
            let ty = parser.ty();
            let ends_declarator = matches!(parser.peek(1).kind, Semicolon | Assign | Comma | OpenBracket);
            let is_product = matches!(ty.kind, ExprKind::PointerType(_)) && !ends_declarator;
            found = !parser.cursor.is_lost
                && parser.at(Identifier)
                && !is_product
                && (ends_declarator || !matches!(parser.word(), "is" | "as") && !parser.cursor.token.starts_line);
            None::<()>
        });
        found
    }

    /// `(expression)`
    fn condition(&mut self) -> &'a Expr<'a> {
        self.expect(TokenKind::OpenParen);
        self.rest_of_condition()
    }

    fn rest_of_condition(&mut self) -> &'a Expr<'a> {
        let condition = self.boxed(Self::expression);
        self.close_header();
        condition
    }

    /// Takes the `)` of a statement's header. If an error has not carried past it, the body can still be read.
    fn close_header(&mut self) {
        if self.expect(TokenKind::CloseParen) && !self.is_trial {
            self.cursor.is_lost = false;
        }
    }

    fn if_statement(&mut self) -> StmtKind<'a> {
        self.expect(TokenKind::OpenParen);
        let binding = (self.precedes_name() && self.eat_word("let")).then(|| self.ident());
        if binding.is_some() {
            self.expect(TokenKind::Assign);
        }
        let condition = self.rest_of_condition();
        if self.at(TokenKind::Semicolon) {
            self.report(Diagnostic::warning(20101, self.span(), "this `;` is the whole body of the `if`"));
        }
        let then = self.scoped(|parser| {
            if let Some(binding) = binding {
                parser.scopes.declare(binding.name, NameClass::Value);
            }
            parser.substatement()
        });
        let otherwise = self.eat_word("else").then(|| match self.word() {
            "if" => self.arena.alloc(self.descend(1, Self::attributed_statement)),
            _ => self.substatement(),
        });
        StmtKind::If { binding, condition, then, otherwise }
    }

    fn for_statement(&mut self) -> StmtKind<'a> {
        self.expect(TokenKind::OpenParen);
        let init = (!self.eat(TokenKind::Semicolon)).then(|| {
            let start = self.span();
            let kind = self.declaration_or_expression(&mut Vec::new());
            self.arena.alloc(Stmt { kind, modifiers: &[], span: self.span_from(start) })
        });
        let condition = (!self.at(TokenKind::Semicolon)).then(|| self.boxed(Self::expression));
        self.expect(TokenKind::Semicolon);
        let step = (!self.at(TokenKind::CloseParen)).then(|| self.boxed(Self::expression));
        // The semicolons of a broken header would otherwise be taken for the ends of statements.
        if self.cursor.is_lost && !self.at(TokenKind::CloseParen) {
            while !self.cursor.token.starts_line && !matches!(self.kind(), TokenKind::OpenBrace | TokenKind::End) {
                self.bump();
            }
        }
        self.close_header();
        StmtKind::For { init, condition, step, body: self.substatement() }
    }

    /// `$for (i in Range(start, end)) body`
    fn compile_time_for(&mut self) -> StmtKind<'a> {
        self.expect_word("for");
        self.expect(TokenKind::OpenParen);
        let variable = self.ident();
        self.expect_word("in");
        self.expect_word("Range");
        self.expect(TokenKind::OpenParen);
        let first = self.boxed(Self::assignment);
        let (start, end) =
            self.after(TokenKind::Comma, Self::assignment).map_or((None, first), |end| (Some(first), end));
        self.expect(TokenKind::CloseParen);
        self.close_header();
        self.scopes.declare(variable.name, NameClass::Value);
        StmtKind::CompileTimeFor { variable, start, end, body: self.substatement() }
    }

    fn expect_word(&mut self, word: &str) {
        if !self.eat_word(word) {
            self.unexpected(&format!("`{word}`"));
        }
    }

    /// `do body while (condition);` or `do body catch (e : E) handler`
    fn do_statement(&mut self) -> StmtKind<'a> {
        let mut body = *self.substatement();
        if self.eat_word("while") {
            let condition = self.condition();
            self.expect_semicolon();
            return StmtKind::DoWhile { body: self.link(body), condition };
        }
        if self.word() != "catch" {
            self.fail(20004, "`while` or `catch`");
        }
        while self.eat_word("catch") {
            body.kind = self.scoped(|parser| {
                let param = parser.after(TokenKind::OpenParen, Self::modern_param);
                if param.is_some() {
                    parser.close_header();
                }
                StmtKind::Catch { body: parser.link(body), param, handler: parser.substatement() }
            });
            body.span = self.span_from(body.span);
        }
        body.kind
    }

    fn case_label(&mut self, has_value: bool) -> StmtKind<'a> {
        let value = has_value.then(|| self.boxed(Self::expression));
        self.expect(TokenKind::Colon);
        StmtKind::Case(value)
    }

    /// A statement that leaves its block, after its keyword.
    fn jump(&mut self) -> StmtKind<'a> {
        let has_operand = !self.at(TokenKind::Semicolon);
        let kind = match self.cursor.previous.text() {
            "break" => StmtKind::Break(self.at(TokenKind::Identifier).then(|| self.ident())),
            "continue" => StmtKind::Continue,
            "discard" => StmtKind::Discard,
            "return" => StmtKind::Return(has_operand.then(|| self.boxed(Self::expression))),
            "throw" => StmtKind::Throw(self.boxed(Self::expression)),
            _ => {
                let (text, mut args) = (self.string(), Vec::new());
                while !self.cursor.is_lost && self.eat(TokenKind::Comma) {
                    args.push(self.assignment());
                }
                StmtKind::IntrinsicAsm { text, args: self.arena.slice(&args) }
            }
        };
        self.expect_semicolon();
        kind
    }
}
