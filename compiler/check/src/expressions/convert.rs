//! Conversions. One function both builds a conversion and says what it costs, so overload resolution and the tree cannot
//! disagree.

use crate::decl::{Constraint, DeclRef};
use crate::tree::{Expr, ExprKind};
use crate::{Checker, Scalar, ScalarKind, Ty, TypeKind};
use slangpad_source::{Diagnostic, Span};
use slangpad_syntax::ast::{self, ModifierKind};

/// The costs by which overloads are ranked. They add up over a call's arguments.
pub(crate) mod cost {
    pub const ONE_VECTOR_TO_SCALAR: u32 = 1;
    pub const SCALAR_TO_VECTOR: u32 = 2;
    pub const MATRIX_LAYOUT: u32 = 5;
    pub const SCALAR_TO_MATRIX: u32 = 10;
    pub const DEREFERENCE: u32 = 10;
    pub const POINTER_ACCESS: u32 = 20;
    pub const LITERAL_IN_RANGE: u32 = 23;
    pub const UNSIZED_ARRAY: u32 = 30;
    pub const LITERAL_TO_UNSIGNED: u32 = 32;
    pub const TO_SUPERTYPE: u32 = 50;
    pub const LITERAL_TO_SIGNED: u32 = 81;
    pub const BOOL_TO_INT: u32 = 120;
    pub const PROMOTION: u32 = 150;
    pub const UNSIGNED_TO_WIDER_SIGNED: u32 = 200;
    pub const SIGNED_TO_UNSIGNED: u32 = 250;
    pub const UNSIGNED_TO_SIGNED: u32 = 300;
    pub const INTEGER_TO_FLOAT: u32 = 400;
    pub const INTEGER_TO_HALF: u32 = 500;
    pub const USER_DEFINED: u32 = 500;
    /// Added when the converted value has to be converted back and stored.
    pub const WRITE_BACK: u32 = 800;
    pub const LOSSY: u32 = 900;
}

type Converted<'a> = Option<(&'a Expr<'a>, u32)>;

impl<'a> Checker<'a> {
    /// Whether it is a scalar, or a generic parameter that can only be one.
    pub(crate) fn is_numeric(&mut self, ty: Ty<'a>) -> bool {
        ty.as_scalar().is_some() || (ty.is_abstract() && self.conforms_to_library(ty, "__BuiltinType"))
    }

