//! Who may use a declaration: `public`, `internal` and `private`.

use super::Candidates;
use crate::Checker;
use crate::decl::{DeclId, DeclKind};
use slangpad_source::{Diagnostic, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Visibility {
    Private,
    Internal,
    Public,
}

impl<'a> Checker<'a> {
    pub(crate) fn visibility(&self, id: DeclId) -> Visibility {
        let decl = self.decl(id);
        let parent = self.decl(decl.parent);
        for modifier in decl.modifiers {
            match modifier.name.as_str() {
                "public" => return Visibility::Public,
                "internal" => return Visibility::Internal,
                "private" => return Visibility::Private,
                _ => {}
            }
        }
        let inherits = decl.syntax.is_none()
            || matches!(decl.kind, DeclKind::EnumCase | DeclKind::Accessor)
            || parent.kind == DeclKind::Interface
            || (parent.kind.is_aggregate() && (decl.version >= 2026 || parent.facts.counterpart.is_some()));
        match decl.kind {
            DeclKind::Module | DeclKind::Namespace => Visibility::Public,
            _ if self.module(decl.module).is_all_public => Visibility::Public,
            _ if inherits => self.visibility(decl.parent).max(Visibility::Internal),
            _ => Visibility::Internal,
        }
    }

    pub(crate) fn is_accessible(&mut self, id: DeclId) -> bool {
        if self.link.is_resolving || self.is_library(id) {
            return true;
        }
        let (parent, here) = (self.decl(id).parent, self.context.scope);
        match self.visibility(id) {
            Visibility::Public => true,
            Visibility::Private if self.decl(parent).kind.is_aggregate() => {
                let owner = self.self_type(parent);
                let around: Vec<_> =
                    self.ancestors(here).filter(|&scope| self.decl(scope).kind.is_aggregate()).collect();
                around.into_iter().any(|scope| {
                    let this = self.self_type(scope);
                    this == owner || this.as_named().zip(owner.as_named()).is_some_and(|(a, b)| a.id == b.id)
                })
            }
            _ => self.decl(id).module == self.decl(here).module,
        }
    }

    /// Drops what may not be used from here, unless that is all there is: then using it gives a better message.
    pub(crate) fn prefer_accessible(&mut self, found: &mut Candidates<'a>) {
        if found.len() > 1 && found.iter().any(|candidate| self.is_accessible(candidate.decl.id)) {
            found.retain(|candidate| self.is_accessible(candidate.decl.id));
        }
    }

    /// Checks that a declaration may be used at `span`.
    pub(crate) fn check_use(&mut self, id: DeclId, span: Span) {
        if !self.is_accessible(id) {
            let reach = if self.visibility(id) == Visibility::Private {
                "private to its type"
            } else {
                "internal to its module"
            };
            let diagnostic = Diagnostic::error(30600, span, format!("`{}` is {reach}", self.decl(id).name));
            self.report(diagnostic.note(self.decl(id).span, "declare it `public` here to use it elsewhere"));
        }
        self.check_not_removed(id, span);
        if let Some(message) = self.decl(id).attribute_text("deprecated") {
            self.warn(31200, span, format!("`{}` is deprecated: {message}", self.decl(id).name));
        }
    }
}
