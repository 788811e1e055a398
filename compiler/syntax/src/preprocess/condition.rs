//! Conditional compilation, and the integer expressions of `#if`. As in slangc, they are evaluated in 32 bits.

use slangpad_source::{Diagnostic, Span};

use super::{Line, Preprocessor};
use crate::ast::{BinaryOp, ExprKind};
use crate::literal;
use crate::token::{Token, TokenKind};

/// The features for which `__has_feature` is true.
const FEATURES: [&str; 1] = ["hlsl_vk_buffer_pointer"];

/// An `#if` that is still open.
pub(super) struct Conditional {
    pub(super) span: Span,
    branch: Branch,
    has_else: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    /// No condition has held so far.
    Pending,
    Taken,
    /// An earlier branch was taken, or the whole conditional is being skipped.
    Done,
}

impl Conditional {
    pub(super) fn is_skipping(&self) -> bool {
        self.branch != Branch::Taken
    }
}

type Value = Result<i32, Diagnostic>;

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn open_conditional(&mut self, word: &str, span: Span, line: &mut Line<'a>) -> Result<(), Diagnostic> {
        let is_skipped = self.files.last().is_some_and(|file| file.is_skipping());
        let branch = if is_skipped { Branch::Done } else { self.choose(word, line) };
        if let Some(file) = self.files.last_mut() {
            file.conditionals.push(Conditional { span, branch, has_else: false });
        }
        Ok(())
    }

    pub(super) fn continue_conditional(
        &mut self,
        word: &str,
        span: Span,
        line: &mut Line<'a>,
    ) -> Result<(), Diagnostic> {
        let Some(mut open) = self.files.last_mut().and_then(|file| file.conditionals.pop()) else {
            return Err(Diagnostic::error(15001, span, format!("this `#{word}` has no `#if`")));
        };
        let is_skipped = self.files.last().is_some_and(|file| file.is_skipping());
        let result = match word {
            "elif" | "else" if open.has_else => {
                Err(Diagnostic::error(15002, span, format!("`#{word}` follows `#else`")))
            }
            "else" | "endif" if !is_skipped => line.finish(),
            _ => Ok(()),
        };
        if word != "endif" {
            open.branch = if open.branch == Branch::Pending { self.choose(word, line) } else { Branch::Done };
            open.has_else |= word == "else";
            if let Some(file) = self.files.last_mut() {
                file.conditionals.push(open);
            }
        }
        result
    }

    /// Whether the branch that the directive `word` opens is taken.
    fn choose(&mut self, word: &str, line: &mut Line<'a>) -> Branch {
        let holds = match word {
            "else" => Ok(true),
            "ifdef" | "ifndef" => line
                .name(15102)
                .and_then(|(name, _)| line.finish().map(|()| self.macros.contains_key(&name) == (word == "ifdef"))),
            _ => {
                let mut line = self.expand_line(line);
                self.conditional(&mut line, true).and_then(|value| line.finish().map(|()| value != 0))
            }
        };
        match holds {
            Ok(true) => Branch::Taken,
            Ok(false) => Branch::Pending,
            Err(error) => {
                self.diagnostics.extend((!self.is_abandoned).then_some(error));
                Branch::Pending
            }
        }
    }

    /// `is_live` is false where `&&`, `||` or `?:` will not use the value.
    fn conditional(&mut self, line: &mut Line<'a>, is_live: bool) -> Value {
        let evaluate = |this: &mut Self, line: &mut Line<'a>| {
            let condition = this.binary(line, 0, is_live)?;
            if !line.eat(TokenKind::Question) {
                return Ok(condition);
            }
            let then = this.conditional(line, is_live && condition != 0)?;
            line.expect(TokenKind::Colon, 15200)?;
            let otherwise = this.conditional(line, is_live && condition == 0)?;
            Ok(if condition != 0 { then } else { otherwise })
        };
        self.nested(line.peek().span, |this| evaluate(this, line)).unwrap_or(Ok(0))
    }

    fn binary(&mut self, line: &mut Line<'a>, above: u8, is_live: bool) -> Value {
        let mut left = self.unary(line, is_live)?;
        while let Some((op, precedence)) = line.peek().kind.binary_operator().filter(|found| found.1 > above) {
            let span = line.next().span;
            let is_decided = op == BinaryOp::And && left == 0 || op == BinaryOp::Or && left != 0;
            let right = self.binary(line, precedence, is_live && !is_decided)?;
            left = match apply(op, left, right) {
                None if is_live => return Err(Diagnostic::error(15202, span, "this divides by zero")),
                value => value.unwrap_or(0),
            };
        }
        Ok(left)
    }

    fn unary(&mut self, line: &mut Line<'a>, is_live: bool) -> Value {
        let mut operators = Vec::new();
        while matches!(line.peek().kind, TokenKind::Plus | TokenKind::Minus | TokenKind::Bang | TokenKind::Tilde) {
            operators.push(line.next().kind);
        }
        let operand = self.operand(line, is_live)?;
        Ok(operators.iter().rfold(operand, |value, operator| match operator {
            TokenKind::Minus => value.wrapping_neg(),
            TokenKind::Bang => i32::from(value == 0),
            TokenKind::Tilde => !value,
            _ => value,
        }))
    }

    fn operand(&mut self, line: &mut Line<'a>, is_live: bool) -> Value {
        if line.eat(TokenKind::OpenParen) {
            let value = self.conditional(line, is_live)?;
            return line.expect(TokenKind::CloseParen, 15200).map(|()| value);
        }
        if let Some(value) = self.integer(line.peek()) {
            line.next();
            return Ok(value);
        }
        let (name, span) = line.name(15201).map_err(|_| line.unexpected(15201, "an integer expression"))?;
        if !is_query(name.as_str()) {
            if is_live {
                self.diagnostics.push(Diagnostic::warning(15205, span, format!("`{name}` is not a macro, so it is 0")));
            }
            return Ok(0);
        }
        let has_parentheses = line.eat(TokenKind::OpenParen);
        let (subject, _) = line.name(15203)?;
        if has_parentheses {
            line.expect(TokenKind::CloseParen, 15203)?;
        }
        Ok(i32::from(match name.as_str() {
            "defined" => self.macros.contains_key(&subject),
            _ => FEATURES.contains(&subject.as_str()),
        }))
    }

    fn integer(&mut self, token: Token<'a>) -> Option<i32> {
        let literal = (token.kind == TokenKind::Number)
            .then(|| literal::number(token.text(), token.span, false, self.diagnostics));
        if let ExprKind::Integer(value, _) = literal? { Some(value as i32) } else { None }
    }
}

