//! A [`RunResult`] for people, for programs, and for Slang's test suite.

use std::fmt::{self, Write};

use serde::Serialize;

use crate::{Backend, Image, Number, OutputBuffer, RunResult, Scalar, Timings};

/// Elements of each buffer that [`Text`] shows.
const TEXT_ELEMENTS: usize = 256;
const TEXT_WIDTH: usize = 100;

/// The printed text, then the start of each buffer.
pub struct Text<'a>(pub &'a RunResult);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.printed)?;
        if !self.0.printed.is_empty() && !self.0.printed.ends_with('\n') {
            f.write_char('\n')?;
        }
        if self.0.printed_truncated {
            writeln!(f, "(more text was printed than a run keeps)")?;
        }
        self.0.buffers.iter().try_for_each(|buffer| table(f, buffer))?;
        match &self.0.image {
            Some(image) => writeln!(f, "image: {} x {}", image.width, image.height),
            None => Ok(()),
        }
    }
}

/// Scalars fill each line; any other element gets a line of its own, under the names of its columns.
fn table(f: &mut fmt::Formatter<'_>, OutputBuffer { name, element, bytes }: &OutputBuffer) -> fmt::Result {
    let count = element.rows(bytes).len();
    writeln!(f, "{name}: {}[{count}]", element.name)?;
    let cells: Vec<String> = element.rows(bytes).take(TEXT_ELEMENTS).flatten().map(|it| it.to_string()).collect();
    let names = element.columns.iter().map(|column| &column.name);
    let width = cells.iter().chain(names.clone()).map(String::len).max().unwrap_or(0) + 2;
    let (per_line, step) = match element.columns.len() {
        0 | 1 => {
            let per_line = 1 << (TEXT_WIDTH / width).clamp(1, 16).ilog2();
            (per_line, per_line)
        }
        columns => {
            f.write_str("      ")?;
            names.into_iter().try_for_each(|name| write!(f, "{name:>width$}"))?;
            f.write_char('\n')?;
            (columns, 1)
        }
    };
    for (line, cells) in cells.chunks(per_line).enumerate() {
        write!(f, "{:>5}:", line * step)?;
        cells.iter().try_for_each(|cell| write!(f, "{cell:>width$}"))?;
        f.write_char('\n')?;
    }
    if count > TEXT_ELEMENTS {
        writeln!(f, "  ... and {} more; `--format json` gives them all", count - TEXT_ELEMENTS)?;
    }
    Ok(())
}

/// The printed text, then each buffer with a value on each line, as Slang's test suite expects them.
pub struct SlangTest<'a> {
    pub result: &'a RunResult,
    /// `-output-using-type`: scalars by their type, in place of hexadecimal words.
    pub typed: bool,
}

impl fmt::Display for SlangTest<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.result.printed)?;
        for buffer in &self.result.buffers {
            let typed = buffer.element.scalar.filter(|_| self.typed);
            if let Some(scalar) = typed {
                writeln!(f, "type: {}", scalar.name())?;
            }
            let Some(scalar) = typed.filter(|&scalar| scalar != Scalar::Bool) else {
                let words = buffer.bytes.as_chunks().0;
                words.iter().try_for_each(|word| writeln!(f, "{:X}", u32::from_le_bytes(*word)))?;
                continue;
            };
            for value in buffer.bytes.chunks_exact(scalar.size()).map(|bytes| scalar.read(bytes)) {
                match value.to_f64() {
                    float if float.is_nan() => writeln!(f, "nan")?,
                    float if scalar.is_float() => writeln!(f, "{float:.6}")?,
                    _ => writeln!(f, "{value}")?,
                }
            }
        }
        Ok(())
    }
}

/// A result with its buffers decoded, to be serialised as JSON.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Json<'a> {
    backend: Backend,
    buffers: Vec<JsonBuffer<'a>>,
    printed: &'a str,
    printed_truncated: bool,
    image: &'a Option<Image>,
    timings: Timings,
}

#[derive(Serialize)]
struct JsonBuffer<'a> {
    name: &'a str,
    r#type: &'a str,
    /// The scalars of one element. `values` holds them for each element in turn.
    columns: Vec<&'a str>,
    values: Vec<JsonValue>,
}

/// JSON has no infinity and no NaN, so those are strings.
#[derive(Serialize)]
#[serde(untagged)]
enum JsonValue {
    Finite(Number),
    Other(String),
}

impl From<Number> for JsonValue {
    fn from(value: Number) -> Self {
        if value.to_f64().is_finite() { Self::Finite(value) } else { Self::Other(value.to_string()) }
    }
}

impl<'a> Json<'a> {
    pub fn new(result: &'a RunResult) -> Self {
        let buffers = result.buffers.iter().map(|OutputBuffer { name, element, bytes }| JsonBuffer {
            name,
            r#type: &element.name,
            columns: element.columns.iter().map(|column| column.name.as_str()).collect(),
            values: element.rows(bytes).flatten().map(JsonValue::from).collect(),
        });
        Self {
            backend: result.backend,
            buffers: buffers.collect(),
            printed: &result.printed,
            printed_truncated: result.printed_truncated,
            image: &result.image,
            timings: result.timings,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Column, Element};

    fn result(scalar: Scalar, names: &[&str], values: &[f64]) -> RunResult {
        let column = |(index, name): (usize, &&str)| Column {
            name: name.to_string(),
            scalar,
            offset: (index * scalar.size()) as u32,
        };
        let columns = names.iter().enumerate().map(column).collect();
        let stride = (names.len() * scalar.size()) as u32;
        let mut bytes = vec![0; values.len() * scalar.size()];
        bytes
            .chunks_mut(scalar.size())
            .zip(values)
            .for_each(|(bytes, &value)| scalar.write(Number::Double(value), bytes));
        let buffer = OutputBuffer {
            name: "b".into(),
            element: Element { name: "T".into(), stride, scalar: Some(scalar), columns },
            bytes,
        };
        RunResult { buffers: vec![buffer], printed: "hi\n".into(), ..RunResult::default() }
    }

    #[test]
    fn slang_test_shows_words_or_typed_scalars() {
        let show = |result: &RunResult, typed| SlangTest { result, typed }.to_string();
        let halves = result(Scalar::Half, &["x", "y"], &[1.0, -0.5]);
        assert_eq!(show(&halves, false), "hi\nB8003C00\n");
        assert_eq!(show(&halves, true), "hi\ntype: half\n1.000000\n-0.500000\n");
        assert_eq!(show(&result(Scalar::Int8, &[""], &[-3.0]), true), "hi\ntype: int8_t\n-3\n");
        assert_eq!(show(&result(Scalar::Bool, &[""], &[1.0, 0.0, 1.0, 0.0]), true), "hi\ntype: bool\n10001\n");
    }

    #[test]
    fn text_is_a_table_that_says_when_it_is_cut() {
        let pairs = Text(&result(Scalar::Float, &["x", "y"], &[1.0, 0.1, -2.0, 30.5])).to_string();
        assert_eq!(pairs, "hi\nb: T[2]\n           x     y\n    0:   1.0   0.1\n    1:  -2.0  30.5\n");
        assert!(Text(&result(Scalar::Int32, &[""], &[0.0; 300])).to_string().contains("and 44 more"));
    }

    #[test]
    fn json_keeps_values_that_are_not_finite() {
        let json = serde_json::to_value(Json::new(&result(Scalar::Float, &[""], &[0.5, f64::NEG_INFINITY, f64::NAN])))
            .unwrap();
        assert_eq!(json["buffers"][0]["values"], serde_json::json!([0.5, "-inf", "NaN"]));
    }
}
