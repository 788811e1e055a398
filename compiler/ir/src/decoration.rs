//! What the source says about a declaration besides its type: semantics, registers, attributes and modifiers.

use slangpad_source::Span;

use crate::{FunctionId, TypeId};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decorations {
    pub semantic: Option<Semantic>,
    pub registers: Vec<Register>,
    pub pack_offset: Option<PackOffset>,
    /// Attributes, with `::` written as `_` (`vk_binding`, `numthreads`, `playground_ZEROS`), and modifier keywords
    /// as attributes with no arguments (`uniform`, `nointerpolation`, `globallycoherent`, `triangle`, `vertices`).
    /// Synonyms have one name: `layout(binding = 1, set = 2)` is `vk_binding(1, 2)`, and `layout(r32f)` a `format`.
    pub attributes: Vec<Attribute>,
}

/// `TEXCOORD3` is the name `TEXCOORD`, in the source's own case, and the index 3.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Semantic {
    pub name: String,
    pub index: u32,
    pub span: Span,
}

/// `register(t3, space1)`. In `register(space1)` the class is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    /// In lower case.
    pub class: Option<char>,
    pub index: u32,
    pub space: Option<u32>,
}

/// `packoffset(c2.y)` is register 2, component 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PackOffset {
    pub register: u32,
    pub component: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: String,
    pub arguments: Vec<AttributeArgument>,
    /// Declared by a struct in Slang code, so reflection lists it.
    pub user_defined: bool,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AttributeArgument {
    /// Also `bool` and enum values.
    Int(i64),
    Float(f64),
    /// Also bare words.
    String(String),
    Type(TypeId),
    /// The function that `patchconstantfunc` names.
    Function(FunctionId),
}

impl Decorations {
    /// The first attribute or modifier of that name, in any case.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name.eq_ignore_ascii_case(name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.attribute(name).is_some()
    }
}

impl Semantic {
    /// Splits the trailing digits off a semantic as the source writes it.
    pub fn parse(text: &str, span: Span) -> Self {
        let name = text.trim_end_matches(|c: char| c.is_ascii_digit());
        Self { name: name.into(), index: text[name.len()..].parse().unwrap_or(0), span }
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub fn is_system_value(&self) -> bool {
        self.name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_"))
    }
}

impl Attribute {
    pub fn new(name: impl Into<String>, arguments: Vec<AttributeArgument>) -> Self {
        Self { name: name.into(), arguments, user_defined: false, span: Span::default() }
    }

    pub fn int(&self, index: usize) -> Option<i64> {
        match self.arguments.get(index)? {
            AttributeArgument::Int(value) => Some(*value),
            _ => None,
        }
    }

    /// A number of either kind.
    pub fn float(&self, index: usize) -> Option<f64> {
        match self.arguments.get(index)? {
            AttributeArgument::Float(value) => Some(*value),
            AttributeArgument::Int(value) => Some(*value as f64),
            _ => None,
        }
    }

    pub fn string(&self, index: usize) -> Option<&str> {
        match self.arguments.get(index)? {
            AttributeArgument::String(value) => Some(value),
            _ => None,
        }
    }
}
