//! Which functions and types can be differentiated, and the rules for declaring that they can.

use crate::decl::{DeclId, DeclKind, DeclRef, DerivativeRole, Direction};
use crate::tree::Derivative;
use crate::{Checker, Ty};
use slangpad_source::{Diagnostic, Span};
use slangpad_syntax::ast::{self, ModifierKind};

/// How far a function can be differentiated.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Modes {
    Neither,
    Forward,
    Both,
}

impl<'a> Checker<'a> {
    pub(super) fn written_modes(&self, id: DeclId) -> Modes {
        let decl = self.decl(id);
        if decl.has_attribute("Differentiable") || decl.has_attribute("BackwardDifferentiable") {
            Modes::Both
        } else if decl.has_attribute("ForwardDifferentiable") {
            Modes::Forward
        } else if decl.kind == DeclKind::Accessor {
            self.written_modes(decl.parent)
        } else {
            Modes::Neither
        }
    }

    /// Notes which function `id` claims to be a derivative of. Linking, which knows all claims, comes too late.
    pub(super) fn note_claims(&mut self, id: DeclId) {
        for role in DerivativeRole::ALL {
            if let Some(original) = self.attempt(|checker| checker.claimed_original(id, role)).flatten() {
                self.validation.claimed.insert((original.id, role), id);
            }
        }
    }

    pub(super) fn has_custom_derivative(&mut self, id: DeclId, role: DerivativeRole) -> bool {
        self.validation.claimed.contains_key(&(id, role)) || self.named_derivative(id, role).is_some()
    }

    pub(super) fn modes(&mut self, id: DeclId) -> Modes {
        let waived = ["TreatAsDifferentiable", "HasTrivialForwardDerivative", "MaybeDifferentiable"];
        let is_waived = self.ancestors(id).any(|outer| waived.iter().any(|name| self.decl(outer).has_attribute(name)));
        match self.written_modes(id) {
            Modes::Both => Modes::Both,
            _ if is_waived || self.is_library(id) || self.decl(id).syntax.is_none() => Modes::Both,
            _ if [DerivativeRole::Backward, DerivativeRole::PrimalSubstitute]
                .into_iter()
                .any(|role| self.has_custom_derivative(id, role)) =>
            {
                Modes::Both
            }
            _ if self.has_custom_derivative(id, DerivativeRole::Forward) => Modes::Forward,
            written => written,
        }
    }

    /// Whether a function has a derivative, or is a part of one.
    pub(super) fn may_differentiate(&mut self, id: DeclId) -> bool {
        self.modes(id) != Modes::Neither
            || DerivativeRole::ALL.iter().any(|role| self.decl(id).has_attribute(role.attributes().1))
            || self.modules.named_derivatives.values().flatten().any(|derivative| derivative.id == id)
    }

    /// Whether it is marked differentiable, and has a parameter with a derivative.
    pub(super) fn takes_derivatives(&mut self, id: DeclId) -> bool {
        self.written_modes(id) != Modes::Neither && self.has_differentiable_parameter(id)
    }

    fn has_differentiable_parameter(&mut self, id: DeclId) -> bool {
        let params = self.signature(id).params;
        self.within(id, |checker| params.iter().any(|param| !param.no_diff && checker.carries_derivative(param.ty)))
    }

    pub(super) fn carries_derivative(&mut self, ty: Ty<'a>) -> bool {
        match ty.element().as_scalar() {
            Some(scalar) => scalar.is_float(),
            None => !ty.is_void() && (ty.is_pack() || self.conforms_to_library(ty, "IDifferentiable")),
        }
    }

    pub(super) fn validate_differentiability(&mut self, id: DeclId) {
        let kind = self.decl(id).kind;
        match kind {
            DeclKind::Struct if !self.bases(id).is_empty() => {
                self.within(id, |checker| checker.validate_differential(id))
            }
            DeclKind::Function => self.within(id, |checker| {
                checker.validate_borrows(id);
                checker.validate_custom_derivatives(id);
            }),
            _ => {}
        }
    }

