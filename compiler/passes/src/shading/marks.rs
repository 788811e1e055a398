//! The attributes by which these passes tell a printer what a global is. No source can spell their names.

use slangpad_ir::{Attribute, AttributeArgument, Global};

pub const PUSH_CONSTANT: &str = "$push_constant";
pub const SHADER_RECORD: &str = "$shader_record";
/// A descriptor heap.
pub const HEAP: &str = "$heap";
/// `(index)`
pub const INPUT_ATTACHMENT: &str = "$input_attachment";
/// `(id)`: a specialisation constant.
pub const CONSTANT_ID: &str = "$constant_id";
/// `(location)`: a stage input or output, or a payload that a ray-tracing stage sends.
pub const LOCATION: &str = "$location";
/// `(name, extension)`: the target's own variable. An index goes where the name has `[]`. The extension may be empty.
pub const BUILT_IN: &str = "$built_in";
/// `(words)`: GLSL qualifiers to declare the global with.
pub const QUALIFIER: &str = "$qualifier";

pub(super) fn number(mark: &str, value: u32) -> Attribute {
    Attribute::new(mark, vec![AttributeArgument::Int(value.into())])
}

pub(super) fn text(mark: &str, words: &[&str]) -> Attribute {
    Attribute::new(mark, words.iter().map(|&word| AttributeArgument::String(word.into())).collect())
}

/// The first argument of a mark that has a number.
pub fn number_of(global: &Global, mark: &str) -> Option<i64> {
    global.decorations.attribute(mark)?.int(0)
}

/// The first argument of a mark that has text.
pub fn text_of<'a>(global: &'a Global, mark: &str) -> Option<&'a str> {
    global.decorations.attribute(mark)?.string(0)
}
