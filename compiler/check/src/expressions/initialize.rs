//! Initialiser lists. A list calls a constructor if one fits; otherwise its values fill the fields and elements in order,
//! as in C, with or without the inner braces.

use crate::decl::DeclRef;
use crate::tree::{Expr, ExprKind};
use crate::{Checker, Ty, TypeKind};
use slangpad_source::{Diagnostic, Span};

/// The longest array that a list may fill in part.
const MAX_PADDED_LENGTH: i64 = 1 << 20;

impl<'a> Checker<'a> {
    pub(crate) fn initialize(&mut self, ty: Ty<'a>, values: &[&'a Expr<'a>], span: Span) -> &'a Expr<'a> {
        let values = &self.spread_packs(values)[..];
        match ty.kind() {
            TypeKind::Error => return self.error_expr(span),
            TypeKind::Named(named)
                if self.declares_constructor(named.id) && !(values.is_empty() && self.may_be_cleared(named.id)) =>
            {
                return self.construct(ty, values, span);
            }
            _ if ty.is_interface() && values.is_empty() && self.decl(self.context.scope).version >= 2026 => {
                return self.fail(
                    30524,
                    span,
                    format!("`{{}}` does not say which type of `{}` to make", self.type_name(ty)),
                );
            }
            TypeKind::Optional(held) if values.len() > 1 => {
                let value = self.initialize(held, values, span);
                return self.node(ExprKind::Some(value), ty, span);
            }
            TypeKind::Array(_, None) => {}
            TypeKind::Named(named)
                if let Some(base) = self.base_struct(named.id).and_then(Ty::as_named)
                    && self.declares_constructor(base.id) =>
            {
                let message = format!(
                    "a list cannot make a `{}`, since its base has constructors; give it one too",
                    self.type_name(ty)
                );
                return self.fail(30513, span, message);
            }
            TypeKind::Named(named)
                if !self.is_library(named.id) && self.is_plain_struct(named.id) && !self.is_c_style(ty) =>
            {
                return self.call_constructors(ty, values, span);
            }
            _ if values.is_empty() => return self.default_value(ty, span),
            TypeKind::Vector(..) | TypeKind::Matrix { .. }
                if let [only] = values
                    && !self.is_untyped(only.ty)
                    && let Some((value, _)) = self.convert(only, ty, false) =>
            {
                return value;
            }
            TypeKind::Vector(..) if let Some(value) = self.gather_components(ty, values, span) => return value,
            TypeKind::Named(_)
                if let Some(value) = self.attempt(|checker| checker.call_constructors(ty, values, span)) =>
            {
                return value;
            }
            TypeKind::Tuple(pack) if pack.as_pack().is_none() => {
                let types: Vec<_> = values.iter().map(|value| value.ty).collect();
                if self.pack(&types) == pack {
                    return self.node(ExprKind::Aggregate(self.arena.slice(values)), ty, span);
                }
            }
            _ if ty.is_abstract() => return self.construct(ty, values, span),
            _ => {}
        }
        let mut rest = values;
        let value = self.fill(ty, &mut rest, span);
        match rest.first() {
            Some(extra) if !value.ty.is_error() => {
                self.fail(30523, extra.span, format!("this is one value too many for `{}`", self.type_name(ty)))
            }
            _ => value,
        }
    }

    /// Whether `{}` makes a struct although none of its constructors may take no arguments.
    fn may_be_cleared(&mut self, id: crate::DeclId) -> bool {
        self.is_library(id)
            || self
                .members_named(id, self.name("__init"))
                .iter()
                .all(|&constructor| !self.decl(constructor).own_params().is_empty())
    }

    /// Whether a list may fill it part by part: it is plain data, all equally visible, with no constructor of its own.
    pub(crate) fn is_c_style(&mut self, ty: Ty<'a>) -> bool {
        match ty.kind() {
            TypeKind::Array(element, length) => length.is_some() && self.is_c_style(element),
            TypeKind::Named(named) if self.is_plain_struct(named.id) && !self.is_library(named.id) => {
                let fields = self.fields(named);
                let is_plain = |checker: &mut Self, id| {
                    let field = checker.type_of(DeclRef { id, ..named });
                    checker.visibility(id) == checker.visibility(named.id) && checker.is_c_style(field)
                };
                let span = self.decl(named.id).span;
                self.deeper(39997, fields.first().map_or(span, |&field| self.decl(field).span), |checker| {
                    fields.iter().all(|&id| is_plain(checker, id))
                }) == Some(true)
            }
            TypeKind::Named(named) => !self.decl(named.id).has_attribute("__builtin_type"),
            _ => !ty.is_interface() || self.decl(self.context.scope).version < 2026,
        }
    }

