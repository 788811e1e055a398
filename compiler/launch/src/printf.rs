//! C's `printf`, for every back end that formats on the host.
//!
//! Where C leaves the result undefined, an argument is converted to what its conversion asks for, and a conversion
//! that has no argument is printed as it was written.

use crate::{Number, limits};

/// Widths and precisions are clamped to this.
const WIDEST: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    Number(Number),
    Text(&'a str),
}

/// The text that a run has printed, up to [`limits::PRINTED_BYTES`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Printed {
    pub text: String,
    pub truncated: bool,
}

impl Printed {
    pub fn printf(&mut self, format: &str, values: &[Value]) {
        let (mut rest, mut values) = (format, values.iter().copied());
        while !self.truncated
            && let Some(at) = rest.find('%')
        {
            self.push(&rest[..at]);
            let (conversion, after) = Conversion::parse(&rest[at + 1..], &mut values);
            match conversion.apply(&mut values) {
                Some(text) => self.push(&text),
                None => self.push(&rest[at..rest.len() - after.len()]),
            }
            rest = after;
        }
        self.push(rest);
    }

    pub fn push(&mut self, text: &str) {
        if !self.truncated {
            let fits = text.floor_char_boundary(limits::PRINTED_BYTES.saturating_sub(self.text.len()));
            self.text.push_str(&text[..fits]);
            self.truncated = fits < text.len();
        }
    }
}

struct Conversion<'a> {
    flags: &'a str,
    /// Negative where the value is aligned left.
    width: i64,
    precision: Option<usize>,
    length: &'a str,
    letter: char,
}

impl<'a> Conversion<'a> {
    /// Reads what follows a `%`, taking a value for each `*`.
    fn parse<'v>(mut rest: &'a str, values: &mut impl Iterator<Item = Value<'v>>) -> (Self, &'a str) {
        let mut amount = |rest: &mut &str| {
            let amount = match take(rest, |c| c == '*' || c.is_ascii_digit()) {
                "" => 0,
                "*" => values.next().map_or(0, |value| value.number().to_f64() as i64),
                digits => digits.parse().unwrap_or(i64::MAX),
            };
            amount.clamp(-(WIDEST as i64), WIDEST as i64)
        };
        let flags = take(&mut rest, |c| "-+ #0".contains(c));
        let width = amount(&mut rest);
        let precision = match take(&mut rest, |c| c == '.') {
            "" => None,
            _ => usize::try_from(amount(&mut rest)).ok(),
        };
        let length = take(&mut rest, |c| "hljztL".contains(c));
        let mut chars = rest.chars();
        let letter = chars.next().unwrap_or_default();
        let width = if flags.contains('-') { -width.abs() } else { width };
        (Self { flags, width, precision, length, letter }, chars.as_str())
    }

    fn apply<'v>(&self, values: &mut impl Iterator<Item = Value<'v>>) -> Option<String> {
        if self.letter == '%' {
            return Some("%".into());
        }
        let value = "diuoxXpcsfFeEgGaA".contains(self.letter).then(|| values.next())??;
        let text = match (self.letter.to_ascii_lowercase(), value) {
            (_, Value::Text(text)) => {
                return Some(self.pad(
                    "",
                    &text[..text.floor_char_boundary(self.precision.unwrap_or(usize::MAX))],
                    false,
                ));
            }
            ('s', Value::Number(number)) => self.pad("", &number.to_string(), false),
            ('c', Value::Number(number)) => self.pad("", &char::from(number.to_f64() as i64 as u8).to_string(), false),
            ('f' | 'e' | 'g' | 'a', Value::Number(number)) => self.float(number.to_f64()),
            (_, Value::Number(number)) => self.integer(number),
        };
        Some(if self.letter.is_ascii_uppercase() { text.to_ascii_uppercase() } else { text })
    }

    fn integer(&self, number: Number) -> String {
        let (bits, narrow) = match number {
            Number::Unsigned(value) => (value, u32::try_from(value).is_ok()),
            Number::Signed(value) => (value as u64, i32::try_from(value).is_ok()),
            other => (other.to_f64() as i64 as u64, false),
        };
        let unused = match self.length {
            "hh" => 56,
            "h" => 48,
            "" if narrow => 32,
            _ => 0,
        };
        let (signed, unsigned) = ((bits << unused) as i64 >> unused, bits << unused >> unused);
        let alternate = self.flags.contains('#') && unsigned != 0;
        let (prefix, digits) = match self.letter {
            'd' | 'i' => (self.sign(signed < 0), signed.unsigned_abs().to_string()),
            'u' => ("", unsigned.to_string()),
            'o' => ("", format!("{}{unsigned:o}", if alternate { "0" } else { "" })),
            letter => (if alternate || letter == 'p' { "0x" } else { "" }, format!("{unsigned:x}")),
        };
        match self.precision {
            Some(0) if unsigned == 0 => self.pad(prefix, "", false),
            Some(precision) => self.pad(prefix, &format!("{digits:0>precision$}"), false),
            None => self.pad(prefix, &digits, true),
        }
    }

    fn float(&self, value: f64) -> String {
        let (sign, value) = (self.sign(value.is_sign_negative() && !value.is_nan()), value.abs());
        if !value.is_finite() {
            return self.pad(sign, if value.is_nan() { "nan" } else { "inf" }, false);
        }
        let (precision, letter) = (self.precision.unwrap_or(6), self.letter.to_ascii_lowercase());
        let (mut digits, exponent) = match letter {
            'a' => return self.pad(&format!("{sign}0x"), &hexadecimal(value, self.precision), true),
            'f' => (format!("{value:.precision$}"), None),
            'e' => scientific(value, precision),
            _ => match scientific(value, precision.max(1) - 1) {
                (_, Some(exponent)) if (-4..precision.max(1) as i32).contains(&exponent) => {
                    (format!("{value:.*}", (precision.max(1) as i32 - 1 - exponent) as usize), None)
                }
                scientific => scientific,
            },
        };
        match (self.flags.contains('#'), digits.contains('.')) {
            (true, false) => digits.push('.'),
            (false, true) if letter == 'g' => digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len()),
            _ => {}
        }
        digits.extend(exponent.map(|exponent| format!("e{exponent:+03}")));
        self.pad(sign, &digits, true)
    }

    fn sign(&self, negative: bool) -> &'static str {
        if negative { "-" } else { ["+", " "].into_iter().find(|flag| self.flags.contains(flag)).unwrap_or("") }
    }

    fn pad(&self, prefix: &str, body: &str, takes_zeros: bool) -> String {
        let room = (self.width.unsigned_abs() as usize).saturating_sub(prefix.len() + body.len());
        match self.width < 0 {
            true => [prefix, body, &" ".repeat(room)].concat(),
            false if takes_zeros && self.flags.contains('0') => [prefix, &"0".repeat(room), body].concat(),
            false => [&" ".repeat(room), prefix, body].concat(),
        }
    }
}