/// Whether `word` asks about the name after it, which therefore must not be expanded.
pub(super) fn is_query(word: &str) -> bool {
    matches!(word, "defined" | "__has_feature")
}

/// `None` for a division by zero.
fn apply(op: BinaryOp, left: i32, right: i32) -> Option<i32> {
    Some(match op {
        BinaryOp::Divide | BinaryOp::Remainder if right == 0 => return None,
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Subtract => left.wrapping_sub(right),
        BinaryOp::Multiply => left.wrapping_mul(right),
        BinaryOp::Divide => left.wrapping_div(right),
        BinaryOp::Remainder => left.wrapping_rem(right),
        BinaryOp::BitAnd => left & right,
        BinaryOp::BitOr => left | right,
        BinaryOp::BitXor => left ^ right,
        BinaryOp::ShiftLeft => left.wrapping_shl(right as u32),
        BinaryOp::ShiftRight => left.wrapping_shr(right as u32),
        BinaryOp::And => i32::from(left != 0 && right != 0),
        BinaryOp::Or => i32::from(left != 0 || right != 0),
        BinaryOp::Equal => i32::from(left == right),
        BinaryOp::NotEqual => i32::from(left != right),
        BinaryOp::Less => i32::from(left < right),
        BinaryOp::LessEqual => i32::from(left <= right),
        BinaryOp::Greater => i32::from(left > right),
        BinaryOp::GreaterEqual => i32::from(left >= right),
    })
}
