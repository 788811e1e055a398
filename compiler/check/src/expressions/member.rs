//! Members, swizzles and indexing.

use super::Term;
use crate::decl::DeclRef;
use crate::tree::{Expr, ExprKind};
use crate::{Checker, Scalar, Ty, TypeKind};
use slangpad_source::{Diagnostic, Span};
use slangpad_syntax::ast;
use slangpad_syntax::name::Name;

fn vector_components(text: &str) -> Option<Vec<u8>> {
    let place = |letter| ["xyzw", "rgba", "stpq"].iter().find_map(|set| set.find(letter)).map(|index| index as u8);
    text.chars().map(place).collect::<Option<Vec<_>>>().filter(|components| (1..=4).contains(&components.len()))
}

/// `_m01_m10` counts from 0, and `_12_21` from 1.
fn matrix_components(text: &str) -> Option<Vec<(u8, u8)>> {
    let component = |part: &str| match *part.as_bytes() {
        [b'm', row @ b'0'..=b'3', column @ b'0'..=b'3'] => Some((row - b'0', column - b'0')),
        [row @ b'1'..=b'4', column @ b'1'..=b'4'] => Some((row - b'1', column - b'1')),
        _ => None,
    };
    let components = text.strip_prefix('_')?.split('_').map(component).collect::<Option<Vec<_>>>()?;
    (components.len() <= 4 && [0, components.len()].contains(&text.matches('m').count())).then_some(components)
}

fn is_within(index: u8, length: Ty<'_>) -> bool {
    length.as_int().is_none_or(|length| i64::from(index) < length)
}

