//! Questions about the name of an attribute. Its place is found in the text, since one that is being typed has no
//! declaration after it yet.

use super::completion::MOST;
use super::{Question, Symbol, SymbolKind};
use crate::Checker;
use crate::decl::DeclId;

/// Prefixes that are written with `::`. The checker spells them with `_`.
const NAMESPACES: [&str; 3] = ["playground", "vk", "gl"];

/// An attribute's name, as the checker spells it.
pub(super) struct Written {
    name: String,
    /// How much of it comes before the word in question.
    qualifier: usize,
}

/// The name that has a word at `offset`, if it follows a `[` that no operand comes before.
pub(super) fn written_at(text: &str, offset: usize) -> Option<Written> {
    let is_part = |letter: char| letter.is_ascii_alphanumeric() || letter == '_' || letter == ':';
    let (before, after) = text.split_at_checked(offset)?;
    let start = before.trim_end_matches(is_part);
    let line = start.rsplit('\n').next()?.trim().strip_suffix('[')?.trim_end_matches('[').trim_end();
    let follows_attribute = line.starts_with('[') && line.ends_with(']');
    (line.is_empty() || follows_attribute || line.ends_with(['(', ',', '{', ';'])).then(|| {
        let qualifier = before[start.len()..].replace("::", "_");
        let rest = &after[..after.find(|letter| !is_part(letter)).unwrap_or(after.len())];
        Written { qualifier: qualifier.len(), name: qualifier + &rest.replace("::", "_") }
    })
}

fn spelled(name: &str) -> String {
    let qualified = name.split_once('_').filter(|(space, _)| NAMESPACES.contains(space));
    qualified.map_or(name.into(), |(space, rest)| format!("{space}::{rest}"))
}

impl Checker<'_> {
    pub(super) fn about_attribute(&mut self, written: &Written, question: &Question) -> Vec<Symbol> {
        let Question::Completions { typed, .. } = question else {
            return self.attribute_symbol(&written.name).into_iter().collect();
        };
        let (qualifier, typed) = (&written.name[..written.qualifier], typed.to_ascii_lowercase());
        let declared =
            |name| str::strip_suffix(name, "Attribute").or_else(|| name.strip_prefix('[')?.strip_suffix(']'));
        let mut names: Vec<_> = self.names_in_scope().into_iter().filter_map(declared).collect();
        let fits = |rest: &str| !rest.starts_with('_') && rest.to_ascii_lowercase().contains(&typed);
        names.retain(|name| name.strip_prefix(qualifier).is_some_and(fits));
        let symbol = |name: &str| {
            let symbol = self.attribute_symbol(name)?;
            Some(if qualifier.is_empty() { symbol } else { Symbol { name: name[qualifier.len()..].into(), ..symbol } })
        };
        names.into_iter().take(MOST).filter_map(symbol).collect()
    }

    fn attribute_symbol(&mut self, name: &str) -> Option<Symbol> {
        let id = self.find_attribute(name)?;
        let (name, parameters) = (spelled(name), self.attribute_texts(id));
        let signature = if parameters.is_empty() { name.clone() } else { format!("{name}({})", parameters.join(", ")) };
        Some(Symbol {
            name,
            kind: SymbolKind::Function,
            signature,
            parameters,
            docs: self.docs(id),
            span: self.decl(id).span,
        })
    }

    fn attribute_texts(&mut self, id: DeclId) -> Vec<String> {
        let declarations = self.attribute_parameters(id);
        let text = |id| match (self.variable_type(id), self.decl(id).name) {
            (ty, name) if ty.is_error() => name.to_string(),
            (ty, name) => format!("{} {name}", self.type_name(ty)),
        };
        declarations.into_iter().map(text).collect()
    }
}
