//! Checks every declaration of a module, whether or not anything uses it.

use crate::decl::{Constraint, DeclId, DeclKind, DeclRef, DerivativeRole, Direction, Lazy, Signature};
use crate::generics::Unsolved;
use crate::{Checker, Operation, Ty, TypeKind};
use slangpad_source::{Diagnostic, Span};
use slangpad_syntax::ast;

impl<'a> Checker<'a> {
    /// Checks a declaration and all that is inside it.
    pub(crate) fn verify(&mut self, id: DeclId) {
        let decl = *self.decl(id);
        self.constraints(id);
        self.attributes(id);
        for &param in decl.own_params() {
            self.verify_default(id, param);
        }
        match decl.kind {
            DeclKind::Variable | DeclKind::Field => {
                self.variable_type(id);
                self.body(id);
                if decl.kind == DeclKind::Variable && self.is_constant(id) {
                    self.verify_constant(id);
                }
            }
            DeclKind::TypeAlias | DeclKind::Property => _ = self.variable_type(id),
            DeclKind::EnumCase => _ = self.constant_value(self.identity(id)),
            DeclKind::Struct | DeclKind::Enum | DeclKind::Extension => {
                self.within(id, |checker| checker.verify_conformances(id))
            }
            DeclKind::Interface | DeclKind::GlobalTypeParam => _ = self.bases(id),
            DeclKind::Directive => self.verify_directive(id),
            kind if kind.is_callable() => self.verify_function(id),
            _ => {}
        }
        self.members(id).iter().for_each(|&member| self.verify(member));
    }

    /// Checks that a constant which is defined by another instance of itself has a way to stop.
    fn verify_constant(&mut self, id: DeclId) {
        self.constant_value(self.identity(id));
        let Lazy::Known(Some(value)) = self.decl(id).facts.constant else { return };
        let has = |wanted: &dyn Fn(TypeKind<'a>) -> bool| value.find(&mut |part| wanted(part.kind())).is_some();
        if has(&|kind| matches!(kind, TypeKind::Constant(inner) if inner.id == id))
            && !has(&|kind| matches!(kind, TypeKind::Operation(Operation::Select, _)))
        {
            self.error(39998, self.decl(id).span, format!("`{}` is defined by itself without end", self.decl(id).name));
        }
    }

    /// Checks a generic parameter's default against the bounds that speak of it alone.
    fn verify_default(&mut self, owner: DeclId, param: Ty<'a>) {
        let (Some(default), TypeKind::Param { decl, .. }) = (self.generic_default(param), param.kind()) else { return };
        for &constraint in self.constraints(owner) {
            if let Constraint::Conforms { subject, bound, optional: false } = constraint
                && subject == param
                && !self.decl(owner).kind.is_callable()
                && !bound.is_generic()
                && !default.is_generic()
                && !self.within(owner, |checker| checker.conforms(default, bound))
            {
                let broken = Unsolved::Broken(Constraint::Conforms { subject: default, bound, optional: false });
                self.report(self.explain_unsolved(broken, owner, self.decl(decl).span));
            }
        }
    }

    fn verify_function(&mut self, id: DeclId) {
        for param in self.signature(id).params {
            self.attributes(param.decl);
            self.body(param.decl);
        }
        self.body(id);
        for role in DerivativeRole::ALL {
            self.named_derivative(id, role);
        }
    }

    fn verify_directive(&mut self, id: DeclId) {
        match self.decl(id).syntax.map(|syntax| syntax.kind) {
            Some(ast::DeclKind::Using { .. }) => _ = self.used_namespaces(id),
            Some(ast::DeclKind::Expression(expr)) if self.decl(id).params.is_empty() => self.within(id, |checker| {
                if let crate::tree::ExprKind::StaticAssert { condition, message } = checker.value(expr).kind
                    && checker.fold(condition).and_then(Ty::as_int) == Some(0)
                {
                    checker.error(41400, expr.span, format!("static assertion failed: {message}"));
                }
            }),
            _ => {}
        }
    }

    /// Checks that a type or extension meets the requirements of each interface that it brings.
    fn verify_conformances(&mut self, id: DeclId) {
        let this = self.self_type(id);
        let span = self.bases_syntax(id).first().map_or(self.decl(id).span, |base| base.span);
        if self.bases(id).is_empty() {
            return;
        }
        for facet in self.facets(this) {
            if facet.origin.is_some_and(|(origin, _)| origin.id == id) {
                for &member in self.members(facet.decl.id) {
                    if let Some(diagnostic) =
                        self.unmet_requirement(DeclRef { id: member, ..facet.decl }, facet.ty, span)
                    {
                        self.report(diagnostic);
                    }
                }
            }
        }
    }

    fn unmet_requirement(&mut self, outer: DeclRef<'a>, interface: Ty<'a>, span: Span) -> Option<Diagnostic> {
        let wanted = *self.decl(outer.id);
        let requirement = DeclRef { args: self.extended(outer.args, wanted.own_params()), ..outer };
        let is_met = match wanted.kind {
            DeclKind::AssociatedType => {
                !matches!(self.project(requirement).kind(), TypeKind::Associated(left) if left == requirement)
            }
            DeclKind::Property | DeclKind::Subscript => {
                self.members(outer.id).iter().all(|&id| self.meet_requirement(DeclRef { id, ..requirement }).is_some())
            }
            DeclKind::Function | DeclKind::Constructor | DeclKind::Variable => {
                self.meet_requirement(requirement).is_some()
            }
            _ => true,
        };
        if is_met && matches!(wanted.kind, DeclKind::Function | DeclKind::Variable) {
            return self.ill_adapted(requirement);
        }
        if is_met {
            let constrains = matches!(wanted.kind, DeclKind::AssociatedType | DeclKind::Directive);
            let broken = constrains.then(|| self.check_constraints(outer.id, requirement.args).err())??;
            return Some(self.explain_unsolved(
                broken,
                if wanted.kind == DeclKind::Directive { wanted.parent } else { outer.id },
                span,
            ));
        }
        let this = self.requirement_this(requirement)?;
        let what = if wanted.kind.is_callable() { self.signature_text(requirement) } else { wanted.name.to_string() };
        let (this_name, interface) = (self.type_name(this), self.type_name(interface));
        let near = self
            .witness_candidates(this, outer.id)
            .first()
            .map(|candidate| (candidate.decl.id, *self.decl(candidate.decl.id)));
        let misfit = format!("this does not fit `{what}`, which `{interface}` requires");
        let diagnostic = match near.filter(|&(id, _)| !self.is_library(id)) {
            Some((_, near)) if near.kind != DeclKind::Function || wanted.kind != DeclKind::Function => {
                Diagnostic::error(38105, near.span, misfit)
            }
            Some((id, near)) => {
                let passing = |signature: Signature<'a>| {
                    (
                        signature.this.map(|this| this.1),
                        signature.throws,
                        signature.params.iter().map(|param| (param.ty, param.direction)).collect::<Vec<_>>(),
                    )
                };
                let (ours, theirs) = (*self.signature(id), self.signature(outer.id));
                let only_result_differs = passing(ours) == passing(self.substitute_signature(theirs, requirement.args));
                Diagnostic::error(if only_result_differs { 38106 } else { 38105 }, near.span, misfit)
            }
            None => Diagnostic::error(38100, span, format!("`{this_name}` needs `{what}` to conform to `{interface}`")),
        };
        Some(diagnostic.note(wanted.span, "the requirement is declared here"))
    }

