//! The forms that look like calls or operators but work on types, packs or functions.

use super::{Overloads, Term};
use crate::tree::{Derivative, Expr, ExprKind};
use crate::{Checker, Operation, Scalar, Ty, TypeKind};
use slangpad_source::{Diagnostic, Span};
use slangpad_syntax::ast;
use slangpad_syntax::name::Name;

/// How many `fwd_diff` and `bwd_diff` may stand around a function. Each at least doubles its parameters.
const MAX_ORDER: usize = 8;

/// The pack that a pack or a tuple holds.
fn pack_in(ty: Ty<'_>) -> Option<Ty<'_>> {
    if let TypeKind::Tuple(pack) = ty.kind() { Some(pack) } else { ty.is_pack().then_some(ty) }
}

impl<'a> Checker<'a> {
    pub(super) fn special_form(&mut self, name: Name<'a>, args: &'a [ast::Expr<'a>], span: Span) -> Option<Term<'a>> {
        Some(Term::Value(match (name.as_str(), args) {
            ("fwd_diff" | "__fwd_diff", [function]) => {
                return Some(self.derivative_term(function, Derivative::Forward));
            }
            ("bwd_diff" | "__bwd_diff", [function]) => {
                return Some(self.derivative_term(function, Derivative::Backward));
            }
            ("static_assert", [condition, message @ ..]) => {
                let condition = self.value(condition);
                let condition = self.coerce(condition, self.scalar(Scalar::Bool));
                let message =
                    if let [ast::Expr { kind: ast::ExprKind::String(text), .. }] = message { text } else { "" };
                self.typed(ExprKind::StaticAssert { condition, message }, TypeKind::Void, span)
            }
            ("__requireCapability", [_, ..]) => {
                self.state_requirement(args);
                self.sequence(&[], span)
            }
            ("__getAddress", [place]) => {
                let place = self.value(place);
                match place.kind {
                    ExprKind::Storage { decl, .. } if self.is_library(decl.id) => {
                        self.fail(31160, span, "`__getAddress` cannot reach into a resource")
                    }
                    _ => self.address_of(place, span),
                }
            }
            ("__floatAsInt", [number]) => {
                let number = self.value(number);
                match (self.fold_float(number), number.ty.as_scalar()) {
                    (Some(value), Some(Scalar::Float)) => {
                        self.integer((value as f32).to_bits().into(), Scalar::Int, span)
                    }
                    (Some(value), Some(Scalar::Double)) => self.integer(value.to_bits() as i64, Scalar::Int64, span),
                    (Some(value), Some(Scalar::Half)) => {
                        self.integer(half::f16::from_f64(value).to_bits().into(), Scalar::Int16, span)
                    }
                    _ => self.fail(30085, span, "`__floatAsInt` takes a floating-point constant"),
                }
            }
            (text, [_, ..])
                if let Some(&(_, operation @ Operation::Shape(_))) =
                    Operation::NAMED.iter().find(|row| row.0 == text) =>
            {
                let operands: Vec<_> = args.iter().map(|arg| self.generic_argument(arg)).collect();
                let shape = self.operate(operation, &operands);
                let ty = self.expand(self.scalar(Scalar::Int), shape);
                self.node(ExprKind::Int(shape), ty, span)
            }
            (text, [first, rest @ ..]) => {
                return Some(self.query(Operation::NAMED.iter().find(|row| row.0 == text)?.1, first, rest, span));
            }
            _ => return None,
        }))
    }

    fn derivative_term(&mut self, function: &'a ast::Expr<'a>, derivative: Derivative) -> Term<'a> {
        let term = match self.term(function) {
            Term::Value(value) if !value.ty.is_error() => {
                let name = self.name("()");
                self.attempt(|checker| checker.member_of_value(value, name, function.span))
                    .unwrap_or(Term::Type(value.ty))
            }
            term => term,
        };
        match term {
            Term::Overloads(overloads) if overloads.derivatives.len() == MAX_ORDER => {
                self.report(Diagnostic::limit(
                    function.span,
                    format!("a derivative may be of order {MAX_ORDER} at most"),
                ));
                Term::Value(self.error_expr(function.span))
            }
            Term::Overloads(overloads) => {
                let derivatives = self.arena.slice(&[overloads.derivatives, &[derivative]].concat());
                Term::Overloads(self.arena.alloc(Overloads { derivatives, ..*overloads }))
            }
            Term::Value(_) => term,
            _ => Term::Value(self.fail(33070, function.span, "only a function can be differentiated")),
        }
    }

    pub(super) fn address_of(&mut self, place: &'a Expr<'a>, span: Span) -> &'a Expr<'a> {
        if !place.is_place() {
            return self.fail(30079, span, "this is a value, not a variable, so it has no address");
        }
        let mut root = place;
        while let ExprKind::Field { base, .. }
        | ExprKind::Index { base, .. }
        | ExprKind::Swizzle { base, .. }
        | ExprKind::Dereference(base) = root.kind
            && !matches!(root.ty.kind(), TypeKind::Pointer { .. } if !std::ptr::eq(root, place))
        {
            root = base;
        }
        let (access, space) = match (root.ty.kind(), root.kind) {
            (TypeKind::Pointer { access, space, .. }, _) if !std::ptr::eq(root, place) => (access, space),
            (_, ExprKind::Global(global)) if self.decl(global.id).has_keyword("groupshared") => {
                (self.int(0), self.int(1))
            }
            (_, ExprKind::Local(local))
                if self.local(local).modifiers.iter().any(|modifier| modifier.name.as_str() == "groupshared") =>
            {
                (self.int(0), self.int(1))
            }
            _ => (self.int(0), self.int(0)),
        };
        self.typed(ExprKind::AddressOf(place), TypeKind::Pointer { pointee: place.ty, access, space }, span)
    }

    /// `sizeof`, `countof`, `__first` and the like, of a type or a value.
    fn query(
        &mut self,
        operation: Operation,
        subject: &'a ast::Expr<'a>,
        rest: &'a [ast::Expr<'a>],
        span: Span,
    ) -> Term<'a> {
        let (ty, value) = match self.term(subject) {
            Term::Value(value) => (value.ty, Some(value)),
            Term::Overloads(function)
                if function.candidates.iter().all(|found| self.decl(found.decl.id).kind.is_callable()) =>
            {
                return Term::Value(self.fail(30099, span, "a function has no size"));
            }
            term => (self.as_type(term, subject.span), None),
        };
        let int = self.scalar(Scalar::Int);
        Term::Value(match (operation, pack_in(ty), ty.kind()) {
            _ if ty.is_error() => self.error_expr(span),
            (Operation::SizeOf | Operation::AlignOf, ..) => {
                let rules = rest.first().map(|rules| self.generic_argument(rules));
                if let Some(rules) = rules.filter(|&rules| !self.conforms_to_library(rules, "IBufferDataLayout")) {
                    self.error(30086, span, format!("`{}` is not a data layout", self.type_name(rules)));
                }
                self.node(ExprKind::Measure { operation, subject: ty, rules }, int, span)
            }
            (Operation::CountOf, None, TypeKind::Array(_, Some(length)) | TypeKind::Vector(_, length)) => {
                self.node(ExprKind::Int(length), int, span)
            }
            (_, None, _) => self.fail(
                if operation == Operation::CountOf { 30083 } else { 30410 },
                span,
                format!("this takes a pack or a tuple, not `{}`", self.type_name(ty)),
            ),
            (Operation::CountOf, Some(pack), _) => {
                let count = self.operate(operation, &[pack]);
                self.node(ExprKind::Int(count), int, span)
            }
            (Operation::PackBranch, Some(pack), _) => {
                let [empty, other] = rest else {
                    return Term::Value(self.fail(39999, span, "`__packBranch` takes a pack and two types"));
                };
                // In the last operand the pack is known to have elements.
                let empty = self.resolve_type(empty);
                self.context.frame.guards.push(pack);
                let operands = [self.sizing_pack(pack), empty, self.resolve_type(other)];
                self.context.frame.guards.pop();
                return Term::Type(self.operate(operation, &operands));
            }
            (_, Some(pack), _) => return self.pick_from_pack(operation, ty, pack, value, span),
        })
    }

    fn sizing_pack(&self, pack: Ty<'a>) -> Ty<'a> {
        if let TypeKind::Expand { pack, .. } = pack.kind() { pack } else { pack }
    }

    fn pick_from_pack(
        &mut self,
        operation: Operation,
        whole: Ty<'a>,
        pack: Ty<'a>,
        value: Option<&'a Expr<'a>>,
        span: Span,
    ) -> Term<'a> {
        let picks_one = matches!(operation, Operation::First | Operation::Last);
        if picks_one && !self.context.frame.guards.contains(&pack) && !self.is_nonempty(pack) {
            return Term::Value(match pack.as_pack() {
                Some(_) => self.fail(30411, span, "the pack is empty"),
                None => self.fail(30412, span, "the pack may be empty; add `where nonempty(...)`"),
            });
        }
        let mut ty = match pack.kind() {
            TypeKind::Expand { pattern, pack } if self.is_value(pack) && !self.is_value(pattern) => {
                let rest = self.operate(operation, &[pack]);
                if picks_one { pattern } else { self.expand(pattern, rest) }
            }
            _ => self.operate(operation, &[pack]),
        };
        if !picks_one && whole != pack {
            ty = self.tuple(&[ty]);
        }
        let Some(value) = value else { return Term::Type(ty) };
        let kind = match value.kind {
            ExprKind::Int(values) => ExprKind::Int(self.operate(operation, &[values])),
            _ => ExprKind::PackQuery(operation, value),
        };
        Term::Value(self.node(kind, ty, span))
    }

    pub(super) fn expand_term(&mut self, pattern: &'a ast::Expr<'a>, span: Span) -> Term<'a> {
        let outer = self.context.expansion.replace(Vec::new());
        let term = self.term(pattern);
        let packs = std::mem::replace(&mut self.context.expansion, outer).unwrap_or_default();
        let (ty, value) = match term {
            Term::Value(value) => (value.ty, Some(value)),
            term => (self.as_type(term, span), None),
        };
        let Some(&pack) = packs.first() else {
            return Term::Value(if ty.is_error() {
                self.error_expr(span)
            } else {
                self.fail(30105, span, "`expand` needs an `each` inside it")
            });
        };
        let ty = self.expand(ty, pack);
        let ty = self.substitute(ty, &[]);
        value.map_or(Term::Type(ty), |pattern| Term::Value(self.node(ExprKind::Expand { pattern, pack }, ty, span)))
    }

    pub(super) fn each_term(&mut self, pack: &'a ast::Expr<'a>, span: Span) -> Term<'a> {
        let (ty, value) = match self.term(pack) {
            Term::Value(value) => (value.ty, Some(value)),
            term => (self.as_type(term, span), None),
        };
        let Some(pack) = pack_in(ty) else {
            return Term::Value(if ty.is_error() {
                self.error_expr(span)
            } else {
                self.fail(30103, span, format!("`each` takes a pack, not `{}`", self.type_name(ty)))
            });
        };
        let sizing = self.sizing_pack(pack);
        match &mut self.context.expansion {
            Some(packs) => packs.push(sizing),
            None if self.context.header.is_some() => {}
            None => return Term::Value(self.fail(30104, span, "`each` belongs inside an `expand`")),
        }
        let ty = self.each(pack);
        let Some(value) = value else { return Term::Type(ty) };
        let kind = if let ExprKind::Int(values) = value.kind {
            ExprKind::Int(self.each(values))
        } else {
            ExprKind::Each(value)
        };
        Term::Value(self.node(kind, ty, span))
    }

    /// `value is T`, `T is U`
    pub(super) fn type_test(
        &mut self,
        subject: &'a ast::Expr<'a>,
        target: &'a ast::Expr<'a>,
        span: Span,
    ) -> &'a Expr<'a> {
        let (subject, value) = match self.term(subject) {
            Term::Value(value) => {
                let value = self.closed(value);
                (value.ty, Some(value))
            }
            term => (self.as_type(term, subject.span), None),
        };
        let target = self.test_target(subject, target, 30301, span);
        self.node(ExprKind::Is { value, subject, target }, self.scalar(Scalar::Bool), span)
    }

    /// `value as T`
    pub(super) fn type_cast(
        &mut self,
        value: &'a ast::Expr<'a>,
        target: &'a ast::Expr<'a>,
        span: Span,
    ) -> &'a Expr<'a> {
        let value = self.value(value);
        let value = self.closed(value);
        let target = self.test_target(value.ty, target, 30302, span);
        self.typed(ExprKind::As(value), TypeKind::Optional(target), span)
    }

    /// `code` is for a target that is an interface.
    fn test_target(&mut self, subject: Ty<'a>, target: &'a ast::Expr<'a>, code: u32, span: Span) -> Ty<'a> {
        let target = self.resolve_type(target);
        let is_known = |ty: Ty<'a>| !ty.is_generic() && !ty.is_interface() && !ty.has_opened() && ty.0.flags == 0;
        if target.is_interface() && !self.conforms(subject, target) {
            self.error(
                code,
                span,
                "the right side must be a concrete type, unless an optional constraint names this interface",
            );
        } else if is_known(subject)
            && is_known(target)
            && !self.conforms(subject, target)
            && subject.as_named().is_some()
        {
            self.error(30304, span, format!("a `{}` is never a `{}`", self.type_name(subject), self.type_name(target)));
        }
        target
    }
}
