//! The values and types of literals, from their spelling.

use slangpad_source::{Diagnostic, Span};

use crate::ast::{ExprKind, LiteralType};

/// A number literal. `is_negated` lets `-2147483648` be an `int`.
pub(crate) fn number(text: &str, span: Span, is_negated: bool, report: &mut Vec<Diagnostic>) -> ExprKind<'static> {
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        _ => (10, text),
    };
    let length = digits.bytes().take_while(|&byte| char::from(byte).is_digit(radix.max(10))).count();
    let result = match (digits.as_bytes().get(length), radix) {
        (Some(b'.' | b'#' | b'e' | b'E'), 10) | (Some(b'.' | b'p' | b'P'), 16) => float(digits, radix, span, report),
        _ => {
            let radix = if radix == 10 && length > 1 && digits.starts_with('0') { 8 } else { radix };
            integer(&digits[..length], &digits[length..], radix, span, is_negated)
        }
    };
    result.unwrap_or_else(|error| {
        report.push(error);
        ExprKind::Error
    })
}

type Literal = Result<ExprKind<'static>, Diagnostic>;

fn integer(digits: &str, suffix: &str, radix: u32, span: Span, is_negated: bool) -> Literal {
    use LiteralType::{Int, Int64, IntPtr, Uint, Uint64, UintPtr};
    let value = u64::from_str_radix(digits, radix).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => Diagnostic::error(10012, span, "this integer does not fit in 64 bits"),
        _ => Diagnostic::error(10003, span, format!("this is not a number in base {radix}")),
    })?;
    let is_one_case = !(suffix.contains('l') && suffix.contains('L'));
    let candidates: &[LiteralType] = match suffix.to_ascii_lowercase().as_str() {
        "" | "l" if radix == 10 => &[Int, Int64],
        "" | "l" => &[Int, Uint, Int64],
        "u" | "ul" | "lu" => &[Uint],
        "ll" if is_one_case => &[Int64],
        "ull" | "llu" if is_one_case => &[],
        "z" => &[IntPtr],
        "uz" | "zu" => &[UintPtr],
        _ => {
            let error = Diagnostic::error(39999, span, format!("`{suffix}` is not a suffix for an integer"));
            return Err(if matches!(suffix, "f" | "h") {
                error.help(format!("write `{digits}.0{suffix}`"))
            } else {
                error
            });
        }
    };
    let slack = u64::from(is_negated && radix == 10);
    let fits = |ty: &LiteralType| match ty {
        Int => value <= i32::MAX as u64 + slack,
        Uint => value <= u64::from(u32::MAX),
        Int64 => value <= i64::MAX as u64 + slack,
        _ => true,
    };
    Ok(ExprKind::Integer(value, candidates.iter().copied().find(fits).unwrap_or(Uint64)))
}

fn float(text: &str, radix: u32, span: Span, report: &mut Vec<Diagnostic>) -> Literal {
    let infinity = text.find("#INF");
    let end =
        infinity.map_or_else(|| text.trim_end_matches(|c: char| !c.is_ascii_digit() && c != '.').len(), |at| at + 4);
    let has_exponent = text.contains(['p', 'P']);
    let (digits, suffix) = text.split_at(end);
    let ty = match suffix.to_ascii_lowercase().as_str() {
        "" | "f" => LiteralType::Float,
        "h" | "hf" | "fh" => LiteralType::Half,
        "l" | "lf" | "fl" => LiteralType::Double,
        _ => {
            return Err(Diagnostic::error(
                39999,
                span,
                format!("`{suffix}` is not a suffix for a floating-point number"),
            ));
        }
    };
    let value = match (infinity, radix) {
        (Some(_), _) => return Ok(ExprKind::Float(f64::INFINITY, ty)),
        (None, 16) => hexadecimal_float(digits).filter(|_| has_exponent),
        // Rounding to a double first could round twice.
        (None, _) if ty == LiteralType::Float => digits.parse::<f32>().ok().map(f64::from),
        (None, _) if ty == LiteralType::Half => digits.parse().ok().map(|value| break_half_tie(value, digits)),
        (None, _) => digits.parse().ok(),
    };
    let value = value.ok_or_else(|| Diagnostic::error(39999, span, "this is not a floating-point number"))?;
    let (overflows, underflows) = match ty {
        LiteralType::Half => (value >= 65520.0, value <= 2f64.powi(-25)),
        LiteralType::Float => ((value as f32).is_infinite(), value as f32 == 0.0),
        _ => (value.is_infinite(), false),
    };
    if overflows {
        report.push(Diagnostic::warning(40009, span, "this number is too large for its type, and becomes infinity"));
    } else if underflows
        && (value != 0.0
            || radix == 10
                && digits
                    .split(['e', 'E'])
                    .next()
                    .is_some_and(|mantissa| mantissa.contains(|c| ('1'..='9').contains(&c))))
    {
        report.push(Diagnostic::warning(40010, span, "this number is too small for its type, and becomes zero"));
    }
    Ok(ExprKind::Float(value, ty))
}