    /// Checks the function under a `fwd_diff` or a `bwd_diff`.
    pub(super) fn validate_differentiated(&mut self, callee: DeclId, derivative: Derivative, span: Span) {
        let (needed, operator) =
            if derivative == Derivative::Forward { (Modes::Forward, "fwd_diff") } else { (Modes::Both, "bwd_diff") };
        if self.modes(callee) < needed {
            let callee = self.decl(callee);
            let diagnostic = Diagnostic::error(30027, span, format!("`{}` has no `{operator}`", callee.name));
            self.report(diagnostic.note(callee.span, "mark it `[Differentiable]`"));
        }
    }

    pub(super) fn validate_differentiable_witness(&mut self, id: DeclId, requirement: DeclId) {
        let (wanted, mut found) = (self.written_modes(requirement), self.modes(id));
        // A requirement always asks for a forward derivative, which a backward one does not give.
        if self.written_modes(id) == Modes::Neither
            && DerivativeRole::ALL.map(|role| self.has_custom_derivative(id, role)) == [false, true, false]
            && !self.decl(id).has_attribute("TreatAsDifferentiable")
        {
            found = Modes::Forward;
        }
        if found < wanted && self.has_differentiable_parameter(id) && !self.is_library(requirement) {
            let code = if found == Modes::Neither { 38105 } else { 38110 };
            let diagnostic = Diagnostic::error(
                code,
                self.decl(id).span,
                format!("`{}` must be marked `[Differentiable]`", self.decl(id).name),
            );
            self.report(diagnostic.note(self.decl(requirement).span, "because the requirement is"));
        }
    }

    fn validate_borrows(&mut self, id: DeclId) {
        if self.written_modes(id) == Modes::Neither {
            return;
        }
        let (decl, signature) = (*self.decl(id), self.signature(id));
        for param in signature.params.iter().filter(|param| param.direction == Direction::ConstRef && !param.no_diff) {
            if self.carries_derivative(param.ty) {
                self.error(38034, self.decl(param.decl).span, "a parameter with a derivative cannot be `__constref`");
            }
        }
        if let Some((this, Direction::ConstRef)) = signature.this
            && !decl.has_attribute("NoDiffThis")
            && self.carries_derivative(this)
        {
            self.error(
                38036,
                decl.span,
                "a method whose `this` has a derivative cannot be `[constref]`; add `[NoDiffThis]`",
            );
        }
    }

    fn validate_custom_derivatives(&mut self, id: DeclId) {
        let decl = *self.decl(id);
        for role in DerivativeRole::ALL {
            let (names, claims) = role.attributes();
            self.validate_derivative_signature(id, role);
            if let Some(attribute) = decl.modifier(ModifierKind::Attribute, claims)
                && let Some(original) = self.attempt(|checker| checker.claimed_original(id, role)).flatten()
            {
                if self.decl(original.id).has_attribute(names) {
                    self.error(
                        31146,
                        attribute.span,
                        format!("`{}` already has a `[{names}]`", self.decl(original.id).name),
                    );
                } else if role == DerivativeRole::PrimalSubstitute && self.modes(id) < self.written_modes(original.id) {
                    self.error(
                        31158,
                        attribute.span,
                        "a substitute must be as differentiable as the function that it stands for",
                    );
                }
            }
            if let Some(attribute) = decl.modifier(ModifierKind::Attribute, names)
                && let Some(derivative) = self.named_derivative(id, role)
                && decl.has_keyword("public")
                && !self.is_passed_on(decl.module, derivative.id)
            {
                let message =
                    format!("importers of `{}` cannot see its derivative, whose module is not re-exported", decl.name);
                self.report(Diagnostic::error(31162, attribute.span, message).help("write `__exported import`"));
            }
        }
    }

