//! Operators. Those on scalars, vectors, matrices, enums and pointers are worked out directly; only other operands, or a
//! program's own operators, go through overload resolution.

use super::Term;
use crate::names::Candidates;
use crate::tree::{Expr, ExprKind};
use crate::{Checker, Scalar, Ty, TypeKind};
use slangpad_source::{Diagnostic, Span};
use slangpad_syntax::ast::{self, BinaryOp, UnaryOp};

impl<'a> Checker<'a> {
    pub(super) fn binary_term(
        &mut self,
        op: BinaryOp,
        left: &'a ast::Expr<'a>,
        right: &'a ast::Expr<'a>,
        at: Span,
    ) -> Term<'a> {
        match self.term(left) {
            Term::Type(ty) if op == BinaryOp::BitAnd => {
                let other = self.resolve_type(right);
                Term::Type(self.conjunction(ty, other))
            }
            term => {
                let (left, right) = (self.as_value(term, left.span), self.value(right));
                Term::Value(self.binary(op, left, right, at))
            }
        }
    }

    pub(crate) fn binary(&mut self, op: BinaryOp, left: &'a Expr<'a>, right: &'a Expr<'a>, span: Span) -> &'a Expr<'a> {
        let built_in = self.built_in_binary(op, left, right, span);
        self.operator(op.spelling(), &[left, right], built_in, None, span)
    }

    /// The built-in meaning, unless there is none or the program declares one that fits better. `fixity` keeps prefix
    /// and postfix operators apart.
    fn operator(
        &mut self,
        spelling: &str,
        args: &[&'a Expr<'a>],
        built_in: Option<&'a Expr<'a>>,
        fixity: Option<&str>,
        span: Span,
    ) -> &'a Expr<'a> {
        match built_in {
            Some(value) if !self.modules.declares_operators => return value,
            _ if args.iter().any(|arg| arg.ty.is_error()) => return self.error_expr(span),
            _ => {}
        }
        // What numbers cannot do by themselves they must not do by way of the library's interfaces either.
        let is_numbers = args.iter().all(|arg| arg.ty.element().as_scalar().is_some());
        if let Some(call) =
            self.declared_operator(spelling, args, built_in.is_some(), is_numbers, fixity, span).or(built_in)
        {
            return call;
        }
        let types: Vec<_> = args.iter().map(|arg| format!("`{}`", self.type_name(arg.ty))).collect();
        let diagnostic =
            Diagnostic::error(39999, span, format!("there is no `{spelling}` for {}", types.join(" and ")));
        let has_matrix = args.iter().any(|arg| matches!(arg.ty.kind(), TypeKind::Matrix { .. }));
        self.report(if spelling == "*" && has_matrix {
            diagnostic.help("`*` works element by element; the matrix product is `mul(a, b)`")
        } else {
            diagnostic
        });
        self.error_expr(span)
    }

    fn declared_operator(
        &mut self,
        spelling: &str,
        args: &[&'a Expr<'a>],
        has_built_in: bool,
        is_numbers: bool,
        fixity: Option<&str>,
        span: Span,
    ) -> Option<&'a Expr<'a>> {
        let name = self.name(spelling);
        // A prefix and a postfix operator may take the same argument, so both must be found.
        let mut found = self.lookup_called(name, &super::call::types_of(if fixity.is_some() { &[] } else { args }));
        for arg in args.iter().filter(|_| !has_built_in) {
            let members = self.members_of(arg.ty, name);
            found.extend(
                members
                    .into_iter()
                    .filter(|member| found.iter().all(|known| known.decl != member.decl))
                    .collect::<Candidates<'a>>(),
            );
        }
        found.retain(|candidate| {
            let (id, decl) = (candidate.decl.id, self.decl(candidate.decl.id));
            let may_override = self.overload_rank(id) > 0 || (!self.is_library(id) && decl.params.is_empty());
            decl.kind.is_callable()
                && decl.has_keyword("__postfix") == (fixity == Some("__postfix"))
                && (may_override || !(has_built_in || is_numbers && self.is_library(id)))
        });
        let (methods, functions): (Candidates<'a>, Candidates<'a>) =
            found.into_iter().partition(|candidate| self.signature(candidate.decl.id).this.is_some());
        for (candidates, this, args) in [(methods, Some(args[0]), &args[1..]), (functions, None, args)] {
            let overloads = self.overloads(name, &candidates, this);
            match self.choose(&overloads, args) {
                Ok(fit)
                    if !has_built_in
                        || fit.cost < super::cost::SCALAR_TO_VECTOR
                        || (fit.cost == super::cost::MATRIX_LAYOUT) =>
                {
                    return Some(self.finish_call(&overloads, fit, span));
                }
                _ => {}
            }
        }
        None
    }

    /// What an operand counts as: the contents of a constant buffer, or the number behind an enum.
    fn plain_operand(&mut self, operand: &'a Expr<'a>) -> &'a Expr<'a> {
        let TypeKind::Named(_) = operand.ty.kind() else { return operand };
        match self.enum_decl(operand.ty).map(|id| self.enum_tag(id)) {
            Some(tag) => self.converted(operand, self.scalar(tag)),
            None => self.dereferenced(operand),
        }
    }

    fn converted(&mut self, value: &'a Expr<'a>, ty: Ty<'a>) -> &'a Expr<'a> {
        if value.ty == ty { value } else { self.node(ExprKind::Convert(value), ty, value.span) }
    }

    fn is_floating(&mut self, element: Ty<'a>) -> bool {
        element.as_scalar().map_or_else(|| !self.conforms_to_library(element, "__BuiltinLogicalType"), Scalar::is_float)
    }

    fn built_in_binary(
        &mut self,
        op: BinaryOp,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
        span: Span,
    ) -> Option<&'a Expr<'a>> {
        use BinaryOp::*;
        let (is_bitwise, is_shift) = (matches!(op, BitAnd | BitOr | BitXor), matches!(op, ShiftLeft | ShiftRight));
        if let Some(id) = self.enum_decl(left.ty).filter(|_| left.ty == right.ty && (is_bitwise || op.is_comparison()))
        {
            let tag = self.enum_tag(id);
            let [a, b] = [left, right].map(|operand| self.converted(operand, self.scalar(tag)));
            let value = self.built_in_binary(op, a, b, span)?;
            return Some(if is_bitwise { self.converted(value, left.ty) } else { value });
        }
        let (left, right) = (self.plain_operand(left), self.plain_operand(right));
        let (a, b) = (left.ty.element(), right.ty.element());
        if !self.is_numeric(a) || !self.is_numeric(b) {
            return self.reference_binary(op, left, right, span);
        }
        let (shape, truth) = (self.common_shape(left.ty, right.ty)?, self.scalar(Scalar::Bool));
        if (is_bitwise || is_shift) && (self.is_floating(a) || self.is_floating(b)) {
            return None;
        }
        if op.is_comparison() && left.ty == right.ty && left.ty != a && a.is_abstract() && self.compares_whole(op, a) {
            return None;
        }
        let element = match (a.as_scalar(), b.as_scalar()) {
            _ if matches!(op, And | Or) => truth,
            (Some(Scalar::Bool), _) if is_shift => self.scalar(Scalar::Int),
            _ if is_shift => a,
            (Some(Scalar::Bool), Some(Scalar::Bool)) if !is_bitwise && !matches!(op, Equal | NotEqual) => {
                self.scalar(Scalar::Int)
            }
            (Some(a), Some(b)) => self.scalar(a.join(b)),
            // A literal takes the generic type; otherwise only a vector or matrix gives its elements up.
            _ if a == b
                || matches!(right.kind, ExprKind::Int(_) | ExprKind::Float(_))
                    && right.ty == b
                    && b.as_scalar().is_some()
                    && left.ty == a =>
            {
                a
            }
            _ if matches!(left.kind, ExprKind::Int(_) | ExprKind::Float(_))
                && a.as_scalar().is_some()
                && right.ty == b =>
            {
                b
            }
            (Some(_), None) if right.ty != b => a,
            (None, Some(_)) if left.ty != a => b,
            _ => return None,
        };
        let ty = self.with_element(shape, element);
        let count = if is_shift && b != truth { self.with_element(shape, b) } else { ty };
        let (left, right) = (self.converted(left, ty), self.converted(right, count));
        let result = if op.is_comparison() { self.with_element(shape, truth) } else { ty };
        Some(self.node(ExprKind::Binary { op, left, right }, result, span))
    }

    /// Whether two vectors of a generic element are compared through `IComparable`, giving one `bool`, as slangc's overloads
    /// have it.
    fn compares_whole(&mut self, op: BinaryOp, element: Ty<'a>) -> bool {
        !self.is_library(self.context.scope)
            && (self.conforms_to_library(element, "__BuiltinFloatingPointType")
                || matches!(op, BinaryOp::Equal | BinaryOp::NotEqual)
                    && self.conforms_to_library(element, "__BuiltinIntegerType"))
    }

    /// Pointer arithmetic, and comparisons with `nullptr` and `none`.
    fn reference_binary(
        &mut self,
        op: BinaryOp,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
        span: Span,
    ) -> Option<&'a Expr<'a>> {
        let truth = self.scalar(Scalar::Bool);
        match (left.ty.kind(), right.ty.kind(), op) {
            (TypeKind::None, TypeKind::Optional(_), _)
            | (TypeKind::Scalar(_), TypeKind::Pointer { .. }, BinaryOp::Add) => {
                self.reference_binary(op, right, left, span)
            }
            (TypeKind::Optional(_), TypeKind::None, BinaryOp::Equal | BinaryOp::NotEqual) => {
                let operand = self.node(ExprKind::HasValue(left), truth, span);
                Some(if op == BinaryOp::NotEqual {
                    operand
                } else {
                    self.node(ExprKind::Unary { op: UnaryOp::Not, operand }, truth, span)
                })
            }
            (TypeKind::Pointer { .. }, TypeKind::Scalar(offset), BinaryOp::Add | BinaryOp::Subtract)
                if offset.is_integer() =>
            {
                Some(self.node(ExprKind::Binary { op, left, right }, left.ty, span))
            }
            (TypeKind::Pointer { .. }, ..) | (_, TypeKind::Pointer { .. }, _) if op.is_comparison() => {
                let ty = self.common_type(left.ty, right.ty)?;
                let (left, right) = (self.coerce(left, ty), self.coerce(right, ty));
                Some(self.node(ExprKind::Binary { op, left, right }, truth, span))
            }
            _ => None,
        }
    }

    pub(crate) fn unary(&mut self, op: UnaryOp, operand: &'a Expr<'a>, span: Span) -> &'a Expr<'a> {
        use UnaryOp::*;
        let built_in = match op {
            AddressOf => {
                self.require_addressable(operand);
                return self.address_of(operand, span);
            }
            PreIncrement | PreDecrement | PostIncrement | PostDecrement
                if operand.ty.element().as_scalar() == Some(Scalar::Bool) || self.enum_decl(operand.ty).is_some() =>
            {
                None
            }
            Dereference => Some(self.dereferenced(operand)).filter(|pointee| !std::ptr::eq(*pointee, operand)),
            PreIncrement | PreDecrement | PostIncrement | PostDecrement => {
                let one = self.integer(1, Scalar::Int, span);
                let step = if matches!(op, PreIncrement | PostIncrement) { BinaryOp::Add } else { BinaryOp::Subtract };
                let sum = self.built_in_binary(step, self.node(ExprKind::Current, operand.ty, span), one, span);
                sum.map(|sum| self.update(operand, sum, matches!(op, PostIncrement | PostDecrement), span))
            }
            _ => self.built_in_unary(op, operand, span),
        };
        if op == Dereference
            && built_in.is_none()
            && !operand.ty.is_error()
            && self.lookup(self.name("*")).iter().all(|found| self.is_library(found.decl.id))
        {
            return self.fail(30101, span, format!("`{}` is not a pointer", self.type_name(operand.ty)));
        }
        self.operator(
            op.spelling(),
            &[operand],
            built_in,
            matches!(op, PostIncrement | PostDecrement).then_some("__postfix"),
            span,
        )
    }

    fn built_in_unary(&mut self, op: UnaryOp, operand: &'a Expr<'a>, span: Span) -> Option<&'a Expr<'a>> {
        let truth = self.scalar(Scalar::Bool);
        if let Some(id) = self.enum_decl(operand.ty).filter(|_| matches!(op, UnaryOp::BitNot | UnaryOp::Not)) {
            let tag = self.enum_tag(id);
            let number = self.converted(operand, self.scalar(tag));
            let value = self.built_in_unary(op, number, span)?;
            return Some(if op == UnaryOp::Not { value } else { self.converted(value, operand.ty) });
        }
        let operand = self.plain_operand(operand);
        let element = match (op, operand.kind, operand.ty.element()) {
            (UnaryOp::Not, _, element)
                if matches!(element.kind(), TypeKind::Pointer { .. }) || self.is_numeric(element) =>
            {
                truth
            }
            (.., element) if !self.is_numeric(element) || (op == UnaryOp::BitNot && self.is_floating(element)) => {
                return None;
            }
            (UnaryOp::BitNot, _, element) if element == truth => {
                return self.built_in_unary(UnaryOp::Not, operand, span);
            }
            (.., element) if element == truth => self.scalar(Scalar::Int),
            // A negative number is a literal too.
            (UnaryOp::Negate, ExprKind::Float(value), ty) => return Some(self.node(ExprKind::Float(-value), ty, span)),
            (UnaryOp::Negate, ExprKind::Int(value), ty)
                if let (Some(value), Some(scalar)) = (value.as_int(), ty.as_scalar()) =>
            {
                return Some(self.integer(value.wrapping_neg(), scalar, span));
            }
            (.., element) => element,
        };
        let ty = self.with_element(operand.ty, element);
        let operand = self.converted(operand, ty);
        Some(self.node(ExprKind::Unary { op, operand }, ty, span))
    }

    fn update(&mut self, target: &'a Expr<'a>, value: &'a Expr<'a>, gives_old: bool, span: Span) -> &'a Expr<'a> {
        self.require_mutable(target, 30047, "this changes its operand, but");
        let value =
            self.convert(value, target.ty, false).map_or_else(|| self.coerce(value, target.ty), |(value, _)| value);
        self.node(ExprKind::Update { target, value, gives_old }, target.ty, span)
    }

    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: &'a Expr<'a>,
        value: &'a Expr<'a>,
        span: Span,
    ) -> &'a Expr<'a> {
        let may_be_declared = match op {
            Some(_) => target.ty.as_named().is_some() || target.ty.is_abstract() || self.modules.declares_operators,
            None => self.as_library_type(target.ty, "Atomic").is_some(),
        };
        if may_be_declared {
            let (spelling, is_built_in) =
                ([op.map_or("", BinaryOp::spelling), "="].concat(), self.is_numeric(target.ty.element()));
            if let Some(call) =
                self.declared_operator(&spelling, &[target, value], is_built_in, is_built_in, None, span)
            {
                return call;
            }
        }
        let Some(op) = op else { return self.assign(target, value, span) };
        // The operand takes the target's type first, so `i *= 0.5` multiplies by zero.
        let is_plain = !matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
            && target.ty.element().as_scalar().is_some()
            && value.ty.element().as_scalar().is_some();
        let value = match is_plain && target.ty.element() != self.scalar(Scalar::Bool) {
            true => {
                let ty = self.with_element(value.ty, target.ty.element());
                self.coerce(value, ty)
            }
            false => value,
        };
        let (current, is_number) = (self.node(ExprKind::Current, target.ty, span), target.ty.as_scalar().is_some());
        let result = match self.attempt(|checker| checker.binary(op, current, value, span)) {
            Some(result) => result,
            None if is_number && value.ty.as_scalar().is_none() => self.coerce(value, target.ty),
            None => self.binary(op, current, value, span),
        };
        self.update(target, result, false, span)
    }

    pub(super) fn conditional(
        &mut self,
        condition: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
        span: Span,
    ) -> &'a Expr<'a> {
        let [then, otherwise] =
            if then.ty == otherwise.ty { [then, otherwise] } else { [then, otherwise].map(|arm| self.closed(arm)) };
        let ty = match (then.kind, otherwise.kind) {
            (_, ExprKind::Int(_) | ExprKind::Float(_)) if then.ty.element().is_abstract() => Some(then.ty),
            (ExprKind::Int(_) | ExprKind::Float(_), _) if otherwise.ty.element().is_abstract() => Some(otherwise.ty),
            _ if then.ty.kind() == TypeKind::InitializerList => Some(otherwise.ty).filter(|&ty| ty != then.ty),
            _ if otherwise.ty.kind() == TypeKind::InitializerList => Some(then.ty),
            _ => self.common_type(then.ty, otherwise.ty),
        };
        let Some(mut ty) = ty else {
            let (a, b) = (self.type_name(then.ty), self.type_name(otherwise.ty));
            return self.fail(
                39999,
                span,
                format!("the two sides of `?:` are `{a}` and `{b}`, which have no type in common"),
            );
        };
        let test = self.with_element(condition.ty, self.scalar(Scalar::Bool));
        if test.element() != test {
            ty = self.with_element(test, ty.element());
        }
        let (condition, then, otherwise) =
            (self.coerce(condition, test), self.coerce(then, ty), self.coerce(otherwise, ty));
        self.node(ExprKind::Conditional { condition, then, otherwise }, ty, span)
    }

    /// A value whose type was taken from an interface value, as an interface value again.
    pub(crate) fn closed(&mut self, value: &'a Expr<'a>) -> &'a Expr<'a> {
        match value.ty.kind() {
            TypeKind::Opened { interface, .. } => self.node(ExprKind::ToInterface(value), interface, value.span),
            _ => value,
        }
    }
}
