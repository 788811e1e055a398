//! The placeholder language of spellings. A user's `__intrinsic_asm` text is written in the same one.
//!
//! | placeholder | stands for |
//! |---|---|
//! | `$0` to `$9`, then `$A` | that operand; a place is written as an lvalue |
//! | `$*` | all operands, separated by commas |
//! | `$R` or `$TR` | the result's type |
//! | `$T0` to `$T9` | that operand's type |
//! | `$S0` to `$S9` | the scalar type inside that operand |
//! | `$[0]` to `$[9]` | a type that an `__intrinsic_asm` lists after its text |

/// Target text with placeholders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Template<'a> {
    text: &'a str,
}

/// One part of a [`Template`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Text(&'a str),
    /// An operand. Unless it is `delimited` by brackets or commas on both sides, it must bind as tightly as a call.
    Operand {
        index: usize,
        delimited: bool,
    },
    AllOperands,
    ResultType,
    OperandType(usize),
    OperandScalarType(usize),
    TypeArgument(usize),
}

impl<'a> Template<'a> {
    pub const fn new(text: &'a str) -> Self {
        Self { text }
    }

    /// The template's parts, in order. A `$` that starts no placeholder is text.
    pub fn pieces(self) -> impl Iterator<Item = Piece<'a>> {
        let mut position = 0;
        std::iter::from_fn(move || {
            let (piece, length) = self.piece_at(position)?;
            position += length;
            Some(piece)
        })
    }

    fn piece_at(self, position: usize) -> Option<(Piece<'a>, usize)> {
        let (before, rest) = self.text.split_at_checked(position)?;
        let number = |digit: u8| if digit == b'A' { 10 } else { usize::from(digit - b'0') };
        Some(match *rest.as_bytes() {
            [] => return None,
            [b'$', digit @ (b'0'..=b'9' | b'A'), ..] => {
                let delimited = before.trim_end().ends_with(['(', '[', ',']) && rest[2..].starts_with([')', ']', ',']);
                (Piece::Operand { index: number(digit), delimited }, 2)
            }
            [b'$', b'*', ..] => (Piece::AllOperands, 2),
            [b'$', b'R', ..] => (Piece::ResultType, 2),
            [b'$', b'T', b'R', ..] => (Piece::ResultType, 3),
            [b'$', b'T', digit @ b'0'..=b'9', ..] => (Piece::OperandType(number(digit)), 3),
            [b'$', b'S', digit @ b'0'..=b'9', ..] => (Piece::OperandScalarType(number(digit)), 3),
            [b'$', b'[', digit @ b'0'..=b'9', b']', ..] => (Piece::TypeArgument(number(digit)), 4),
            _ => {
                let length = rest.bytes().skip(1).position(|byte| byte == b'$').map_or(rest.len(), |index| index + 1);
                (Piece::Text(&rest[..length]), length)
            }
        })
    }

    /// How many times the operand is written. One that is written twice must be given a name first.
    pub fn uses(self, operand: usize) -> usize {
        let mentions = |piece: &Piece| match *piece {
            Piece::Operand { index, .. } => index == operand,
            Piece::AllOperands => true,
            _ => false,
        };
        self.pieces().filter(mentions).count()
    }

    /// Whether the text binds as tightly as a call does. Any other needs parentheses to be an operand.
    pub fn is_postfix(self) -> bool {
        let mut depth = 0i32;
        self.text.replace("$*", "$").bytes().all(|byte| {
            depth += i32::from(matches!(byte, b'(' | b'[')) - i32::from(matches!(byte, b')' | b']'));
            depth > 0 || byte.is_ascii_alphanumeric() || b"_$.:)]".contains(&byte)
        })
    }

    /// The identifiers in the text, apart from member names.
    pub fn identifiers(self) -> impl Iterator<Item = &'a str> {
        self.text
            .split(|letter: char| !letter.is_ascii_alphanumeric() && !"_$.".contains(letter))
            .filter_map(|path| path.split('.').next())
            .filter(|word| word.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operands_know_whether_they_need_parentheses() {
        let pieces: Vec<_> = Template::new("$0 - $R(f($1))").pieces().collect();
        let expected = [
            Piece::Operand { index: 0, delimited: false },
            Piece::Text(" - "),
            Piece::ResultType,
            Piece::Text("(f("),
            Piece::Operand { index: 1, delimited: true },
            Piece::Text("))"),
        ];
        assert_eq!(pieces, expected);
    }

    #[test]
    fn calls_and_members_are_postfix() {
        assert!(Template::new("$0.Load($1 + 1).x").is_postfix());
        assert!(!Template::new("$0 - floor($0)").is_postfix());
        assert!(!Template::new("!isnan($0)").is_postfix());
    }

    #[test]
    fn identifiers_leave_out_members_and_placeholders() {
        assert_eq!(
            Template::new("$R(ballot($0).x) + lane.y * 2").identifiers().collect::<Vec<_>>(),
            ["ballot", "lane"]
        );
    }
}
