//! The parts of literals that every C-like language spells alike.

use std::fmt::Write;

use slangpad_ir::{Literal, Scalar};

/// The shortest digits that read back as the same value, with no suffix; `None` for an infinity or a NaN.
///
/// Masks and other large unsigned numbers are written in hexadecimal.
pub fn digits(literal: Literal) -> Option<String> {
    let Literal { scalar, bits } = literal;
    Some(match scalar {
        Scalar::Bool => literal.as_bool().to_string(),
        _ if scalar.is_signed() => literal.as_i64().to_string(),
        _ if scalar.is_unsigned() && bits >= 0xffff && looks_like_mask(bits) => format!("{bits:#x}"),
        _ if scalar.is_unsigned() => bits.to_string(),
        _ if !literal.as_f64().is_finite() => return None,
        Scalar::F64 => format!("{:?}", literal.as_f64()),
        _ => format!("{:?}", literal.as_f64() as f32),
    })
}

fn looks_like_mask(bits: u64) -> bool {
    let ones = bits >> bits.trailing_zeros();
    ones & ones.wrapping_add(1) == 0
}

/// A C string literal of printable ASCII.
pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for byte in text.bytes() {
        match byte {
            b'\n' => quoted.push_str("\\n"),
            b'\t' => quoted.push_str("\\t"),
            b'"' | b'\\' => quoted.extend(['\\', char::from(byte)]),
            // Two question marks could start a trigraph.
            b'?' if quoted.ends_with('?') => quoted.push_str("\\?"),
            b' '..=b'~' => quoted.push(char::from(byte)),
            _ => drop(write!(quoted, "\\{byte:03o}")),
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short_and_exact() {
        assert_eq!(digits(Literal::from_f32(0.1)).unwrap(), "0.1");
        assert_eq!(digits(Literal::from_f32(1e-30)).unwrap(), "1e-30");
        assert_eq!(digits(Literal::from_bits(Scalar::U32, 0xff00_0000)).unwrap(), "0xff000000");
        assert_eq!(digits(Literal::from_f32(f32::NAN)), None);
    }

    #[test]
    fn strings_cannot_end_early() {
        assert_eq!(quoted("a\"\\\né"), r#""a\"\\\n\303\251""#);
    }
}
