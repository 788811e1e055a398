//! Lambdas, and functions used as values. Each becomes a struct that holds what it captures and has a `()` method.

use super::Overloads;
use crate::context::Frame;
use crate::decl::{DeclId, DeclKind, DeclRef, Direction, Lazy, Parameter, Signature};
use crate::names::Candidate;
use crate::tree::{Expr, ExprKind, Stmt};
use crate::{Checker, Ty, TypeKind};
use slangpad_source::Span;
use slangpad_syntax::ast;
use slangpad_syntax::name::Name;

impl<'a> Checker<'a> {
    pub(super) fn lambda(&mut self, params: &'a [ast::Decl<'a>], body: &'a ast::Stmt<'a>, span: Span) -> &'a Expr<'a> {
        let params = self.parameters(params, self.context.scope);
        self.closure(params, span, |checker, _| checker.block(std::slice::from_ref(body)).to_vec())
    }

    /// The one function that `overloads` names, as a lambda that calls it.
    pub(super) fn function_value(&mut self, overloads: Overloads<'a>, span: Span) -> &'a Expr<'a> {
        let mut complete = overloads.candidates.iter().filter_map(|candidate| {
            let own = self.group_arguments(candidate.decl.id, overloads.explicit.unwrap_or(&[]))?;
            let decl = self.decl(candidate.decl.id);
            (decl.kind == DeclKind::Function && own.len() == decl.own_params().len()).then_some((candidate, own))
        });
        let only = complete
            .next()
            .filter(|(first, _)| complete.next().is_none_or(|(second, _)| second.distance > first.distance));
        let Some((&Candidate { decl: function, .. }, own)) = only else {
            return self.fail(
                30019,
                span,
                format!(
                    "`{}` is generic or overloaded, so it is not one value; call it, or wrap it in a lambda",
                    overloads.name
                ),
            );
        };
        let (signature, args) = (*self.signature(function.id), self.extended(function.args, &own));
        let signature = self.derived_signature(signature, overloads.derivatives);
        let signature = self.substitute_signature(&signature, args);
        self.forwarding_closure(overloads, signature.params, None, span)
    }

    /// A lambda that is not quite the `IFunc` that is wanted, inside one that converts its result.
    pub(super) fn adapt_function(&mut self, function: &'a Expr<'a>, wanted: Ty<'a>) -> Option<&'a Expr<'a>> {
        let (TypeKind::Interface(DeclRef { id, args: &[result, params] }), name) = (wanted.kind(), self.name("()"))
        else {
            return None;
        };
        let methods = function
            .ty
            .as_named()
            .filter(|named| self.decl(named.id).syntax.is_none())
            .map(|_| self.members_of(function.ty, name))?;
        let own =
            (self.library_decl("IFunc") == Some(id)).then_some(self.signature(methods.first()?.decl.id).params)?;
        let types = params.as_pack().filter(|types| types.len() == own.len())?;
        let params: Vec<_> = own.iter().zip(types).map(|(&param, &ty)| Parameter { ty, ..param }).collect();
        let (overloads, params) = (self.overloads(name, &methods, Some(function)), self.arena.slice(&params));
        let adapter =
            self.attempt(|checker| checker.forwarding_closure(overloads, params, Some(result), function.span))?;
        Some(self.node(ExprKind::ToInterface(adapter), wanted, function.span))
    }

    fn forwarding_closure(
        &mut self,
        overloads: Overloads<'a>,
        params: &'a [Parameter<'a>],
        result: Option<Ty<'a>>,
        span: Span,
    ) -> &'a Expr<'a> {
        let depth = self.context.outer_frames.len();
        self.closure(params, span, |checker, args| {
            checker.context.frame.result = result;
            let this = overloads.this.map(|this| checker.captured(this, checker.name("self"), depth));
            let call = checker.call_overloads(Overloads { this, ..overloads }, args, span);
            let call = result.filter(|result| !result.is_void()).map_or(call, |result| checker.coerce(call, result));
            let mut statements = Vec::new();
            checker.return_statement(Some(call), span, &mut statements);
            statements
        })
    }

    fn closure(
        &mut self,
        params: &'a [Parameter<'a>],
        span: Span,
        body: impl FnOnce(&mut Self, &[&'a Expr<'a>]) -> Vec<Stmt<'a>>,
    ) -> &'a Expr<'a> {
        let closure = self.synthesise(DeclKind::Struct, self.name("Lambda"), self.context.scope, span);
        let method = self.synthesise(DeclKind::Function, self.name("()"), closure, span);
        self.enter(closure, method);
        let ty = self.self_type(closure);
        let mut signature =
            Signature { this: Some((ty, Direction::In)), params, result: ty, result_no_diff: false, throws: None };
        let block_start = self.context.bindings.len();
        let outer = std::mem::replace(&mut self.context.frame, Frame { block_start, ..Frame::default() });
        self.context.outer_frames.push(outer);
        let args = self.enter_function(&signature);
        self.context.frame.result = None;
        let statements = body(self, &args);
        let body = self.finish_body(&statements);
        self.context.bindings.truncate(block_start);
        let outer = self.context.outer_frames.pop().unwrap_or_default();
        let frame = std::mem::replace(&mut self.context.frame, outer);

        signature.result = frame.result.unwrap_or_else(|| self.void());
        let (values, mut members): (Vec<_>, Vec<DeclId>) = frame.captures.into_iter().unzip();
        members.push(method);
        let interface =
            self.function_interface(signature.result, &params.iter().map(|param| param.ty).collect::<Vec<_>>());
        let (bases, members, signature) =
            (self.list(&[interface]), self.arena.slice(&members), self.arena.alloc(signature));
        let facts = &mut self.decl_mut(closure).facts;
        (facts.members, facts.bases) = (Some(members), Lazy::Known(bases));
        let facts = &mut self.decl_mut(method).facts;
        (facts.signature, facts.body) = (Lazy::Known(signature), Lazy::Known(Some(body)));
        self.node(ExprKind::Aggregate(self.arena.slice(&values)), ty, span)
    }

    /// A value of the function at `depth` among those around the current lambda, as the lambda sees it.
    pub(super) fn captured(&mut self, mut value: &'a Expr<'a>, name: Name<'a>, depth: usize) -> &'a Expr<'a> {
        for inner in depth + 1..=self.context.outer_frames.len() {
            let frame = self.context.outer_frames.get(inner).unwrap_or(&self.context.frame);
            let Some((ty, closure)) = frame.this.and_then(|(ty, _)| Some((ty, ty.as_named()?))) else { break };
            let known = frame.captures.iter().find(|(known, _)| known.is_same_variable(value)).map(|&(_, field)| field);
            let id = known.unwrap_or_else(|| {
                if self.is_non_copyable(value.ty) {
                    self.error(
                        30112,
                        value.span,
                        format!("a lambda copies what it uses, and `{}` cannot be copied", self.type_name(value.ty)),
                    );
                }
                let field = self.add_field(closure.id, name, value.ty, value.span);
                self.context
                    .outer_frames
                    .get_mut(inner)
                    .unwrap_or(&mut self.context.frame)
                    .captures
                    .push((value, field));
                field
            });
            value = self.field(self.node(ExprKind::This, ty, value.span), DeclRef { id, ..closure }, value.span);
        }
        value
    }
}
