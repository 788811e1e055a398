//! The names that could stand at a place.

use super::Symbol;
use crate::expressions::Term;
use crate::{Checker, Scalar, Ty, TypeKind};
use slangpad_source::Span;

/// Describing a name of the library means parsing it, so only the best matches are listed.
pub(super) const MOST: usize = 80;

impl<'a> Checker<'a> {
    /// The types whose members may follow `base` and a dot: its own, and what a pointer or a constant buffer leads to.
    pub(super) fn owners(&mut self, base: Term<'a>) -> Vec<Ty<'a>> {
        match base {
            Term::Value(value) => {
                let mut types: Vec<_> = [value, self.dereferenced(value)].map(|value| self.opened(value).ty).into();
                types.dedup();
                types
            }
            Term::Type(ty) => vec![ty],
            Term::Namespace(_) | Term::Overloads(_) | Term::BuiltIn(_) => Vec::new(),
        }
    }

    /// The names in scope, or the members of `base`, that contain `typed`. Those that start with it come first, and
    /// then the nearest.
    pub(super) fn completions(&mut self, base: Option<Term<'a>>, typed: &str) -> Vec<Symbol> {
        let mut names = match base {
            None => self.names_in_scope(),
            Some(Term::Namespace(parts)) => parts.iter().flat_map(|&part| self.names_in(part)).collect(),
            // Those of a constant buffer itself are hardly ever wanted.
            Some(base) => self.owners(base).pop().map(|ty| self.member_names(ty)).unwrap_or_default(),
        };
        let typed = typed.to_ascii_lowercase();
        let mut seen = rustc_hash::FxHashSet::default();
        let is_offered =
            |name: &str| name.starts_with(char::is_alphabetic) || name.starts_with('_') && !name.starts_with("__");
        names.retain(|name| is_offered(name) && name.to_ascii_lowercase().contains(&typed) && seen.insert(*name));
        let (mut names, rest): (Vec<_>, Vec<_>) =
            names.into_iter().partition(|name| name.to_ascii_lowercase().starts_with(&typed));
        names.extend(rest);

        let mut symbols = match base {
            Some(Term::Value(value)) => self.built_in_members(value.ty),
            _ => Vec::new(),
        };
        symbols.retain(|symbol| symbol.name.to_ascii_lowercase().contains(&typed));
        symbols.extend(names.into_iter().take(MOST).flat_map(|name| self.meanings(base, self.name(name), None)));
        symbols
    }

    /// The members that the checker knows of itself, with no declaration.
    fn built_in_members(&mut self, ty: Ty<'a>) -> Vec<Symbol> {
        let members = match ty.kind() {
            TypeKind::Vector(element, length) => ["x", "y", "z", "w"]
                .into_iter()
                .take(length.as_int().unwrap_or(0) as usize)
                .map(|name| (name, element))
                .collect(),
            TypeKind::Optional(value) => vec![("hasValue", self.scalar(Scalar::Bool)), ("value", value)],
            _ => Vec::new(),
        };
        members.into_iter().map(|(name, ty)| self.value_symbol(name, ty, Span::NOWHERE)).collect()
    }
}
