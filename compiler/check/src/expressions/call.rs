//! Calls: from what is called and the overload that fits to the finished expression.

use super::overload::Fit;
use super::{Overloads, Term};
use crate::decl::{DeclKind, DeclRef, Direction};
use crate::tree::{Expr, ExprKind};
use crate::{Checker, Ty};
use slangpad_source::Span;
use slangpad_syntax::ast;

pub(super) fn types_of<'a>(values: &[&'a Expr<'a>]) -> smallvec::SmallVec<[Ty<'a>; 6]> {
    values.iter().map(|value| value.ty).collect()
}

impl<'a> Checker<'a> {
    pub(super) fn call_term(
        &mut self,
        callee: &'a ast::Expr<'a>,
        args: &'a [ast::Expr<'a>],
        is_tried: bool,
        span: Span,
    ) -> Term<'a> {
        if let ast::ExprKind::Name(name) = callee.kind
            && let Some(term) = self.special_form(name, args, span)
        {
            return term;
        }
        let args = self.values(args);
        let mut term = match callee.kind {
            ast::ExprKind::Name(name) if self.probe.is_none() => self.name_term(name, &types_of(&args), callee.span),
            _ => self.term(callee),
        };
        if let Term::Value(value) = term {
            let name = self.name("()");
            term = self.attempt(|checker| checker.member_of_value(value, name, callee.span)).unwrap_or(term);
        }
        Term::Value(match term {
            Term::Overloads(overloads) if self.decl(overloads.candidates[0].decl.id).kind.is_type() => {
                self.construct_generic(overloads, &args, span)
            }
            Term::Overloads(overloads) => self.call_overloads(Overloads { is_tried, ..*overloads }, &args, span),
            Term::Value(value) if value.ty.is_error() => value,
            Term::Value(value) => {
                self.fail(30016, callee.span, format!("a value of `{}` cannot be called", self.type_name(value.ty)))
            }
            Term::BuiltIn(crate::names::BuiltInGeneric::Tuple) => {
                let ty = self.tuple(&types_of(&args));
                self.construct(ty, &args, span)
            }
            term => {
                let ty = self.as_type(term, callee.span);
                self.construct(ty, &args, span)
            }
        })
    }

    /// The arguments, with each pack of known length taken apart.
    pub(crate) fn spread_packs(&mut self, args: &[&'a Expr<'a>]) -> smallvec::SmallVec<[&'a Expr<'a>; 6]> {
        let mut spread = smallvec::SmallVec::new();
        for &arg in args {
            let Some(elements) = arg.ty.as_pack() else {
                spread.push(arg);
                continue;
            };
            let (mut first, base) = self.shared(arg);
            for (index, &ty) in elements.iter().enumerate() {
                let element =
                    self.node(ExprKind::Swizzle { base, components: self.arena.slice(&[index as u8]) }, ty, arg.span);
                spread.push(self.after(first.take(), element));
            }
        }
        spread
    }

    pub(crate) fn call_overloads(
        &mut self,
        overloads: Overloads<'a>,
        args: &[&'a Expr<'a>],
        span: Span,
    ) -> &'a Expr<'a> {
        if args.iter().map(|arg| arg.ty).chain(overloads.explicit.unwrap_or(&[]).iter().copied()).any(Ty::is_error) {
            return self.error_expr(span);
        }
        let args = self.spread_packs(args);
        match self.choose(&overloads, &args) {
            Ok(fit) => self.finish_call(&overloads, fit, span),
            Err(misfits) => {
                self.report_no_overload(&overloads, &args, misfits, span);
                self.error_expr(span)
            }
        }
    }

    pub(super) fn finish_call(&mut self, overloads: &Overloads<'a>, fit: Fit<'a>, span: Span) -> &'a Expr<'a> {
        let Fit { callee, signature, mut args, .. } = fit;
        let (kind, is_written) = (self.decl(callee.id).kind, self.decl(callee.id).syntax.is_some());
        let ty = self.substitute(signature.result, callee.args);
        self.check_use(callee.id, span);
        if let Some(shape) = signature.result.is_generic().then(|| self.impossible_shape(ty)).flatten() {
            return self.fail(
                30420,
                span,
                format!("the shapes and axes of `{}` do not fit together", self.type_name(shape)),
            );
        }
        for (param, &arg) in signature.params.iter().zip(&args) {
            match param.direction.writes() {
                true => self.check_written_argument(arg, param.direction),
                false => self.warn_if_lossy(arg),
            }
        }
        if let (DeclKind::Constructor, false, Some(owner)) = (kind, is_written, ty.as_named()) {
            let given: Vec<_> = signature.params.iter().map(|param| param.decl).zip(args).collect();
            return self.struct_value(owner, &given, span);
        }
        for param in &signature.params[args.len()..] {
            let ty = self.substitute(param.ty, callee.args);
            args.push(self.node(ExprKind::Initializer(DeclRef { id: param.decl, ..callee }), ty, span));
        }
        let mut this = None;
        if let Some((_, direction)) = signature.this {
            let Some(receiver) = self.receiver(callee, overloads.this, span) else { return self.error_expr(span) };
            if direction == Direction::InOut {
                self.require_mutable(receiver, 30050, &format!("`{}` is `[mutating]`, but", overloads.name));
            }
            this = Some(receiver);
        }
        match signature.throws.map(|error| self.substitute(error, callee.args)) {
            Some(error) if overloads.is_tried => self.check_thrown(error, true, span),
            Some(_) => {
                self.error(30094, span, format!("`{}` can throw, so write `try` before the call", overloads.name))
            }
            None => {}
        }
        let args = self.arena.slice(&args);
        let kind = match kind {
            DeclKind::Subscript => ExprKind::Storage { decl: callee, this, args },
            _ => ExprKind::Call { callee, derivatives: overloads.derivatives, this, args },
        };
        // A static member that is reached through an interface value still needs that value's type.
        self.after(overloads.this.filter(|value| this.is_none() && value.ty.has_opened()), self.node(kind, ty, span))
    }

    fn check_written_argument(&mut self, arg: &'a Expr<'a>, direction: Direction) {
        match arg.kind {
            ExprKind::Aggregate(parts) if arg.ty.is_pack() => {
                parts.iter().for_each(|part| self.check_written_argument(part, direction))
            }
            ExprKind::Convert(place) => self.check_written_argument(place, direction),
            ExprKind::ToInterface(place) if !place.ty.has_opened() => {
                let (wanted, found) = (self.type_name(arg.ty), self.type_name(place.ty));
                self.error(
                    30077,
                    arg.span,
                    format!("the function may store any `{wanted}` here, which a `{found}` cannot hold"),
                );
            }
            ExprKind::ToInterface(place) => self.check_written_argument(place, direction),
            // A reference may be only read through, as that to a buffer's element is by an atomic load.
            _ if direction == Direction::Ref
                && arg.is_place()
                && !(arg.ty.as_scalar().is_some() && self.is_in_constant_buffer(arg)) => {}
            _ => self.require_mutable(arg, 30047, "the function writes to this argument, but"),
        }
    }
}
