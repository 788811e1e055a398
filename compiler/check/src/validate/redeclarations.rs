//! Two declarations of one name in one scope must be overloads, or a prototype and its definition.

use crate::Checker;
use crate::DeclRef;
use crate::decl::{DeclId, DeclKind};
use slangpad_source::Diagnostic;
use slangpad_syntax::ast::{self, ModifierKind};

impl Checker<'_> {
    pub(super) fn validate_redeclaration(&mut self, id: DeclId) {
        let decl = *self.decl(id);
        let Some(namesakes) =
            self.scopes.get(&(decl.parent, decl.name)).filter(|found| found.len() > 1 && found.contains(&id))
        else {
            return;
        };
        let earlier: Vec<_> =
            namesakes.iter().copied().filter(|&other| other < id && self.decl(other).parent == decl.parent).collect();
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
        let are_alike = match (self.decl(a).kind, self.decl(b).kind) {
            (Namespace, Namespace) => false,
            (Variable | Field | EnumCase, Variable | Field | EnumCase) => true,
            (
                Struct | Interface | Enum | Namespace | AssociatedType,
                Struct | Interface | Enum | Namespace | AssociatedType,
            ) => true,
            _ => false,
        };
        are_alike && is_definition(a) && is_definition(b)
    }

    fn function_clash(&mut self, a: DeclId, b: DeclId) -> Option<(u32, &'static str)> {
        let (ours, theirs) = (self.signature(a), self.signature(b));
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
            let outer = |id: DeclId| DeclRef { id, args: &self.decl(id).params[..self.decl(id).inherited.into()] };
            return self
                .declared_alike(outer(a), outer(b))
                .then_some((30201, "already has a definition for this target"));
        }
        let is_variant = |id: DeclId| {
            let decl = self.decl(id);
            let for_some_targets =
                ["__target_intrinsic", "__specialized_for_target", "__prefix", "__postfix", "extern"];
            !decl.own_params().is_empty() || for_some_targets.iter().any(|keyword| decl.has_keyword(keyword))
        };
        let takes_the_same = ours.params.len() == theirs.params.len()
            && ours
                .params
                .iter()
                .zip(theirs.params)
                .all(|(x, y)| x.ty == y.ty && !x.ty.is_error() && x.direction.writes() == y.direction.writes());
        if !takes_the_same || ours.this != theirs.this || is_variant(a) || is_variant(b) {
            None
        } else if ours.result != theirs.result {
            Some((30202, "is already declared with these parameters and another result"))
        } else {
            (self.has_definition(a) && self.has_definition(b))
                .then_some((30201, "already has a body for these parameters"))
        }
    }
}
