//! Checking expressions. Syntax does not tell types from values, so each piece first becomes a [`Term`], and whoever
//! uses it says what it must be.

mod call;
mod construct;
mod convert;
mod initialize;
mod lambda;
mod member;
mod misfit;
mod name;
mod operators;
mod overload;
mod place;
mod special;
mod type_expression;

pub(crate) use convert::cost;

use crate::decl::{DeclId, DeclKind};
use crate::names::{BuiltInGeneric, Candidate};
use crate::tree::{Derivative, Expr, ExprKind};
use crate::{Checker, Scalar, Ty, TypeKind};
use slangpad_source::{Diagnostic, Span};
use slangpad_syntax::ast::{self, LiteralType};
use slangpad_syntax::name::Name;

#[derive(Clone, Copy)]
pub(crate) enum Term<'a> {
    Value(&'a Expr<'a>),
    Type(Ty<'a>),
    /// Every part of one namespace.
    Namespace(&'a [DeclId]),
    /// Functions, or a generic type without its arguments.
    Overloads(&'a Overloads<'a>),
    BuiltIn(BuiltInGeneric),
}

#[derive(Clone, Copy)]
pub(crate) struct Overloads<'a> {
    pub name: Name<'a>,
    pub candidates: &'a [Candidate<'a>],
    /// The value before the dot. Without one, a method is called on `this`.
    pub this: Option<&'a Expr<'a>>,
    /// The generic arguments that were written.
    pub explicit: Option<&'a [Ty<'a>]>,
    pub derivatives: &'a [Derivative],
    /// Whether `try` stands before the call.
    pub is_tried: bool,
}

fn literal_scalar(ty: LiteralType) -> Scalar {
    match ty {
        LiteralType::Int => Scalar::Int,
        LiteralType::Uint => Scalar::Uint,
        LiteralType::Int64 => Scalar::Int64,
        LiteralType::Uint64 => Scalar::Uint64,
        LiteralType::IntPtr => Scalar::IntPtr,
        LiteralType::UintPtr => Scalar::UintPtr,
        LiteralType::Half => Scalar::Half,
        LiteralType::Float => Scalar::Float,
        LiteralType::Double => Scalar::Double,
    }
}

