//! Casts, and calls of a type.

use super::Overloads;
use crate::decl::{DeclId, DeclRef};
use crate::names::{Candidate, Candidates};
use crate::tree::{Expr, ExprKind};
use crate::{Checker, Ty, TypeKind};
use slangpad_source::Span;

/// How many scalars a scalar, vector or matrix has, if that is known.
fn component_count(ty: Ty<'_>) -> Option<i64> {
    match ty.kind() {
        TypeKind::Vector(_, length) => length.as_int(),
        TypeKind::Matrix { rows, columns, .. } => rows.as_int()?.checked_mul(columns.as_int()?),
        _ => Some(1),
    }
}

impl<'a> Checker<'a> {
    /// `(ty)value`
    pub(crate) fn cast(&mut self, value: &'a Expr<'a>, ty: Ty<'a>, span: Span) -> &'a Expr<'a> {
        let is_zero = matches!(value.kind, ExprKind::Int(literal) if literal.as_int() == Some(0));
        let is_aggregate = matches!(ty.kind(), TypeKind::Array(..))
            || ty.as_named().is_some_and(|named| self.is_plain_struct(named.id));
        match ty.as_named() {
            _ if value.ty == ty => value,
            // HLSL's way to clear a struct.
            named if is_zero && is_aggregate && !named.is_some_and(|named| self.declares_constructor(named.id)) => {
                self.default_value(ty, span)
            }
            _ if is_zero && is_aggregate => self
                .attempt(|checker| checker.construct(ty, &[value], span))
                .unwrap_or(self.node(ExprKind::Zero, ty, span)),
            _ => self.construct(ty, &[value], span),
        }
    }

    /// `ty(args)`
    pub(crate) fn construct(&mut self, ty: Ty<'a>, args: &[&'a Expr<'a>], span: Span) -> &'a Expr<'a> {
        if ty.is_error() || args.iter().any(|arg| arg.ty.is_error()) {
            return self.error_expr(span);
        }
        let args = &self.spread_packs(args)[..];
        let is_struct = ty.as_named().is_some() && self.enum_decl(ty).is_none();
        // An extension in a GLSL file may give a matrix GLSL's own meaning for one argument.
        let is_redefined = matches!((ty.kind(), args), (TypeKind::Matrix { .. }, [_]))
            && self.module(self.decl(self.context.scope).module).is_glsl
            && self.constructors(ty).iter().any(|constructor| !self.is_library(constructor.decl.id));
        if !is_struct
            && !is_redefined
            && let Some(value) = self.construct_built_in(ty, args, span)
        {
            return value;
        }
        let constructors = self.constructors(ty);
        let overloads = self.overloads(self.name("__init"), &constructors, None);
        let rejections = match self.choose(&overloads, args) {
            // A struct of one field is not made from a whole value of itself.
            Ok(chosen) if !matches!(args, [only] if only.ty == ty) || chosen.cost == 0 => {
                return self.finish_call(&overloads, chosen, span);
            }
            chosen => chosen.err(),
        };
        let has_own = ty.as_named().is_some_and(|named| self.declares_constructor(named.id));
        match args {
            [] if !has_own && !ty.is_interface() => return self.default_value(ty, span),
            [only] if let Some((value, _)) = self.convert(only, ty, true) => return value,

            [only] if !has_own && (constructors.is_empty() || !is_struct) => self.report_mismatch(only, ty),
            [only] if only.ty.kind() == TypeKind::InitializerList && is_struct && !has_own => {
                self.error(
                    30513,
                    span,
                    format!(
                        "a list cannot fill `{}`, which has fields that are hidden or are not plain data",
                        self.type_name(ty)
                    ),
                );
            }
            _ => match rejections.filter(|_| is_struct && !constructors.is_empty()) {
                Some(rejections) => self.report_no_overload(
                    &Overloads { name: self.name(&self.type_name(ty)), ..overloads },
                    args,
                    rejections,
                    span,
                ),
                None => {
                    let types: Vec<_> = args.iter().map(|arg| arg.ty).collect();
                    self.error(
                        39999,
                        span,
                        format!("`{}` cannot be made from ({})", self.type_name(ty), self.type_names(&types)),
                    );
                }
            },
        }
        self.error_expr(span)
    }