    /// `value` as a `to`, with the cost. `explicit` allows what only a cast does, short of calling constructors.
    pub(crate) fn convert(&mut self, value: &'a Expr<'a>, to: Ty<'a>, explicit: bool) -> Converted<'a> {
        let (from, span) = (value.ty, value.span);
        if from == to {
            return Some((value, 0));
        }
        let converted = |checker: &Self, cost| Some((checker.node(ExprKind::Convert(value), to, span), cost));
        if from.is_error() || to.is_error() {
            return Some((self.error_expr(span), 0));
        }
        if let Some(cost) = self.numeric_cost(value, to, explicit) {
            return converted(self, cost);
        }
        if self.same_type(from, to) {
            return converted(self, 0);
        }
        match (from.kind(), to.kind(), value.kind) {
            (TypeKind::InitializerList, _, ExprKind::Aggregate(elements)) => {
                self.attempt(|checker| (checker.initialize(to, elements, span), cost::TO_SUPERTYPE))
            }
            (TypeKind::None, TypeKind::Optional(_), _) | (TypeKind::NullPointer, TypeKind::Pointer { .. }, _) => {
                Some((self.node(ExprKind::Zero, to, span), cost::PROMOTION))
            }
            (_, TypeKind::Void, _) if explicit => converted(self, 0),
            (TypeKind::Array(a, Some(_)), TypeKind::Array(b, None), _) if a == b => {
                converted(self, cost::UNSIZED_ARRAY)
            }
            (TypeKind::Array(a, n), TypeKind::Array(b, m), _) if n == m && self.differ_only_in_layout(a, b) => {
                converted(self, cost::MATRIX_LAYOUT)
            }
            (TypeKind::Pointer { .. }, ..) | (_, TypeKind::Pointer { .. }, _)
                if let Some(cost) = self.pointer_cost(from, to, explicit) =>
            {
                converted(self, cost)
            }
            (_, TypeKind::Optional(inner), _) => {
                self.convert_to_optional(value, to, inner).or_else(|| self.convert_by_constructor(value, to))
            }
            _ if to.is_interface() && self.conforms(from, to) => {
                Some((self.node(ExprKind::ToInterface(value), to, span), cost::TO_SUPERTYPE))
            }
            (_, TypeKind::Opened { .. }, _) if from.is_interface() => {
                Some((self.opened(value), 0)).filter(|(opened, _)| opened.ty == to)
            }
            (_, TypeKind::Interface(_), _) => {
                self.adapt_function(value, to).map(|adapter| (adapter, cost::USER_DEFINED))
            }
            _ => self.convert_declared(value, to, explicit),
        }
    }

    /// The conversions that declarations bring about.
    fn convert_declared(&mut self, value: &'a Expr<'a>, to: Ty<'a>, explicit: bool) -> Converted<'a> {
        let (from, span) = (value.ty, value.span);
        if let Some(id) = self.enum_decl(from)
            && let tag = self.enum_tag(id)
            && (explicit || self.is_unscoped(id) || [Some(tag), Some(Scalar::Bool)].contains(&to.as_scalar()))
        {
            let tag = self.node(ExprKind::Convert(value), self.scalar(tag), span);
            return self.convert(tag, to, explicit).map(|(value, cost)| (value, cost + cost::PROMOTION));
        }
        if let Some(id) = self.enum_decl(to).filter(|_| explicit && from.as_scalar().is_some()) {
            let tag = self.enum_tag(id);
            let (tag, cost) = self.convert(value, self.scalar(tag), true)?;
            return Some((self.node(ExprKind::Convert(tag), to, span), cost));
        }
        if to.as_scalar() == Some(Scalar::Bool) && from.is_abstract() && self.conforms_to_library(from, "__EnumType") {
            return Some((self.node(ExprKind::Convert(value), to, span), cost::LOSSY));
        }
        if to.as_named().is_some()
            && let Some(base) = self.upcast(value, to)
        {
            return Some((base, cost::TO_SUPERTYPE));
        }
        if self.pointee_of_wrapper(from).is_some() {
            let inner = self.dereferenced(value);
            if let Some((value, cost)) = self.convert(inner, to, explicit) {
                return Some((value, cost + cost::DEREFERENCE));
            }
        }
        if from.is_generic() || to.is_generic() {
            let stated = |assumption: &Constraint<'a>| matches!(*assumption, Constraint::Converts { to: a, from: b, implicit } if (a, b) == (to, from) && (implicit || explicit));
            if self.assumptions(from).iter().any(stated) {
                let callee =
                    DeclRef { args: self.list(&[from, to]), ..self.requirement(to, "__IConvertibleFrom", "__init")? };
                let call = ExprKind::Call { callee, derivatives: &[], this: None, args: self.arena.slice(&[value]) };
                return Some((self.node(call, to, span), cost::USER_DEFINED));
            }
        }
        self.convert_by_constructor(value, to)
    }

    fn convert_by_constructor(&mut self, value: &'a Expr<'a>, to: Ty<'a>) -> Converted<'a> {
        // The library gives its own scalars, vectors and matrices no such constructor, so only an extension can.
        if self.context.is_converting || (self.modules.extensions.is_empty() && to.element().as_scalar().is_some()) {
            return None;
        }
        let stated_cost = |checker: &Self, id| {
            let decl = checker.decl(id);
            let mark = [ModifierKind::Keyword, ModifierKind::Attribute]
                .into_iter()
                .find_map(|kind| decl.modifier(kind, "__implicit_conversion"))?;
            Some(if let Some(ast::ExprKind::Integer(cost, _)) = mark.args.first().map(|arg| arg.kind) {
                cost as u32
            } else {
                cost::USER_DEFINED
            })
        };
        let name = self.name("__init");
        let mut constructors = self.members_of(to, name);
        constructors.retain(|constructor| stated_cost(self, constructor.decl.id).is_some());
        if constructors.is_empty() {
            return None;
        }
        let overloads = self.overloads(name, &constructors, None);
        self.context.is_converting = true;
        let chosen = self.choose(&overloads, &[value]).ok();
        self.context.is_converting = false;
        let chosen = chosen?;
        let cost = chosen.cost.saturating_add(stated_cost(self, chosen.callee.id)?.max(1));
        Some((self.attempt(|checker| checker.finish_call(&overloads, chosen, value.span))?, cost))
    }

    /// Between scalars, vectors and matrices.
    fn numeric_cost(&mut self, value: &'a Expr<'a>, to: Ty<'a>, explicit: bool) -> Option<u32> {
        let fits = |from: Ty<'a>, to: Ty<'a>| {
            from == to || (explicit && from.as_int().zip(to.as_int()).is_some_and(|(from, to)| to < from))
        };
        let shape = match (value.ty.kind(), to.kind()) {
            (TypeKind::Vector(_, from), TypeKind::Vector(_, to)) if fits(from, to) => 0,
            (
                TypeKind::Matrix { rows, columns, layout, .. },
                TypeKind::Matrix { rows: to_rows, columns: to_columns, layout: to_layout, .. },
            ) => (fits(rows, to_rows) && fits(columns, to_columns)).then_some(if layout == to_layout {
                0
            } else {
                cost::MATRIX_LAYOUT
            })?,
            (TypeKind::Vector(element, length), _) if length.as_int() == Some(1) && !to.is_interface() => {
                let only = self.node(ExprKind::Convert(value), element, value.span);
                let is_plain = matches!(to.kind(), TypeKind::Vector(..) | TypeKind::Matrix { .. })
                    || to == element
                    || self.is_numeric(to);
                let cost =
                    if to == element { 0 } else { is_plain.then(|| self.numeric_cost(only, to, explicit))?? };
                return Some(cost + cost::ONE_VECTOR_TO_SCALAR);
            }
            (TypeKind::Vector(..) | TypeKind::Matrix { .. }, _) => return None,
            (_, TypeKind::Vector(..)) => cost::SCALAR_TO_VECTOR,
            (_, TypeKind::Matrix { .. }) => cost::SCALAR_TO_MATRIX,
            _ => 0,
        };
        // Vectors and matrices convert by element even where that is generic.
        Some(shape + self.element_cost(value, to.element(), explicit || value.ty.element() != value.ty)?)
    }

    fn element_cost(&mut self, value: &'a Expr<'a>, to: Ty<'a>, explicit: bool) -> Option<u32> {
        let from = value.ty.element();
        let literal = if let ExprKind::Int(literal) = value.kind { literal.as_int() } else { None };
        match (from.as_scalar(), to.as_scalar()) {
            _ if from == to => Some(0),
            (Some(from), Some(to))
                if from.is_integer()
                    && to.is_integer()
                    && literal.is_some_and(|n| to.wrap(n) == n && (n >= 0 || from.kind() == to.kind())) =>
            {
                Some(
                    match (from.kind(), to.kind()) {
                        (ScalarKind::Signed, ScalarKind::Unsigned) => cost::LITERAL_TO_UNSIGNED,
                        (ScalarKind::Unsigned, ScalarKind::Signed) => cost::LITERAL_TO_SIGNED,
                        _ => cost::LITERAL_IN_RANGE,
                    } + from.conversion_cost(to) / cost::PROMOTION,
                )
            }
            (Some(from), Some(to)) => Some(from.conversion_cost(to)),
            _ if !(from.is_abstract() || to.is_abstract()) || !self.is_numeric(from) || !self.is_numeric(to) => None,
            _ => (explicit || literal.is_some() || matches!(value.kind, ExprKind::Float(_))).then_some(cost::LOSSY),
        }
    }

    fn pointer_cost(&mut self, from: Ty<'a>, to: Ty<'a>, explicit: bool) -> Option<u32> {
        match (from.kind(), to.kind()) {
            (
                TypeKind::Pointer { pointee, access, space },
                TypeKind::Pointer { pointee: target, access: allowed, space: place },
            ) => {
                let narrows = access == allowed || allowed.as_int() == Some(1);
                let cost = if pointee == target { cost::POINTER_ACCESS } else { cost::PROMOTION };
                (explicit || (narrows && space == place && (pointee == target || target.is_void()))).then_some(cost)
            }
            (_, TypeKind::Scalar(Scalar::Bool)) => Some(cost::INTEGER_TO_FLOAT),
            (TypeKind::Scalar(scalar), _) | (_, TypeKind::Scalar(scalar)) => {
                (explicit && scalar.is_integer()).then_some(cost::LOSSY)
            }
            _ => None,
        }
    }

    fn convert_to_optional(&mut self, value: &'a Expr<'a>, to: Ty<'a>, inner: Ty<'a>) -> Converted<'a> {
        let span = value.span;
        let held = match value.ty.kind() {
            TypeKind::Optional(held) if value.ty != inner && self.converts(held, inner, false) => held,
            _ => {
                return self
                    .convert(value, inner, false)
                    .map(|(wrapped, cost)| (self.node(ExprKind::Some(wrapped), to, span), cost + cost::PROMOTION));
            }
        };
        let (first, value) = self.shared(value);
        let (converted, cost) = self.convert(self.node(ExprKind::Unwrap(value), held, span), inner, false)?;
        let then = self.node(ExprKind::Some(converted), to, span);
        let condition = self.node(ExprKind::HasValue(value), self.scalar(Scalar::Bool), span);
        let choice = self.node(
            ExprKind::Conditional { condition, then, otherwise: self.node(ExprKind::Zero, to, span) },
            to,
            span,
        );
        Some((self.after(first, choice), cost + cost::PROMOTION))
    }

    /// `value` as its own type or a struct that it derives from, and so still a place if it was one.
    pub(crate) fn upcast(&mut self, value: &'a Expr<'a>, to: Ty<'a>) -> Option<&'a Expr<'a>> {
        if value.ty == to {
            return Some(value);
        }
        let is_generic_derived = value.ty.is_abstract() && to.as_named().is_some() && self.conforms(value.ty, to);
        if self.same_type(value.ty, to) || self.differ_only_in_layout(value.ty, to) || is_generic_derived {
            return Some(self.node(ExprKind::Convert(value), to, value.span));
        }
        let named = value.ty.as_named().filter(|named| self.base_struct(named.id).is_some())?;
        let field = DeclRef { id: *self.fields(named).first()?, ..named };
        let base = self.field(value, field, value.span);
        self.deeper(41001, value.span, |checker| checker.upcast(base, to))?
    }

    pub(crate) fn converts(&mut self, from: Ty<'a>, to: Ty<'a>, explicit: bool) -> bool {
        let value = self.node(ExprKind::Current, from, Span::NOWHERE);
        match explicit {
            true => self.attempt(|checker| checker.cast(value, to, Span::NOWHERE)).is_some(),
            false => self.convert(value, to, false).is_some(),
        }
    }

    /// Converts implicitly, or reports that it cannot.
    pub(crate) fn coerce(&mut self, value: &'a Expr<'a>, to: Ty<'a>) -> &'a Expr<'a> {
        if let (TypeKind::InitializerList, ExprKind::Aggregate(elements)) = (value.ty.kind(), value.kind) {
            return self.initialize(to, elements, value.span);
        }
        if let Some((converted, _)) = self.convert(value, to, false) {
            self.warn_if_lossy(converted);
            return converted;
        }
        self.report_mismatch(value, to);
        self.error_expr(value.span)
    }

    pub(super) fn report_mismatch(&mut self, value: &'a Expr<'a>, to: Ty<'a>) {
        let (wanted, found) = (self.type_name(to), self.type_name(value.ty));
        let diagnostic = Diagnostic::error(30019, value.span, format!("expected `{wanted}`, but this is `{found}`"));
        let diagnostic = match (value.ty.kind(), to.kind()) {
            (TypeKind::Vector(..), TypeKind::Vector(..) | TypeKind::Scalar(_)) => {
                diagnostic.help("choose components with a swizzle such as `.xy`, or add some with a constructor")
            }
            _ if to.is_interface() => diagnostic.help(format!("`{found}` does not conform to `{wanted}`")),
            _ if self.convert(value, to, true).is_some() => diagnostic.help(format!("convert it with `{wanted}(...)`")),
            _ => diagnostic,
        };
        self.report(diagnostic);
    }

    pub(super) fn warn_if_lossy(&mut self, converted: &'a Expr<'a>) {
        let ExprKind::Convert(value) = converted.kind else { return };
        let (Some(from), Some(to)) = (value.ty.element().as_scalar(), converted.ty.element().as_scalar()) else {
            return;
        };
        let is_literal =
            matches!(value.kind, ExprKind::Int(_)) || (to.is_float() && matches!(value.kind, ExprKind::Float(_)));
        if to != Scalar::Bool && from.conversion_cost(to) >= cost::LOSSY && !is_literal && converted.span == value.span
        {
            self.warn(
                30081,
                value.span,
                format!(
                    "converting `{}` to `{}` can lose information; cast it to say that you mean to",
                    from.name(),
                    to.name()
                ),
            );
        }
    }

    /// The type that two values are both converted to when they must be alike.
    pub(crate) fn common_type(&mut self, a: Ty<'a>, b: Ty<'a>) -> Option<Ty<'a>> {
        if let (Some(shape), Some(x), Some(y)) =
            (self.common_shape(a, b), a.element().as_scalar(), b.element().as_scalar())
        {
            return Some(self.with_element(shape, self.scalar(x.join(y))));
        }
        match (a.kind(), b.kind()) {
            _ if self.converts(b, a, false) => Some(a),
            _ if self.converts(a, b, false) => Some(b),
            (TypeKind::None, _) => Some(self.intern(TypeKind::Optional(b))),
            (_, TypeKind::None) => Some(self.intern(TypeKind::Optional(a))),
            _ => None,
        }
    }

    /// Whichever of the two has the shape that an element-wise operation on them has.
    pub(super) fn common_shape(&self, a: Ty<'a>, b: Ty<'a>) -> Option<Ty<'a>> {
        match (a.kind(), b.kind()) {
            (TypeKind::Matrix { rows, columns, .. }, TypeKind::Matrix { rows: r, columns: c, .. }) => {
                ((rows, columns) == (r, c)).then_some(a)
            }
            (TypeKind::Vector(_, n), TypeKind::Vector(_, m)) if n == m || m.as_int() == Some(1) => Some(a),
            (TypeKind::Vector(_, n), TypeKind::Vector(..)) => (n.as_int() == Some(1)).then_some(b),
            _ if b.element() == b => Some(a),
            _ => (a.element() == a).then_some(b),
        }
    }
}