/// A double that may lie midway between two halves, moved a little towards the decimal that it was rounded from.
fn break_half_tie(value: f64, decimal: &str) -> f64 {
    let significant =
        |text: &str| text.split(['e', 'E']).next().unwrap_or(text).replace('.', "").trim_matches('0').to_owned();
    let may_be_tie = value.to_bits().trailing_zeros() >= 41;
    let side = if may_be_tie { significant(decimal).cmp(&significant(&format!("{value:.40e}"))) as i8 } else { 0 };
    value * (1.0 + f64::from(side) / 65536.0)
}

fn hexadecimal_float(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mut digits = whole.chars().chain(fraction.chars());
    let value = digits.try_fold(0.0, |value, digit| Some(value * 16.0 + f64::from(digit.to_digit(16)?)))?;
    let exponent = (exponent.parse::<i64>().ok()?.saturating_sub(4 * fraction.len() as i64)).clamp(-2000, 2000) as i32;
    // Two steps, because the power alone may be out of range where the product is not.
    Some(value * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}

/// The contents of a string or character literal, with its escapes applied.
pub(crate) fn unescape(spelling: &str) -> String {
    if let Some((opening, body)) = spelling.strip_prefix('R').and_then(|raw| raw.split_once('(')) {
        return body[..body.len() - opening.len() - 1].replace("\r\n", "\n");
    }
    let mut bytes = Vec::new();
    let mut rest = unquote(spelling);
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let (value, length) = read_escape(escape);
        // `\u` and `\U` name characters; the other escapes name bytes of UTF-8.
        match u8::try_from(value) {
            Ok(byte) if !escape.starts_with(['u', 'U']) => bytes.push(byte),
            _ => bytes
                .extend(char::from_u32(value).unwrap_or(char::REPLACEMENT_CHARACTER).encode_utf8(&mut [0; 4]).bytes()),
        }
        rest = &escape[length..];
    }
    bytes.extend(rest.bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The number that a character literal stands for, if it holds one character or one escape.
pub(crate) fn character(spelling: &str) -> Option<u32> {
    match unquote(spelling).strip_prefix('\\') {
        Some(escape) => Some(read_escape(escape)).filter(|&(_, length)| length == escape.len()).map(|(value, _)| value),
        None => unquote(spelling).parse::<char>().ok().map(u32::from),
    }
}

/// The text between the quotes of a literal, as written. Paths are read so, for the backslashes of Windows.
pub(crate) fn unquote(spelling: &str) -> &str {
    &spelling[1..spelling.len() - 1]
}

/// The number that the text after a backslash stands for, and how many bytes spell it.
fn read_escape(text: &str) -> (u32, usize) {
    let numeric = |skip: usize, radix: u32, most: usize| {
        let braces = usize::from(text[skip..].starts_with('{'));
        let digits = &text[skip + braces..];
        let length = digits.chars().take(most + 4 * braces).take_while(|c| c.is_digit(radix)).count();
        let value = u32::from_str_radix(&digits[..length], radix);
        let closing = usize::from(braces == 1 && digits[length..].starts_with('}'));
        (value.unwrap_or(char::REPLACEMENT_CHARACTER.into()), skip + braces + length + closing)
    };
    match text.chars().next() {
        None => ('\\'.into(), 0),
        Some('0'..='7') => numeric(0, 8, 3),
        Some('x' | 'U') => numeric(1, 16, 8),
        Some('u') => numeric(1, 16, 4),
        Some('a') => (7, 1),
        Some('b') => (8, 1),
        Some('f') => (12, 1),
        Some('n') => (10, 1),
        Some('r') => (13, 1),
        Some('t') => (9, 1),
        Some('v') => (11, 1),
        Some(other) => (other.into(), other.len_utf8()),
    }
}