    fn call_constructors(&mut self, ty: Ty<'a>, values: &[&'a Expr<'a>], span: Span) -> &'a Expr<'a> {
        let constructors = self.constructors(ty);
        let overloads = self.overloads(self.name(&self.type_name(ty)), &constructors, None);
        self.call_overloads(overloads, values, span)
    }

    fn has_parts(&self, ty: Ty<'a>) -> bool {
        match ty.kind() {
            TypeKind::Named(named) => self.is_plain_struct(named.id),
            kind => matches!(
                kind,
                TypeKind::Vector(..) | TypeKind::Matrix { .. } | TypeKind::Array(..) | TypeKind::Tuple(_)
            ),
        }
    }

    /// One field or element: the next value if that is one, else as many values as its parts take.
    fn take(&mut self, ty: Ty<'a>, rest: &mut &[&'a Expr<'a>], span: Span) -> &'a Expr<'a> {
        let Some(&next) = rest.first() else { return self.default_value(ty, span) };
        let is_whole = matches!(next.ty.kind(), TypeKind::InitializerList | TypeKind::Error)
            || !self.has_parts(ty)
            || ty.as_named().is_some_and(|named| self.declares_constructor(named.id))
            || (self.has_parts(next.ty) && self.convert(next, ty, false).is_some());
        if !is_whole {
            return self
                .deeper(41001, span, |checker| checker.fill(ty, rest, span))
                .unwrap_or_else(|| self.error_expr(span));
        }
        *rest = &rest[1..];
        self.coerce(next, ty)
    }

    fn fill(&mut self, mut ty: Ty<'a>, rest: &mut &[&'a Expr<'a>], span: Span) -> &'a Expr<'a> {
        let (element, length) = match ty.kind() {
            TypeKind::Vector(element, length) => (element, Some(length)),
            TypeKind::Matrix { element, rows, columns, .. } => {
                (self.intern(TypeKind::Vector(element, columns)), Some(rows))
            }
            TypeKind::Array(element, length) => (element, length),
            TypeKind::Named(named) if self.is_plain_struct(named.id) => return self.fill_struct(named, rest, span),
            TypeKind::Tuple(pack) => {
                let values: Vec<_> =
                    pack.as_pack().unwrap_or(&[]).iter().map(|&element| self.take(element, rest, span)).collect();
                return self.node(ExprKind::Aggregate(self.arena.slice(&values)), ty, span);
            }
            _ => return self.take(ty, rest, span),
        };
        let count = length.and_then(Ty::as_int);
        let mut values = Vec::new();
        while !rest.is_empty() && count.is_none_or(|count| (values.len() as i64) < count) {
            let before = rest.len();
            values.push(self.take(element, rest, span));
            if count.is_none() && rest.len() == before {
                break;
            }
        }
        match (length, count) {
            (None, _) => {
                let length = self.int(values.len() as i64);
                ty = self.intern(TypeKind::Array(values.first().map_or(element, |first| first.ty), Some(length)));
            }
            (_, Some(count @ ..=MAX_PADDED_LENGTH)) => {
                values.resize(count.max(0) as usize, self.default_value(element, span))
            }
            (_, Some(_)) => self.report(Diagnostic::limit(
                span,
                format!("a list can fill an array of at most {MAX_PADDED_LENGTH} elements"),
            )),
            (_, None) => {
                return self.fail(
                    30501,
                    span,
                    format!("a list cannot fill `{}`, whose length is not known here", self.type_name(ty)),
                );
            }
        }
        self.node(ExprKind::Aggregate(self.arena.slice(&values)), ty, span)
    }

    fn fill_struct(&mut self, named: DeclRef<'a>, rest: &mut &[&'a Expr<'a>], span: Span) -> &'a Expr<'a> {
        let mut given = Vec::new();
        for &id in self.fields(named) {
            if !rest.is_empty() {
                let ty = self.type_of(DeclRef { id, ..named });
                given.push((id, self.take(ty, rest, span)));
            }
        }
        self.struct_value(named, &given, span)
    }
}