impl Value<'_> {
    fn number(self) -> Number {
        match self {
            Self::Number(number) => number,
            Self::Text(_) => Number::Signed(0),
        }
    }
}

fn take<'a>(rest: &mut &'a str, belongs: impl Fn(char) -> bool) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_at(rest.find(|c| !belongs(c)).unwrap_or(rest.len()));
    taken
}

/// The mantissa's digits and the decimal exponent.
fn scientific(value: f64, precision: usize) -> (String, Option<i32>) {
    let text = format!("{value:.precision$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.into(), exponent.parse().ok())
}

/// `%a` of a finite value that is not negative, without the `0x`.
fn hexadecimal(value: f64, precision: Option<usize>) -> String {
    let (biased, fraction) = ((value.to_bits() >> 52) as i32, value.to_bits() & ((1 << 52) - 1));
    let exponent = if value == 0.0 { 0 } else { biased.max(1) - 1023 };
    let places = precision.unwrap_or(13 - fraction.trailing_zeros().min(52) as usize / 4);
    let kept = places.min(13);
    let mantissa = (u64::from(biased != 0) << 52 | fraction) as f64 / (1u64 << (4 * (13 - kept))) as f64;
    let digits = format!("{:01$x}", mantissa.round_ties_even() as u64, kept + 1);
    format!("{}{}{:0<places$}p{exponent:+}", &digits[..1], if places > 0 { "." } else { "" }, &digits[1..])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(format: &str, values: &[Number]) -> String {
        let mut printed = Printed::default();
        printed.printf(format, &values.iter().copied().map(Value::Number).collect::<Vec<_>>());
        printed.text
    }

    #[test]
    fn integers_follow_c() {
        let all = |format, value| printed(format, &[value; 8]);
        assert_eq!(all("%d|%5d|%-5d|%05d|%+d|%.4d", Number::Signed(42)), "42|   42|42   |00042|+42|0042");
        assert_eq!(
            all("%u %x %#llX %hhu %o", Number::Signed(-1)),
            "4294967295 ffffffff 0XFFFFFFFFFFFFFFFF 255 37777777777"
        );
        assert_eq!(printed("%*d|%c", &[Number::Signed(-4), Number::Signed(7), Number::Unsigned(65)]), "7   |A");
    }

    #[test]
    fn floats_follow_c() {
        let all = |format, value| printed(format, &[Number::Double(value); 8]);
        assert_eq!(all("%f %.1f %e %g %08.2f %a", -1.5), "-1.500000 -1.5 -1.500000e+00 -1.5 -0001.50 -0x1.8p+0");
        assert_eq!(all("%g %G %.8g %#.0f", 1234567.0), "1.23457e+06 1.23457E+06 1234567 1234567.");
        assert_eq!(all("%g %g", 0.0001), "0.0001 0.0001");
        assert_eq!(all("%05f|%F", f64::INFINITY), "  inf|INF");
    }

    #[test]
    fn a_conversion_without_a_value_stays_as_written() {
        assert_eq!(printed("100%% %5d %é %", &[]), "100% %5d %é %");
    }

    #[test]
    fn text_stops_at_the_limit_on_a_character_boundary() {
        let mut printed = Printed::default();
        printed.printf("a%s", &[Value::Text(&"é".repeat(limits::PRINTED_BYTES))]);
        assert!(printed.truncated);
        assert_eq!(printed.text.len(), limits::PRINTED_BYTES - 1);
    }
}
