//! The rules for a generic's own parameter list and `where` clauses.

use crate::decl::{Constraint, DeclId, DeclKind};
use crate::{Checker, Operation, Ty, TypeKind};
use slangpad_source::Span;
use slangpad_syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn validate_generic_parameters(&mut self, id: DeclId) {
        let decl = *self.decl(id);
        let Some(syntax) = decl.syntax.filter(|_| decl.facts.counterpart.is_none()) else { return };
        let params = decl.own_params();
        for (position, (param, &ty)) in syntax.generics.iter().zip(params).enumerate() {
            let (name, span) = (param.name.name, param.name.span);
            if syntax.generics[..position].iter().any(|earlier| earlier.name.name == name) {
                self.error(30200, span, format!("there is already a generic parameter `{name}`"));
            } else if !param.is_pack
                && decl.kind != DeclKind::Extension
                && syntax.generics[..position].iter().any(|earlier| earlier.is_pack)
            {
                self.error(30522, span, format!("`{name}` must come before the packs"));
            } else if let Some(later) =
                self.generic_default(ty).and_then(|default| first_of(&params[position..], default))
            {
                self.error(
                    30122,
                    span,
                    format!("the default of `{name}` uses `{}`, which does not come before it", self.type_name(later)),
                );
            } else if param.is_value {
                self.validate_value_parameter(id, param);
            }
        }
        let constraints = self.constraints(id);
        let inherited = constraints.len().saturating_sub(syntax.constraints.len());
        let spans = self
            .bases_syntax(id)
            .iter()
            .take(inherited)
            .map(|base| base.span)
            .chain(syntax.constraints.iter().map(|it| it.span));
        for (&constraint, span) in constraints.iter().zip(spans) {
            self.validate_constraint(id, constraint, span);
        }
    }

    fn validate_value_parameter(&mut self, owner: DeclId, param: &'a ast::GenericParam<'a>) {
        let (name, span) = (param.name.name, param.name.span);
        let Some(written) = param.value_type else {
            return self.error(30625, span, format!("`{name}` needs a type, as in `let {name} : int`"));
        };
        let ty = self.within(owner, |checker| checker.attempt(|checker| checker.resolve_type(written)));
        if let Some(ty) = ty.filter(|&ty| !ty.is_abstract() && self.integer_representation(ty).is_none()) {
            self.error(
                30624,
                span,
                format!("a generic's value is an integer, a `bool` or an enum, not a `{}`", self.type_name(ty)),
            );
        }
    }

    fn validate_constraint(&mut self, id: DeclId, constraint: Constraint<'a>, span: Span) {
        let decl = *self.decl(id);
        let is_this = |ty: Ty<'a>| decl.kind == DeclKind::Directive && decl.params.last() == Some(&ty);
        let is_outer = |ty: Ty<'a>| decl.params[..decl.inherited.into()].contains(&ty);
        let (code, message) = match constraint {
            Constraint::Conforms { subject, bound, .. } if subject.is_error() || bound.is_error() => return,
            Constraint::Conforms { subject, .. } | Constraint::Equal { left: subject, .. } if is_this(subject) => {
                (30427, "a `__constraint` cannot be about `This`; inherit from the interface instead".to_owned())
            }
            Constraint::Conforms { bound, .. } if !bound.is_interface() && !bound.is_abstract() && !bound.is_pack() => {
                (30401, format!("`{}` is not an interface, so it cannot be a bound", self.type_name(bound)))
            }
            Constraint::Conforms { subject, .. } if !subject.is_generic() && decl.kind != DeclKind::AssociatedType => (
                30402,
                format!(
                    "`{}` depends on no generic parameter, so there is nothing to constrain",
                    self.type_name(subject)
                ),
            ),
            Constraint::Conforms { subject, bound, .. } => {
                // A `where` clause comes after the whole list, so it may name any parameter.
                let position = decl.own_params().iter().position(|&param| param == subject);
                let generics = decl.syntax.map_or(&[][..], |syntax| syntax.generics);
                let is_in_list = generics.last().is_some_and(|last| span.start < last.name.span.start);
                match position
                    .filter(|_| is_in_list)
                    .and_then(|position| first_of(&decl.own_params()[position + 1..], bound))
                {
                    Some(later) => (
                        30117,
                        format!(
                            "this bound uses `{}`, which is declared after it; move it to a `where` clause",
                            self.type_name(later)
                        ),
                    ),
                    None => return,
                }
            }
            Constraint::Equal { right, .. } if matches!(right.kind(), TypeKind::Conjunction(_)) => {
                (30404, "a type cannot equal several interfaces; write `:` to make it conform to them".to_owned())
            }
            Constraint::Equal { left, .. } if counted(left).is_some_and(|counted| !counted.is_pack()) => {
                (30430, "only a pack can be counted in a `where` clause".to_owned())
            }
            Constraint::Equal { left, right, optional }
                if [left, right].iter().any(|&side| counted(side).is_some()) =>
            {
                match counted(left) {
                    None => (30437, "the count comes first, as in `countof(T) == N`".to_owned()),
                    Some(_) if optional => (30434, "a pack's length cannot be an optional constraint".to_owned()),
                    Some(pack) if is_outer(pack) => {
                        (30431, format!("`{}` is not this declaration's own pack", self.type_name(pack)))
                    }
                    Some(_) => return,
                }
            }
            Constraint::NonEmpty(pack) if is_outer(pack) => {
                (30416, format!("`{}` is not this declaration's own pack", self.type_name(pack)))
            }
            Constraint::NonEmpty(pack) if !pack.is_pack() && !pack.is_error() => {
                (30413, "`nonempty` takes a pack parameter".to_owned())
            }
            _ => return,
        };
        self.error(code, span, message);
    }
}

/// The operand of a `countof`.
fn counted(ty: Ty<'_>) -> Option<Ty<'_>> {
    if let TypeKind::Operation(Operation::CountOf, &[pack]) = ty.kind() { Some(pack) } else { None }
}

/// The first of `params` that `ty` mentions.
fn first_of<'a>(params: &[Ty<'a>], ty: Ty<'a>) -> Option<Ty<'a>> {
    ty.find(&mut |part| params.contains(&part))
}
