//! Expression text, and the one table of precedence that decides where parentheses go.
//!
//! Bitwise operators, shifts and mixed `&&` and `||` are always parenthesised: WGSL demands it and people expect it.

use std::borrow::Cow;
use std::fmt::{self, Write};

use slangpad_ir::BinaryOp;

/// Bytes that most lists of arguments fit in.
pub(super) const USUAL_ARGUMENTS: usize = 64;

/// From the loosest to the tightest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    /// `{ a, b }`, which can only initialise a declaration. The writer declares one wherever it needs an operand.
    Initializer,
    /// Text of unknown shape, or `a ? b : c`.
    Conditional,
    LogicalOr,
    LogicalAnd,
    BitOr,
    BitXor,
    BitAnd,
    Comparison,
    Shift,
    Sum,
    Product,
    /// A prefix operator, a C cast or a negative literal.
    Prefix,
    /// A name, a literal, a call, a member or an element.
    #[default]
    Postfix,
}

/// The default is empty: an instruction for which there is nothing more to print.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Expr {
    pub text: String,
    pub precedence: Precedence,
}

impl Expr {
    pub fn new(text: impl Into<String>, precedence: Precedence) -> Self {
        Self { text: text.into(), precedence }
    }

    /// Text that never needs parentheses.
    pub fn atom(text: impl Into<String>) -> Self {
        Self::new(text, Precedence::Postfix)
    }

    /// A number, with or without a sign.
    pub fn number(text: String) -> Self {
        let precedence = if text.starts_with('-') { Precedence::Prefix } else { Precedence::Postfix };
        Self { text, precedence }
    }

    pub fn call(function: &str, arguments: &[Expr]) -> Self {
        Self::call_with(function, &mut arguments.iter())
    }

    pub fn call_with(function: &str, arguments: &mut dyn Iterator<Item = &Expr>) -> Self {
        let mut text = String::with_capacity(function.len() + USUAL_ARGUMENTS);
        text.push_str(function);
        text.push('(');
        for (index, argument) in arguments.enumerate() {
            if index > 0 {
                text.push_str(", ");
            }
            text.push_str(&argument.text);
        }
        text.push(')');
        Self::atom(text)
    }

    pub fn prefix(symbol: &str, operand: &Expr) -> Self {
        Self::new([symbol, &operand.at(Precedence::Postfix)].concat(), Precedence::Prefix)
    }

    /// `op` as C spells it on numbers.
    pub fn binary(op: BinaryOp, left: &Expr, right: &Expr) -> Self {
        let precedence = match op {
            BinaryOp::Add | BinaryOp::Subtract => Precedence::Sum,
            BinaryOp::Multiply | BinaryOp::Divide | BinaryOp::Remainder => Precedence::Product,
            BinaryOp::And => Precedence::BitAnd,
            BinaryOp::Or => Precedence::BitOr,
            BinaryOp::Xor => Precedence::BitXor,
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => Precedence::Shift,
            _ => Precedence::Comparison,
        };
        Self::infix(op.symbol(), precedence, left, right)
    }

    pub fn and(left: &Expr, right: &Expr) -> Self {
        Self::infix("&&", Precedence::LogicalAnd, left, right)
    }

    pub fn or(left: &Expr, right: &Expr) -> Self {
        Self::infix("||", Precedence::LogicalOr, left, right)
    }

    pub fn conditional(condition: &Expr, accept: &Expr, reject: &Expr) -> Self {
        let (condition, accept) = (condition.at(Precedence::LogicalOr), accept.at(Precedence::LogicalOr));
        Self::new(format!("{condition} ? {accept} : {reject}"), Precedence::Conditional)
    }

    pub fn member(&self, name: &str) -> Self {
        Self::atom([&self.at(Precedence::Postfix), ".", name].concat())
    }

    pub fn index(&self, index: &Expr) -> Self {
        Self::atom([&self.at(Precedence::Postfix), "[", &index.text, "]"].concat())
    }

    /// The operand of an expression that is `prefix(symbol, operand)`.
    pub fn without_prefix(&self, symbol: &str) -> Option<Self> {
        self.text.strip_prefix(symbol).filter(|_| self.precedence == Precedence::Prefix).map(Self::atom)
    }

    /// A pointer to this place.
    pub fn address(&self) -> Self {
        self.without_prefix("*").unwrap_or_else(|| Self::prefix("&", self))
    }

    /// The opposite of a `bool`.
    pub fn negated(&self) -> Self {
        self.without_prefix("!").unwrap_or_else(|| Self::prefix("!", self))
    }

    /// The text, in parentheses if it binds more loosely than `precedence`.
    pub fn at(&self, precedence: Precedence) -> Cow<'_, str> {
        if self.precedence < precedence { ["(", &self.text, ")"].concat().into() } else { self.text.as_str().into() }
    }

    fn infix(symbol: &str, precedence: Precedence, left: &Expr, right: &Expr) -> Self {
        let tighter = match precedence {
            Precedence::LogicalOr | Precedence::LogicalAnd => Precedence::Comparison,
            Precedence::Comparison => Precedence::Sum,
            Precedence::Sum => Precedence::Product,
            _ => Precedence::Prefix,
        };
        let chains = left.precedence == precedence && !matches!(precedence, Precedence::Comparison | Precedence::Shift);
        let left = left.at(if chains { precedence } else { tighter });
        Self::new([&left, " ", symbol, " ", &right.at(tighter)].concat(), precedence)
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

/// `a, b, c`.
pub fn list<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut text = String::with_capacity(USUAL_ARGUMENTS);
    for item in items {
        if !text.is_empty() {
            text.push_str(", ");
        }
        // Writing to a string cannot fail.
        let _ = write!(text, "{item}");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parentheses_keep_the_grouping_and_separate_bitwise_operators() {
        let [a, b, c] = ["a", "b", "c"].map(Expr::atom);
        let sum = Expr::binary(BinaryOp::Add, &a, &b);
        assert_eq!(Expr::binary(BinaryOp::Subtract, &sum, &c).text, "a + b - c");
        assert_eq!(Expr::binary(BinaryOp::Add, &c, &sum).text, "c + (a + b)");
        assert_eq!(Expr::binary(BinaryOp::ShiftLeft, &sum, &c).text, "(a + b) << c");
        assert_eq!(Expr::or(&Expr::and(&a, &b), &c).text, "(a && b) || c");
        assert_eq!(Expr::prefix("-", &Expr::number("-1".into())).text, "-(-1)");
    }
}