impl<'a> Checker<'a> {
    pub(super) fn member_term(&mut self, base: &'a ast::Expr<'a>, name: ast::Ident<'a>) -> Term<'a> {
        let ast::Ident { name, span } = name;
        match self.term(base) {
            Term::Namespace(parts) => {
                let found = self.lookup_in(parts, name, 0);
                if !found.is_empty() {
                    return self.term_for(name, &found, None, span);
                }
                let message = format!("the namespace `{}` has no `{name}`", self.decl(parts[0]).name);
                let choices = |checker: &mut Self| parts.iter().flat_map(|&part| checker.names_in(part)).collect();
                self.report_misspelling(Diagnostic::error(30027, span, message), name.as_str(), choices);
                Term::Value(self.error_expr(span))
            }
            term @ Term::Value(_) => {
                let value = self.as_value(term, base.span);
                self.member_of_value(value, name, span)
            }
            term => {
                let ty = self.as_type(term, base.span);
                self.declared_member(ty, None, name, span)
            }
        }
    }

    pub(crate) fn member_of_value(&mut self, base: &'a Expr<'a>, name: Name<'a>, span: Span) -> Term<'a> {
        let leads_on = matches!(base.ty.kind(), TypeKind::Pointer { .. }) || self.pointee_of_wrapper(base.ty).is_some();
        if leads_on && self.members_of(base.ty, name).is_empty() {
            let inner = self.dereferenced(base);
            return self.member_of_value(inner, name, span);
        }
        if let Some(member) = self.built_in_member(base, name, span) {
            return Term::Value(member);
        }
        let base = self.opened(base);
        self.declared_member(base.ty, Some(base), name, span)
    }

    fn declared_member(&mut self, ty: Ty<'a>, this: Option<&'a Expr<'a>>, name: Name<'a>, span: Span) -> Term<'a> {
        let found = self.members_of(ty, name);
        if !found.is_empty() {
            return self.term_for(name, &found, this, span);
        }
        if name.as_str() == "This" {
            return Term::Type(ty);
        }
        if !ty.is_error() && !name.as_str().is_empty() {
            self.context.frame.guards.push(ty);
            let is_optional = !self.members_of(ty, name).is_empty();
            self.context.frame.guards.pop();
            let owner = self.type_name(if let TypeKind::Opened { interface, .. } = ty.kind() { interface } else { ty });
            let diagnostic = match is_optional {
                true => Diagnostic::error(
                    30403,
                    span,
                    format!("`{owner}` has `{name}` only if its optional constraint holds; test that with `is`"),
                ),
                false
                    if matches!(ty.kind(), TypeKind::Tuple(_))
                        && name.as_str().trim_start_matches('_').starts_with(char::is_numeric) =>
                {
                    Diagnostic::error(30052, span, format!("`{owner}` has no elements `{name}`; they count from `_0`"))
                }
                false => Diagnostic::error(30027, span, format!("`{owner}` has no member `{name}`")),
            };
            self.report_misspelling(diagnostic, name.as_str(), |checker| checker.member_names(ty));
        }
        Term::Value(self.error_expr(span))
    }

    pub(crate) fn field(&mut self, base: &'a Expr<'a>, field: DeclRef<'a>, span: Span) -> &'a Expr<'a> {
        let ty = self.type_of(field);
        self.node(ExprKind::Field { base, field }, ty, span)
    }

    /// What a pointer or a constant buffer leads to; any other value is itself.
    pub(crate) fn dereferenced(&mut self, value: &'a Expr<'a>) -> &'a Expr<'a> {
        let pointee = if let TypeKind::Pointer { pointee, .. } = value.ty.kind() {
            Some(pointee)
        } else {
            self.pointee_of_wrapper(value.ty)
        };
        pointee.map_or(value, |pointee| self.node(ExprKind::Dereference(value), pointee, value.span))
    }

    /// The concrete value inside an interface value; any other value is itself. One variable always opens as one type.
    pub(crate) fn opened(&mut self, value: &'a Expr<'a>) -> &'a Expr<'a> {
        if !value.ty.is_interface() {
            return value;
        }
        let known =
            self.context.frame.opened.iter().find(|(known, _)| known.is_same_variable(value)).map(|&(_, tag)| tag);
        let tag = known.unwrap_or_else(|| self.new_local(self.name("tag"), value.ty, true, value.span));
        if known.is_none() && value.is_same_variable(value) {
            self.context.frame.opened.push((value, tag));
            self.context.frame.locals[tag.0 as usize].opens = Some(value);
        }
        self.typed(ExprKind::Open { value, tag }, TypeKind::Opened { interface: value.ty, tag }, value.span)
    }

    pub(crate) fn built_in_member(&mut self, base: &'a Expr<'a>, name: Name<'a>, span: Span) -> Option<&'a Expr<'a>> {
        let text = name.as_str();
        let (kind, count) = match base.ty.kind() {
            TypeKind::Optional(_) if text == "hasValue" => {
                return Some(self.node(ExprKind::HasValue(base), self.scalar(Scalar::Bool), span));
            }
            TypeKind::Optional(value) if text == "value" => {
                return Some(self.node(ExprKind::Unwrap(base), value, span));
            }
            TypeKind::Tuple(pack) => return self.tuple_swizzle(base, pack, text, span),
            TypeKind::Pack(_) => return self.tuple_swizzle(base, base.ty, text, span),
            TypeKind::Matrix { rows, columns, .. } => {
                let components = matrix_components(text)?;
                let fits = components.iter().all(|&(row, column)| is_within(row, rows) && is_within(column, columns));
                (
                    ExprKind::MatrixSwizzle { base, components: self.arena.slice(fits.then_some(&components)?) },
                    components.len(),
                )
            }
            TypeKind::Named(_) => return None,
            kind => {
                let components = vector_components(text)?;
                let length = if let TypeKind::Vector(_, length) = kind {
                    length
                } else {
                    self.is_numeric(base.ty).then(|| self.int(1))?
                };
                let fits = components.iter().all(|&index| is_within(index, length));
                (
                    ExprKind::Swizzle { base, components: self.arena.slice(fits.then_some(&components)?) },
                    components.len(),
                )
            }
        };
        let ty = if count == 1 { base.ty.element() } else { self.vector(base.ty.element(), count) };
        Some(self.node(kind, ty, span))
    }

    fn tuple_swizzle(&mut self, base: &'a Expr<'a>, pack: Ty<'a>, text: &str, span: Span) -> Option<&'a Expr<'a>> {
        let components: Vec<u8> =
            text.strip_prefix('_')?.split('_').map(|index| index.parse().ok()).collect::<Option<_>>()?;
        let TypeKind::Pack(elements) = pack.kind() else { return None };
        let known = &elements[..elements.iter().position(|element| element.is_pack()).unwrap_or(elements.len())];
        let types: Vec<_> =
            components.iter().map(|&index| known.get(usize::from(index)).copied()).collect::<Option<_>>()?;
        let ty = if let [only] = types[..] { only } else { self.tuple(&types) };
        Some(self.node(ExprKind::Swizzle { base, components: self.arena.slice(&components) }, ty, span))
    }

    pub(super) fn index_term(&mut self, base: &'a ast::Expr<'a>, args: &'a [ast::Expr<'a>], span: Span) -> Term<'a> {
        match self.term(base) {
            term @ Term::Value(_) => {
                let (base, args) = (self.as_value(term, base.span), self.values(args));
                Term::Value(self.index(base, &args, span))
            }
            term => {
                let element = self.as_type(term, base.span);
                Term::Type(self.array_type(element, args, span))
            }
        }
    }

    pub(crate) fn index(&mut self, base: &'a Expr<'a>, args: &[&'a Expr<'a>], span: Span) -> &'a Expr<'a> {
        let (element, length) = match (base.ty.kind(), args) {
            (TypeKind::Array(element, length), [_]) => (element, length),
            (TypeKind::Vector(element, length), [_]) => (element, Some(length)),
            (TypeKind::Matrix { element, rows, columns, .. }, [_]) => {
                (self.intern(TypeKind::Vector(element, columns)), Some(rows))
            }
            (TypeKind::Pointer { pointee, .. }, [_]) => (pointee, None),
            _ => return self.subscript(base, args, span),
        };
        let index = match args[0].ty.as_scalar() {
            Some(scalar) if scalar.is_integer() => args[0],
            _ if self.enum_decl(args[0].ty).is_some() || (args[0].ty.is_abstract() && self.is_numeric(args[0].ty)) => {
                self.cast(args[0], self.scalar(Scalar::Int), span)
            }
            _ if self.converts(args[0].ty, self.scalar(Scalar::Int), false)
                || self
                    .members_of(base.ty, self.name("__subscript"))
                    .iter()
                    .all(|found| self.is_library(found.decl.id)) =>
            {
                self.coerce(args[0], self.scalar(Scalar::Int))
            }
            _ => return self.subscript(base, args, span),
        };
        if let (ExprKind::Int(at), Some(length), TypeKind::Array(..)) =
            (index.kind, length.and_then(Ty::as_int), base.ty.kind())
            && let Some(at) = at.as_int().filter(|at| length > 0 && !(0..length).contains(at))
        {
            self.error(30029, span, format!("there is no element {at} in `{}`", self.type_name(base.ty)));
        }
        self.node(ExprKind::Index { base, index }, element, span)
    }

    fn subscript(&mut self, base: &'a Expr<'a>, args: &[&'a Expr<'a>], span: Span) -> &'a Expr<'a> {
        let (base, name) = (self.opened(base), self.name("__subscript"));
        let found = self.members_of(base.ty, name);
        if !found.is_empty() {
            let overloads = self.overloads(name, &found, Some(base));
            self.call_overloads(overloads, args, span)
        } else if self.pointee_of_wrapper(base.ty).is_some() {
            let inner = self.dereferenced(base);
            self.index(inner, args, span)
        } else if base.ty.is_error() {
            base
        } else {
            self.fail(30013, span, format!("a value of `{}` cannot be indexed like this", self.type_name(base.ty)))
        }
    }
}

impl<'a> Expr<'a> {
    /// Whether both are plain paths to one variable, or to one field of it.
    pub(crate) fn is_same_variable(&self, other: &Expr<'a>) -> bool {
        match (self.kind, other.kind) {
            (ExprKind::This, ExprKind::This) => true,
            (ExprKind::Local(a), ExprKind::Local(b)) => a == b,
            (ExprKind::Global(a), ExprKind::Global(b)) => a == b,
            (ExprKind::Dereference(a), ExprKind::Dereference(b)) => a.is_same_variable(b),
            (ExprKind::Field { base: a, field }, ExprKind::Field { base: b, field: other }) => {
                field == other && a.is_same_variable(b)
            }
            _ => false,
        }
    }
}