    pub(crate) fn constructors(&mut self, ty: Ty<'a>) -> Candidates<'a> {
        let mut found = self.members_of(ty, self.name("__init"));
        let named = ty.as_named();
        // A known type makes itself by its own means, which are what meet the requirements.
        if !ty.is_abstract() && !named.is_some_and(|named| self.is_link_time_type(named.id)) {
            found.retain(|constructor| self.required_by(constructor.decl.id).is_none());
        }
        if let Some(named) = named {
            found.extend(
                self.memberwise_constructor(named.id)
                    .map(|id| Candidate { decl: DeclRef { id, ..named }, distance: u32::MAX }),
            );
        }
        found
    }

    fn construct_built_in(&mut self, ty: Ty<'a>, args: &[&'a Expr<'a>], span: Span) -> Option<&'a Expr<'a>> {
        if let [only] = args
            && let Some((value, _)) = self.convert(only, ty, true)
        {
            // The whole call is the conversion, which marks it as meant.
            return Some(if matches!(value.kind, ExprKind::Convert(_)) {
                self.arena.alloc(Expr { span, ..*value })
            } else {
                value
            });
        }
        match ty.kind() {
            _ if args.is_empty() && !ty.is_interface() && (!ty.is_abstract() || self.is_numeric(ty)) => {
                Some(self.default_value(ty, span))
            }
            TypeKind::Vector(..) | TypeKind::Matrix { .. } => self.gather_components(ty, args, span),
            TypeKind::Array(..) | TypeKind::Tuple(_) => self.attempt(|checker| checker.initialize(ty, args, span)),
            _ => None,
        }
    }

    /// A vector or matrix from scalars and smaller ones that have exactly its number of components.
    pub(super) fn gather_components(&mut self, ty: Ty<'a>, args: &[&'a Expr<'a>], span: Span) -> Option<&'a Expr<'a>> {
        let (mut parts, mut count) = (Vec::with_capacity(args.len()), Some(0));
        // A scalar beside a pair stands for the other pair of a four-vector.
        let mut counts = args.iter().map(|arg| component_count(arg.ty));
        let is_two_pairs = matches!(ty.kind(), TypeKind::Vector(..))
            && component_count(ty) == Some(4)
            && matches!([counts.next(), counts.next(), counts.next()], [Some(Some(a)), Some(Some(b)), None] if a + b == 3);
        for &arg in args {
            let part = match (ty.kind(), arg.ty.kind()) {
                _ if is_two_pairs => self.vector(ty.element(), 2),
                (TypeKind::Matrix { element, columns, .. }, TypeKind::InitializerList) => {
                    self.intern(TypeKind::Vector(element, columns))
                }
                _ => self.with_element(arg.ty, ty.element()),
            };
            parts.push(self.convert(arg, part, true)?.0);
            count = count.zip(component_count(part)).and_then(|(count, more)| more.checked_add(count));
        }
        let fits = count.zip(component_count(ty)).is_none_or(|(count, wanted)| count == wanted);
        fits.then(|| self.node(ExprKind::Aggregate(self.arena.slice(&parts)), ty, span))
    }

    /// A generic type called without its arguments, which those of the call then give.
    pub(super) fn construct_generic(
        &mut self,
        generic: &Overloads<'a>,
        args: &[&'a Expr<'a>],
        span: Span,
    ) -> &'a Expr<'a> {
        let reference = generic.candidates[0].decl;
        if let Some(ty) =
            self.attempt(|checker| checker.as_type(super::Term::Overloads(checker.arena.alloc(*generic)), span))
            && let Some(value) = self.attempt(|checker| checker.construct(ty, args, span))
        {
            return value;
        }
        let mut ids = self.members_named(reference.id, self.name("__init"));
        ids.extend(self.memberwise_constructor(reference.id));
        let constructors: Candidates<'a> =
            ids.into_iter().map(|id| Candidate { decl: DeclRef { id, ..reference }, distance: 0 }).collect();
        let overloads = self.overloads(generic.name, &constructors, None);
        let value = self.call_overloads(overloads, args, span);
        if let Some(named) = value.ty.as_named() {
            self.require_constraints(named, span);
        }
        value
    }

    /// A struct with the given values for some fields, its own or a base's, and defaults for the rest.
    pub(super) fn struct_value(
        &mut self,
        owner: DeclRef<'a>,
        given: &[(DeclId, &'a Expr<'a>)],
        span: Span,
    ) -> &'a Expr<'a> {
        let mut values = Vec::new();
        let mut given = given;
        for (index, &id) in self.fields(owner).iter().enumerate() {
            let field = DeclRef { id, ..owner };
            let ty = self.type_of(field);
            let inherited = given.iter().take_while(|(id, _)| self.decl(*id).parent != owner.id).count();
            values.push(match (given.first(), ty.as_named()) {
                (Some(&(first, value)), _) if first == id => {
                    given = &given[1..];
                    value
                }
                (_, Some(base)) if index == 0 && inherited > 0 => {
                    self.struct_value(base, given.split_off(..inherited).unwrap_or(&[]), span)
                }
                _ if self.has_definition(id) => self.node(ExprKind::Initializer(field), ty, span),
                _ => self.default_value(ty, span),
            });
        }
        let is_zero = values.iter().all(|value| matches!(value.kind, ExprKind::Zero));
        self.typed(
            if is_zero { ExprKind::Zero } else { ExprKind::Aggregate(self.arena.slice(&values)) },
            TypeKind::Named(owner),
            span,
        )
    }

    /// What `{}` makes: zeros, but for what initialisers and constructors without parameters say.
    pub fn default_value(&mut self, ty: Ty<'a>, span: Span) -> &'a Expr<'a> {
        let kind = match ty.kind() {
            TypeKind::Array(element, Some(_)) => match self.default_value(element, span) {
                Expr { kind: ExprKind::Zero, .. } => ExprKind::Zero,
                value => ExprKind::Fill(value),
            },
            TypeKind::Named(named) if self.is_plain_struct(named.id) && !self.context.constructing.contains(&ty) => {
                let make = |checker: &mut Self| {
                    let constructed = checker
                        .declares_constructor(named.id)
                        .then(|| checker.attempt(|checker| checker.construct(ty, &[], span)));
                    constructed.flatten().unwrap_or_else(|| checker.struct_value(named, &[], span))
                };
                // A struct that holds itself is reported at its declaration.
                self.context.constructing.push(ty);
                let at = self.fields(named).first().map_or(span, |&field| self.decl(field).span);
                let value = self.deeper(39997, at, make);
                self.context.constructing.pop();
                return value.unwrap_or_else(|| self.error_expr(span));
            }
            TypeKind::Named(named) if self.is_link_time_type(named.id) => ExprKind::Default,
            _ if ty.is_abstract() && !self.is_numeric(ty) => ExprKind::Default,
            _ => ExprKind::Zero,
        };
        self.node(kind, ty, span)
    }
}
