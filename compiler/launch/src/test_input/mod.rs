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