impl<'a> Checker<'a> {
    pub(crate) fn term(&mut self, syntax: &'a ast::Expr<'a>) -> Term<'a> {
        let term = self.term_by_kind(syntax);
        if self.probe.is_some() {
            self.observe(syntax, term);
        }
        term
    }

    fn term_by_kind(&mut self, syntax: &'a ast::Expr<'a>) -> Term<'a> {
        use ast::ExprKind::*;
        let span = syntax.span;
        match syntax.kind {
            Name(name) => self.name_term(name, &[], span),
            GlobalName(name) => {
                let module = self.module(self.decl(self.context.scope).module).decl;
                self.within(module, |checker| checker.name_term(name, &[], span))
            }
            Member { base, name } => self.member_term(base, name),
            Generic { base, args } => self.generic_term(base, args, span),
            Call { callee, args } => self.call_term(callee, args, false, span),
            Index { base, args } => self.index_term(base, args, span),
            Binary { op, left, right, at } => self.binary_term(op, left, right, at),
            Expand(pattern) => self.expand_term(pattern, span),
            Each(pack) => self.each_term(pack, span),
            Parenthesised(parts) => self.parenthesised_term(parts, span),
            Modified { modifiers, inner } => self.modified_term(modifiers, inner, span),
            Cast { ty, value } => match self.term(ty) {
                Term::Overloads(callee) if self.decl(callee.candidates[0].decl.id).kind == DeclKind::Function => {
                    let args = if let Parenthesised(args) = value.kind { args } else { std::slice::from_ref(value) };
                    self.call_term(ty, args, false, span)
                }
                term => {
                    let (ty, value) = (self.as_type(term, ty.span), self.value(value));
                    Term::Value(self.cast(value, ty, span))
                }
            },
            PointerType(pointee) => {
                let pointee = self.resolve_type(pointee);
                Term::Type(self.pointer(pointee))
            }
            FunctionType { params, result } => {
                let params: Vec<_> = params.iter().map(|param| self.resolve_type(param)).collect();
                let result = self.resolve_type(result);
                Term::Type(self.function_interface(result, &params))
            }
            _ => Term::Value(self.plain_value(syntax)),
        }
    }

    /// The forms that can only be values.
    fn plain_value(&mut self, syntax: &'a ast::Expr<'a>) -> &'a Expr<'a> {
        use ast::ExprKind::*;
        let span = syntax.span;
        match syntax.kind {
            Bool(value) => self.integer(i64::from(value), Scalar::Bool, span),
            Integer(value, ty) => self.integer(value as i64, literal_scalar(ty), span),
            Float(value, ty) => self.node(ExprKind::Float(value), self.scalar(literal_scalar(ty)), span),
            String(text) => self.typed(ExprKind::String(text), TypeKind::String, span),
            Unary { op, operand } => {
                let operand = self.value(operand);
                self.unary(op, operand, span)
            }
            Assign { op, target, value, at } => {
                let (target, value) = (self.value(target), self.value(value));
                self.assignment(op, target, value, at)
            }
            Conditional { condition, then, otherwise } => {
                let [condition, then, otherwise] = [condition, then, otherwise].map(|part| self.value(part));
                self.conditional(condition, then, otherwise, span)
            }
            Comma(parts) => {
                let parts = self.values(parts);
                self.sequence(&parts, span)
            }
            InitializerList(elements) => {
                let elements = self.values(elements);
                self.typed(ExprKind::Aggregate(self.arena.slice(&elements)), TypeKind::InitializerList, span)
            }
            Is { value, ty } => self.type_test(value, ty, span),
            As { value, ty } => self.type_cast(value, ty, span),
            Try(&ast::Expr { kind: Call { callee, args }, span }) => {
                let call = self.call_term(callee, args, true, span);
                let call = self.as_value(call, span);
                if let ExprKind::Call { callee, .. } = call.kind
                    && self.signature(callee.id).throws.is_none()
                {
                    self.error(
                        30091,
                        span,
                        format!("`{}` does not throw, so it needs no `try`", self.decl(callee.id).name),
                    );
                }
                call
            }
            Try(_) => self.fail(30090, span, "`try` goes directly before a call"),
            Lambda { params, body } => self.lambda(params, body, span),
            SpirvAsm => self.typed(ExprKind::SpirvAsm, TypeKind::Void, span),
            _ => self.error_expr(span),
        }
    }

    pub(crate) fn typed(&mut self, kind: ExprKind<'a>, ty: TypeKind<'a>, span: Span) -> &'a Expr<'a> {
        let ty = self.intern(ty);
        self.node(kind, ty, span)
    }

    pub(crate) fn integer(&mut self, value: i64, scalar: Scalar, span: Span) -> &'a Expr<'a> {
        let value = self.int(scalar.wrap(value));
        self.node(ExprKind::Int(value), self.scalar(scalar), span)
    }

    pub(crate) fn sequence(&mut self, parts: &[&'a Expr<'a>], span: Span) -> &'a Expr<'a> {
        match parts {
            [] => self.typed(ExprKind::Zero, TypeKind::Void, span),
            [only] => only,
            [.., last] => self.node(ExprKind::Sequence(self.arena.slice(parts)), last.ty, span),
        }
    }

    /// A variable of type `ty` that stands for an argument which is only imagined.
    pub(crate) fn stand_in(&mut self, ty: Ty<'a>, span: Span) -> &'a Expr<'a> {
        let local = self.new_local(self.name("value"), ty, true, span);
        self.local_expr(local, span)
    }

    /// Lets `value` be used several times: what must be evaluated first, if anything, and what to use.
    pub(crate) fn shared(&mut self, value: &'a Expr<'a>) -> (Option<&'a Expr<'a>>, &'a Expr<'a>) {
        if matches!(value.kind, ExprKind::Local(_) | ExprKind::This | ExprKind::Global(_)) {
            return (None, value);
        }
        let target = self.stand_in(value.ty, value.span);
        (Some(self.node(ExprKind::Assign { target, value }, value.ty, value.span)), target)
    }

    pub(crate) fn after(&mut self, first: Option<&'a Expr<'a>>, value: &'a Expr<'a>) -> &'a Expr<'a> {
        first.map_or(value, |first| self.sequence(&[first, value], value.span))
    }

    pub(crate) fn value(&mut self, syntax: &'a ast::Expr<'a>) -> &'a Expr<'a> {
        let term = self.term(syntax);
        self.as_value(term, syntax.span)
    }

    pub(crate) fn values(&mut self, syntax: &'a [ast::Expr<'a>]) -> smallvec::SmallVec<[&'a Expr<'a>; 6]> {
        syntax.iter().map(|part| self.value(part)).collect()
    }

    pub(crate) fn as_value(&mut self, term: Term<'a>, span: Span) -> &'a Expr<'a> {
        match term {
            Term::Value(value) => match self.canonical(value.ty) {
                same if same == value.ty => value,
                ty => self.arena.alloc(Expr { ty, ..*value }),
            },
            Term::Type(ty) if ty.is_error() => self.error_expr(span),
            Term::Type(ty) => {
                let name = self.type_name(ty);
                let diagnostic =
                    Diagnostic::error(30019, span, format!("`{name}` is a type, but a value is needed here"));
                self.report(diagnostic.help(format!("`{name}(...)` makes a value of it")));
                self.error_expr(span)
            }
            Term::Overloads(overloads) => self.function_value(*overloads, span),
            Term::Namespace(_) | Term::BuiltIn(_) => self.fail(30019, span, "this is not a value"),
        }
    }

    fn parenthesised_term(&mut self, parts: &'a [ast::Expr<'a>], span: Span) -> Term<'a> {
        let parts = self.values(parts);
        if self.decl(self.context.scope).version < 2026 {
            return Term::Value(self.sequence(&parts, span));
        }
        let types: Vec<_> = parts.iter().map(|part| part.ty).collect();
        let ty = self.tuple(&types);
        Term::Value(self.node(ExprKind::Aggregate(self.arena.slice(&parts)), ty, span))
    }

    fn modified_term(&mut self, modifiers: &'a [ast::Modifier<'a>], inner: &'a ast::Expr<'a>, span: Span) -> Term<'a> {
        match self.term(inner) {
            Term::Value(value) if modifiers.iter().any(|modifier| modifier.name.as_str() == "no_diff") => {
                Term::Value(self.node(ExprKind::NoDiff(value), value.ty, span))
            }
            term @ Term::Value(_) => term,
            term => {
                let ty = self.as_type(term, span);
                Term::Type(self.with_layout(ty, modifiers))
            }
        }
    }
}
