//! The `//TEST_INPUT:` comments of Slang's test suite, read into values. Nothing here knows the program's types.

mod parser;

use slangpad_source::{Diagnostic, Span};

use crate::{Filter, Number, Scalar, TexelFormat};

/// The code of the diagnostic for inputs that are malformed or do not fit the program.
pub(crate) const BAD_INPUT: u32 = 90100;

/// What a file's `//TEST_INPUT:` lines say, in their order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TestInputs {
    pub(crate) bindings: Vec<Binding>,
    /// From `type_conformance Type:IFace = id`.
    pub conformances: Vec<Conformance>,
    /// From `globalSpecializationArg Type` and its synonyms.
    pub global_arguments: Vec<TypeName>,
    /// From `entryPointSpecializationArg Type` and its synonyms.
    pub entry_point_arguments: Vec<TypeName>,
    /// Each `Type` of a `new Type{...}`, which may fill an interface-typed parameter.
    pub constructed: Vec<TypeName>,
}

/// The text of a type, for the compiler to resolve.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeName {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conformance {
    pub concrete: TypeName,
    pub interface: TypeName,
    pub id: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Binding {
    pub path: Vec<Step>,
    pub value: Value,
}

/// One step from the parameters to the part of one that a line sets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Field(String),
    Index(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Value {
    pub kind: ValueKind,
    /// Whether it is marked `out`.
    pub output: bool,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ValueKind {
    Number(Number),
    /// `{1, 2}`, `[1, 2]` or `new Type{field: 1}`.
    Aggregate {
        type_name: Option<String>,
        items: Vec<(Option<String>, Value)>,
    },
    /// `ubuffer(...)`.
    Buffer(Options),
    /// `cbuffer(...)` or `uniform(...)`: bytes that are copied as they are.
    Bytes(Options),
    Texture(Options),
    Sampler(Options),
}

/// What stands in the parentheses after a resource.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Options {
    pub data: Vec<Datum>,
    pub stride: Option<u32>,
    pub count: Option<u32>,
    pub counter: Option<u32>,
    pub size: Option<u32>,
    pub array_length: Option<u32>,
    pub mip_maps: Option<u32>,
    pub format: Option<TexelFormat>,
    /// `content=zero`, in place of ones.
    pub zero: bool,
    pub filter: Filter,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Datum {
    Number(Scalar, Number),
    /// The address of the buffer with this name.
    Address(String),
}

impl TestInputs {
    /// Reads the lines of a file whose text begins at the span offset `start`.
    pub fn read(text: &str, start: u32) -> Result<Self, Diagnostic> {
        const MARK: &str = "TEST_INPUT";
        let mut inputs = Self::default();
        for (at, _) in text.match_indices(MARK) {
            let Some(before) = text[..at].trim_end_matches([' ', '\t']).strip_suffix("//") else { continue };
            let indent = before.trim_end_matches([' ', '\t', '\u{feff}']);
            let Some(rest) = text[at + MARK.len()..].trim_start_matches([' ', '\t']).strip_prefix(':') else {
                continue;
            };
            if indent.is_empty() || indent.ends_with(['\n', '\r']) {
                let line = rest.split(['\n', '\r']).next().unwrap_or_default();
                parser::read_line(line, start + (text.len() - rest.len()) as u32, &mut inputs)?;
            }
        }
        Ok(inputs)
    }

    /// Whether any line gives a parameter a value.
    pub fn binds_parameters(&self) -> bool {
        !self.bindings.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The message, and the text that it points at.
    fn error(text: &str) -> (String, &str) {
        let error = TestInputs::read(text, 1).unwrap_err();
        (error.message, text[error.span.start as usize - 1..error.span.end as usize - 1].trim())
    }

    #[test]
    fn both_spellings_of_a_buffer_agree() {
        let read = |text| {
            let Binding { path, value } = TestInputs::read(text, 1).unwrap().bindings.remove(0);
            (path, value.kind, value.output)
        };
        assert_eq!(
            read("//TEST_INPUT:ubuffer(data=[1 -2.5 0x10 1.0h], stride=4):out,name=a.b[2]"),
            read("\u{feff}\t// TEST_INPUT : set a.b[2] = out ubuffer(stride = 4, data=[1, -2.5f, 16, 1.0h]); // é\r\n"),
        );
    }

    #[test]
    fn only_a_comment_that_starts_with_the_mark_counts() {
        let text = "//DISABLE_TEST_INPUT: ?\n// see TEST_INPUT: ?\nprintf(\"//TEST_INPUT: ?\");\n//TEST_INPUT lines";
        assert_eq!(TestInputs::read(text, 1), Ok(TestInputs::default()));
    }

    #[test]
    fn types_are_collected_for_the_compiler() {
        let text = "//TEST_INPUT: type_conformance ns::Box<int, 2> : ns.IShape = 3;\n//TEST_INPUT: set x = new A<B<C> >{new D{}}";
        let inputs = TestInputs::read(text, 1).unwrap();
        let Conformance { concrete, interface, id } = &inputs.conformances[0];
        assert_eq!((&*concrete.text, &*interface.text, *id), ("ns::Box<int, 2>", "ns.IShape", Some(3)));
        assert_eq!(inputs.constructed.iter().map(|name| &*name.text).collect::<Vec<_>>(), ["A<B<C> >", "D"]);
    }

    #[test]
    fn an_error_points_at_its_cause() {
        assert_eq!(
            error("//TEST_INPUT: set x = ubuffer(data=[1 2x])"),
            ("in TEST_INPUT: `2x` is not a number".into(), "2x")
        );
        assert_eq!(error("//TEST_INPUT: set x = ubuffer(count=4294967296)").1, "4294967296");
        assert!(error(&format!("//TEST_INPUT: set x = {}", "{".repeat(10_000))).0.contains("nest at most 32"));
    }

    #[test]
    fn a_line_that_is_cut_short_is_an_error() {
        let line = "set é = new T<U>{a: [1.5, out ubuffer(data=[b 1], stride=4)], Texture2D(format=R32Float)}";
        assert!(TestInputs::read(&format!("//TEST_INPUT: {line}"), 1).is_ok());
        for (end, _) in line.char_indices() {
            assert!(TestInputs::read(&format!("//TEST_INPUT: {}", &line[..end]), 1).is_err(), "{}", &line[..end]);
        }
    }
}
