//! Two declarations of one name in one scope must be overloads, or a prototype and its definition.

use crate::decl::{Decl, DeclId, DeclKind};
use crate::{Checker, DeclRef, TypeKind};
use slangpad_source::Diagnostic;
use slangpad_syntax::ast::{self, ModifierKind};

impl Checker<'_> {
    pub(super) fn validate_redeclaration(&mut self, id: DeclId) {
        let decl = *self.decl(id);
        let key = (decl.parent, decl.name);
        if self.scopes.get(&key).is_none_or(|found| found.len() < 2) {
            return;
        }
        let namesakes = self.likely_rivals(id).unwrap_or_else(|| self.scopes[&key].to_vec());
        if !namesakes.contains(&id) {
            return;
        }
        // An unscoped enum's cases are in the scope around it too, where those of two enums may share a name.
        let is_rival = |other: &Decl| other.parent == decl.parent || other.kind == DeclKind::EnumCase;
        let earlier: Vec<_> =
            namesakes.iter().copied().filter(|&other| other < id && is_rival(self.decl(other))).collect();
        for other in earlier {
            let clash = match (decl.kind, self.decl(other).kind) {
                (DeclKind::Function, DeclKind::Function) => self.function_clash(id, other),
                _ => self.names_clash(id, other).then_some((30200, "is already declared")),
            };
            if let Some((code, what)) = clash {
                let diagnostic = Diagnostic::error(code, decl.span, format!("`{}` {what}", decl.name));
                return self.report(diagnostic.note(self.decl(other).span, "the other declaration is here"));
            }
        }
    }

    fn names_clash(&self, a: DeclId, b: DeclId) -> bool {
        use DeclKind::*;
        let is_definition = |id: DeclId| {
            let decl = self.decl(id);
            let is_prototype =
                matches!(decl.syntax.map(|syntax| syntax.kind), Some(ast::DeclKind::Struct { members: None, .. }));
            !is_prototype
                && !decl.has_keyword("extern")
                && decl.facts.counterpart.is_none()
                && !decl.name.as_str().is_empty()
        };
        let may_share = matches!(
            (self.decl(a).kind, self.decl(b).kind),
            (Namespace, Namespace)
                | (Property, Property)
                | (Constructor | Subscript | Accessor | Attribute | Directive, _)
        );
        let is_local_alias = self.decl(a).kind == TypeAlias && self.decl(self.decl(a).parent).kind == Scope;
        !may_share && !is_local_alias && is_definition(a) && is_definition(b)
    }

    fn function_clash(&mut self, a: DeclId, b: DeclId) -> Option<(u32, &'static str)> {
        let (ours, theirs) = (self.signature(a), self.signature(b));
        let outer = [a, b].map(|id| DeclRef { id, args: &self.decl(id).params[..self.decl(id).inherited.into()] });
        let intrinsic_target = |id: DeclId| match self
            .decl(id)
            .modifier(ModifierKind::Keyword, "__target_intrinsic")?
            .args
            .first()?
            .kind
        {
            ast::ExprKind::Name(target) => Some(target),
            _ => None,
        };
        if intrinsic_target(a).is_some() && intrinsic_target(a) == intrinsic_target(b) {
            return self
                .declared_alike(outer[0], outer[1])
                .then_some((30201, "already has a definition for this target"));
        }
        let is_variant = |id: DeclId| {
            let decl = self.decl(id);
            let for_some_targets =
                ["__target_intrinsic", "__specialized_for_target", "__prefix", "__postfix", "extern"];
            for_some_targets.iter().any(|keyword| decl.has_keyword(keyword))
        };
        if is_variant(a) || is_variant(b) {
            return None;
        }
        let redefined = (self.has_definition(a) && self.has_definition(b))
            .then_some((30201, "already has a body for these parameters"));
        if [a, b].iter().any(|&id| !self.decl(id).own_params().is_empty()) {
            return redefined.filter(|_| {
                self.have_same_generics(a, b)
                    && self.declared_alike(outer[0], outer[1])
                    && self.declared_alike(outer[1], outer[0])
            });
        }
        let takes_the_same = ours.params.len() == theirs.params.len()
            && ours
                .params
                .iter()
                .zip(theirs.params)
                .all(|(x, y)| x.ty == y.ty && !x.ty.is_error() && x.direction.writes() == y.direction.writes());
        if !takes_the_same || ours.this != theirs.this {
            None
        } else if ours.result != theirs.result {
            Some((30202, "is already declared with these parameters and another result"))
        } else {
            redefined
        }
    }

    /// Whether both have value parameters of the same types, and as many constraints.
    fn have_same_generics(&mut self, a: DeclId, b: DeclId) -> bool {
        let [ours, theirs] = [a, b].map(|id| {
            let value_types = self.decl(id).own_params().iter().filter_map(|param| match param.kind() {
                TypeKind::Param { decl, .. } => Some(self.variable_type(decl)),
                _ => None,
            });
            (value_types.collect::<Vec<_>>(), self.constraints(id).len())
        });
        ours == theirs
    }
}
