//! What the parser knows about names: just enough to tell casts, declarations and generic arguments from arithmetic.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Parser;
use crate::ast::{Expr, ExprKind, NameClass, Names};
use crate::name::Name;

/// The names that the parser itself has seen declared.
#[derive(Default)]
pub(super) struct Scopes<'a> {
    classes: FxHashMap<Name<'a>, NameClass>,
    /// Each declaration in the open scopes, with the meaning that it hides.
    hidden: Vec<(Name<'a>, Option<NameClass>)>,
    /// The names of all generic declarations, in scope or not.
    pub(super) generics: FxHashSet<Name<'a>>,
}

impl<'a> Scopes<'a> {
    pub(super) fn declare(&mut self, name: Name<'a>, class: NameClass) {
        self.hidden.push((name, self.classes.insert(name, class)));
    }

    pub(super) fn is_type(&self, name: Name<'a>) -> bool {
        matches!(self.classes.get(&name), Some(NameClass::Type | NameClass::GenericType))
    }
}

/// Stands in for the checker outside bodies, where only the numeric types are known in advance.
pub(crate) struct NoNames;

impl<'a> Names<'a> for NoNames {
    fn classify(&mut self, name: Name<'a>) -> NameClass {
        let is_size = |rest: &str| rest.bytes().all(|byte| byte.is_ascii_digit() || b"x_t".contains(&byte));
        let is_numeric = ["bool", "int", "uint", "intptr", "uintptr", "half", "float", "double"]
            .iter()
            .any(|scalar| name.as_str().strip_prefix(scalar).is_some_and(is_size));
        if is_numeric { NameClass::Type } else { NameClass::Unknown }
    }

    fn may_be_generic_member(&mut self, _: Name<'a>) -> bool {
        true
    }
}

impl<'a> Parser<'a, '_> {
    pub(super) fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scopes.hidden.len();
        let result = parse(self);
        for (name, hidden) in self.scopes.hidden.drain(outer..).rev() {
            match hidden {
                Some(class) => self.scopes.classes.insert(name, class),
                None => self.scopes.classes.remove(&name),
            };
        }
        result
    }

    pub(super) fn classify(&mut self, name: Name<'a>) -> NameClass {
        self.scopes.classes.get(&name).copied().unwrap_or_else(|| self.names.classify(name))
    }

    /// Whether `expr` is a type; `None` if only the checker can tell.
    pub(super) fn is_type(&mut self, expr: &Expr<'a>) -> Option<bool> {
        match expr.kind {
            ExprKind::Name(name) => match self.classify(name) {
                NameClass::Type | NameClass::GenericType => Some(true),
                NameClass::Value | NameClass::GenericFunction => Some(false),
                NameClass::Namespace | NameClass::Unknown => None,
            },
            ExprKind::Generic { base, .. } | ExprKind::Index { base, .. } => self.is_type(base),
            ExprKind::Modified { inner, .. } => self.is_type(inner),
            ExprKind::Member { .. } | ExprKind::GlobalName(_) => None,
            ExprKind::PointerType(_) => Some(true),
            _ => Some(false),
        }
    }
}