    /// A derivative is found as a call of it would be, which lets through directions and results that it must not have.
    fn validate_derivative_signature(&mut self, id: DeclId, role: DerivativeRole) {
        let (names, claims) = role.attributes();
        let own = self.identity(id);
        let named = self.named_derivative(id, role).map(|derivative| (names, own, derivative));
        let claimed = self
            .attempt(|checker| checker.claimed_original(id, role))
            .flatten()
            .map(|original| (claims, original, own));
        for (attribute, original, derivative) in named.into_iter().chain(claimed) {
            let [original_signature, found] = [original, derivative].map(|function| {
                let signature = self.signature(function.id);
                self.substitute_signature(signature, function.args)
            });
            let wanted = self.derived_signature(original_signature, role.derivatives());
            let span = self.decl(id).modifier(ModifierKind::Attribute, attribute).map_or(Span::NOWHERE, |it| it.span);
            let decl = *self.decl(derivative.id);
            let mut params = wanted.params.iter().zip(found.params);
            let is_comparable =
                wanted.params.len() == found.params.len() && !wanted.params.iter().any(|param| param.ty.is_pack());
            if let Some((wanted, found)) =
                params.find(|(wanted, found)| is_comparable && wanted.direction.writes() != found.direction.writes())
            {
                let direction = if wanted.direction.writes() { "`inout` or `out`" } else { "`in`" };
                self.error(
                    31149,
                    span,
                    format!("the parameter `{}` of `{}` must be {direction}", self.decl(found.decl).name, decl.name),
                );
            } else if role == DerivativeRole::Forward
                && self.as_library_type(wanted.result, "DifferentialPair").is_some()
                && self.as_library_type(found.result, "DifferentialPair").is_none()
            {
                self.error(
                    38106,
                    decl.span,
                    format!("`{}` must return a `{}`", decl.name, self.type_name(wanted.result)),
                );
            }
        }
    }

    fn is_passed_on(&self, module: crate::ModuleId, id: DeclId) -> bool {
        let home = self.module(self.decl(id).module).decl;
        self.is_library(id) || home == self.module(module).decl || self.module(module).exports.contains(&home)
    }

    fn validate_differential(&mut self, id: DeclId) {
        let ty = self.self_type(id);
        if ["IDifferentiable", "IDifferentiablePtrType"].iter().all(|interface| self.conforms_to_library(ty, interface))
        {
            return self.error(
                30311,
                self.decl(id).span,
                "a type is differentiated as a value or as a pointer, not as both",
            );
        }
        let is_written =
            self.members_named(id, self.name("Differential")).iter().any(|&member| self.decl(member).syntax.is_some());
        if !is_written || !self.conforms_to_library(ty, "IDifferentiable") {
            return;
        }
        let Some(differential) = self.differential(ty) else { return };
        if !differential.is_generic()
            && self.differential(differential).is_some_and(|second| second != differential && !second.is_error())
        {
            let message = format!(
                "`{}` cannot be a differential, since its own differential is another type",
                self.type_name(differential)
            );
            return self.error(30096, self.decl(id).span, message);
        }
        let owner = self.identity(id);
        for &field in self.fields(owner) {
            self.validate_derivative_member(owner, field, differential);
        }
    }

    fn validate_derivative_member(&mut self, owner: DeclRef<'a>, field: DeclId, differential: Ty<'a>) {
        let decl = *self.decl(field);
        let attribute = decl.modifier(ModifierKind::Attribute, "DerivativeMember");
        let ty = self.variable_type(field);
        if self.is_no_diff(field) || differential.as_named().is_none_or(|named| !self.is_plain_struct(named.id)) {
            return;
        }
        let has_derivative = self.carries_derivative(ty);
        let is_matched = self.differential_field(owner, field).is_some();
        let differential = self.type_name(differential);
        match attribute.and_then(|attribute| attribute.args.first()) {
            Some(_) if !has_derivative => self.error(
                38100,
                decl.span,
                format!("`{}` is not differentiable, so it has no derivative to store", decl.name),
            ),
            Some(ast::Expr { kind: ast::ExprKind::Member { name, .. }, .. }) if !is_matched => {
                self.error(30027, name.span, format!("`{differential}` has no field `{}`", name.name));
            }
            Some(other) if !matches!(other.kind, ast::ExprKind::Member { .. } | ast::ExprKind::Name(_)) => {
                self.error(31130, other.span, format!("this must name a field of `{differential}`"))
            }
            None if has_derivative && !is_matched && self.members_named(owner.id, self.name("dzero")).is_empty() => {
                let diagnostic = Diagnostic::error(
                    30121,
                    decl.span,
                    format!("no field of `{differential}` holds the derivative of `{}`", decl.name),
                );
                self.report(
                    diagnostic
                        .help("name one with `[DerivativeMember(Differential.field)]`, or mark this field `no_diff`"),
                );
            }
            _ => {}
        }
    }
}
