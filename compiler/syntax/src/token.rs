//! Tokens. Slang has no reserved words, so a keyword is an identifier that the parser knows in its place.

use slangpad_source::Span;

use crate::name::Name;

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    /// The text of any token but punctuation and the end.
    pub name: Option<Name<'a>>,
    pub span: Span,
    pub starts_line: bool,
    pub follows_space: bool,
    /// A macro's name, met inside that macro's own expansion. It never expands.
    pub(crate) is_spent: bool,
}

impl<'a> Token<'a> {
    pub(crate) fn new(kind: TokenKind, name: Option<Name<'a>>, span: Span) -> Self {
        Token { kind, name, span, starts_line: false, follows_space: false, is_spent: false }
    }

    pub fn text(&self) -> &'a str {
        self.name.map_or(self.kind.spelling(), Name::as_str)
    }

    pub fn identifier(&self) -> Option<Name<'a>> {
        self.name.filter(|_| self.kind == TokenKind::Identifier)
    }

    /// The identifier's text, or the empty string for any other token.
    pub(crate) fn word(&self) -> &'a str {
        self.identifier().map_or("", Name::as_str)
    }

    /// How a message names the token.
    pub(crate) fn description(&self) -> String {
        match self.kind {
            TokenKind::End => "the end of the file".to_owned(),
            TokenKind::EndOfLine => "the end of the line".to_owned(),
            TokenKind::String => "a string".to_owned(),
            _ => format!("`{}`", self.text()),
        }
    }
}

macro_rules! token_kinds {
    ($($name:ident $spelling:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum TokenKind {
            Identifier,
            Number,
            String,
            Character,
            /// A stray character or an unclosed literal. It is an error only if it reaches the parser.
            Invalid,
            /// The end of a preprocessor directive.
            EndOfLine,
            End,
            $($name,)*
        }

        impl TokenKind {
            /// The text of punctuation; empty for the other kinds.
            pub fn spelling(self) -> &'static str {
                match self {
                    $(Self::$name => $spelling,)*
                    _ => "",
                }
            }
        }
    };
}

token_kinds! {
    OpenParen "(" CloseParen ")" OpenBracket "[" CloseBracket "]" OpenBrace "{" CloseBrace "}"
    Semicolon ";" Comma "," Dot "." Ellipsis "..." Colon ":" Scope "::" Question "?" Arrow "->" FatArrow "=>"
    Hash "#" HashHash "##" Dollar "$" At "@"
    Plus "+" Minus "-" Star "*" Slash "/" Percent "%" Amp "&" Pipe "|" Caret "^" ShiftLeft "<<" ShiftRight ">>"
    Bang "!" Tilde "~" PlusPlus "++" MinusMinus "--" AmpAmp "&&" PipePipe "||"
    Equal "==" NotEqual "!=" Less "<" LessEqual "<=" Greater ">" GreaterEqual ">="
    Assign "=" PlusAssign "+=" MinusAssign "-=" StarAssign "*=" SlashAssign "/=" PercentAssign "%="
    AmpAssign "&=" PipeAssign "|=" CaretAssign "^=" ShiftLeftAssign "<<=" ShiftRightAssign ">>="
}

impl TokenKind {
    /// The binary operator that this token is, and its precedence; a higher one binds tighter.
    pub(crate) fn binary_operator(self) -> Option<(crate::ast::BinaryOp, u8)> {
        use crate::ast::BinaryOp as Op;
        Some(match self {
            Self::PipePipe => (Op::Or, 1),
            Self::AmpAmp => (Op::And, 2),
            Self::Pipe => (Op::BitOr, 3),
            Self::Caret => (Op::BitXor, 4),
            Self::Amp => (Op::BitAnd, 5),
            Self::Equal => (Op::Equal, 6),
            Self::NotEqual => (Op::NotEqual, 6),
            Self::Less => (Op::Less, COMPARISON),
            Self::LessEqual => (Op::LessEqual, COMPARISON),
            Self::Greater => (Op::Greater, COMPARISON),
            Self::GreaterEqual => (Op::GreaterEqual, COMPARISON),
            Self::ShiftLeft => (Op::ShiftLeft, 8),
            Self::ShiftRight => (Op::ShiftRight, 8),
            Self::Plus => (Op::Add, 9),
            Self::Minus => (Op::Subtract, 9),
            Self::Star => (Op::Multiply, 10),
            Self::Slash => (Op::Divide, 10),
            Self::Percent => (Op::Remainder, 10),
            _ => return None,
        })
    }
}

/// The precedence of `<` and its kin, and of `is` and `as`.
pub(crate) const COMPARISON: u8 = 7;