    /// Objects to a member that could be made to serve for a requirement, but that promises something else.
    fn ill_adapted(&mut self, requirement: DeclRef<'a>) -> Option<Diagnostic> {
        let (wanted, this) = (*self.decl(requirement.id), self.requirement_this(requirement)?);
        let [only] = self.witness_candidates(this, requirement.id)[..] else { return None };
        let found = *self.decl(only.decl.id);
        if found.kind != wanted.kind || self.is_library(only.decl.id) || self.has_definition(requirement.id) {
            return None;
        }
        let (code, span, message) = if wanted.kind == DeclKind::Variable {
            let ty = self.type_of(requirement);
            let fits = self.is_constant(only.decl.id) && (self.type_of(only.decl) == ty || ty.is_generic());
            (!fits).then(|| {
                (38105, found.span, format!("`{}` must be a `static const {}`", found.name, self.type_name(ty)))
            })?
        } else {
            let (theirs, ours) = (self.signature(requirement.id), self.signature(only.decl.id));
            let mut params = theirs.params.iter().zip(ours.params);
            match params
                .find(|(theirs, ours)| theirs.direction != ours.direction && theirs.direction != Direction::InOut)
            {
                Some((_, param)) => {
                    let param = self.decl(param.decl);
                    (
                        38108,
                        param.span,
                        format!("`{}` must be passed in the direction that the requirement says", param.name),
                    )
                }
                None if theirs.result.is_void() && !ours.result.is_void() && !ours.result.is_generic() => {
                    (38106, found.span, format!("`{}` must return `void`", found.name))
                }
                None if !wanted.own_params().is_empty() && found.own_params().is_empty() => {
                    (38105, found.span, format!("`{}` must be generic", found.name))
                }
                None => return None,
            }
        };
        Some(Diagnostic::error(code, span, message).note(wanted.span, "the requirement is declared here"))
    }
}
