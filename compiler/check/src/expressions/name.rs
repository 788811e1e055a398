//! What a name stands for where it is used.

use super::{Overloads, Term};
use crate::decl::{DeclKind, DeclRef};
use crate::names::{BuiltInGeneric, Candidate};
use crate::tree::{Expr, ExprKind};
use crate::{Checker, Ty, TypeKind};
use slangpad_source::{Diagnostic, Span};
use slangpad_syntax::name::Name;

impl<'a> Checker<'a> {
    /// `args` are the types that it is called with, if that is known.
    pub(super) fn name_term(&mut self, name: Name<'a>, args: &[Ty<'a>], span: Span) -> Term<'a> {
        if let Some(local) = self.local_named(name, span) {
            return Term::Value(local);
        }
        let built_in = self.built_in_type(name);
        if let Some(ty) =
            built_in.filter(|_| !self.modules.redeclared_types.contains(&name) || self.is_library(self.context.scope))
        {
            return Term::Type(ty);
        }
        if name.as_str() == "This"
            && let Some(owner) = self.enclosing_type()
        {
            return Term::Type(self.self_type(owner));
        }
        let found = self.lookup_called(name, args);
        if !found.is_empty() {
            return self.term_for(name, &found, None, span);
        }
        Term::Value(match (name.as_str(), built_in, BuiltInGeneric::named(name)) {
            (_, Some(ty), _) => return Term::Type(ty),
            (_, _, Some(generic)) => return Term::BuiltIn(generic),
            ("this", ..) => self.this_value(span).unwrap_or_else(|| match self.enclosing_type().is_some() {
                true => self.fail(30120, span, "a static member has no `this`"),
                false => self.fail(38101, span, "there is no `this` outside a type"),
            }),
            ("Ref", ..) => {
                self.report(
                    Diagnostic::unsupported(span, "`Ref<T>`").help("use a `ref` accessor, or an `inout` parameter"),
                );
                self.error_expr(span)
            }
            ("none", ..) => self.typed(ExprKind::Zero, TypeKind::None, span),
            ("nullptr", ..) => self.typed(ExprKind::Zero, TypeKind::NullPointer, span),
            (text, ..) => {
                self.report_misspelling(
                    Diagnostic::error(30015, span, format!("no name `{name}` in this scope")),
                    text,
                    Self::names_in_scope,
                );
                self.error_expr(span)
            }
        })
    }

    fn enclosing_type(&self) -> Option<crate::DeclId> {
        self.ancestors(self.context.scope).find(|&scope| self.decl(scope).kind.is_aggregate())
    }

    pub(crate) fn local_named(&mut self, name: Name<'a>, span: Span) -> Option<&'a Expr<'a>> {
        let binding = *self.context.bindings.iter().rev().find(|binding| binding.name == name)?;
        let frame = self.context.outer_frames.get(binding.frame as usize).unwrap_or(&self.context.frame);
        let local = frame.locals[binding.local?.0 as usize];
        let value = self.node(ExprKind::Local(binding.local?), local.ty, span);
        Some(match local.constant {
            _ if binding.frame as usize == self.context.outer_frames.len() => value,
            Some(constant) => self.node(ExprKind::Int(constant), local.ty, span),
            None => self.captured(value, name, binding.frame as usize),
        })
    }

    /// The `this` of the method that the checker is in, through any lambdas.
    pub(crate) fn this_value(&mut self, span: Span) -> Option<&'a Expr<'a>> {
        let (ty, _) = self.context.outer_frames.first().unwrap_or(&self.context.frame).this?;
        Some(self.captured(self.node(ExprKind::This, ty, span), self.name("self"), 0))
    }

    pub(crate) fn overloads(
        &mut self,
        name: Name<'a>,
        candidates: &[Candidate<'a>],
        this: Option<&'a Expr<'a>>,
    ) -> Overloads<'a> {
        Overloads {
            name,
            candidates: self.arena.slice(candidates),
            this,
            explicit: None,
            derivatives: &[],
            is_tried: false,
        }
    }

    /// The term for what a lookup found. `this` is the value before the dot, if any.
    pub(crate) fn term_for(
        &mut self,
        name: Name<'a>,
        found: &[Candidate<'a>],
        this: Option<&'a Expr<'a>>,
        span: Span,
    ) -> Term<'a> {
        let reference = found[0].decl;
        let (kind, is_generic) = (self.decl(reference.id).kind, !self.decl(reference.id).own_params().is_empty());
        if kind.is_callable() || (kind.is_type() && is_generic) {
            let alike = found.iter().filter(|other| self.decl(other.decl.id).kind.is_callable() == kind.is_callable());
            let alike: crate::names::Candidates<'a> = alike.copied().collect();
            let overloads = self.overloads(name, &alike, this);
            return Term::Overloads(self.arena.alloc(overloads));
        }
        if kind == DeclKind::Namespace {
            let parts: Vec<_> =
                found.iter().map(|part| part.decl.id).filter(|&id| self.decl(id).kind == kind).collect();
            return Term::Namespace(self.arena.slice(&parts));
        }
        self.check_use(reference.id, span);
        self.check_unambiguous(found, span);
        Term::Value(match kind {
            DeclKind::GenericParam if self.is_value(reference.args[0]) => {
                let (param, ty) = (reference.args[0], self.variable_type(reference.id));
                let ty = if param.is_pack() { self.expand(ty, param) } else { ty };
                self.node(ExprKind::Int(param), ty, span)
            }
            DeclKind::GenericParam => return Term::Type(reference.args[0]),
            DeclKind::EnumCase => {
                let (value, ty) = (self.constant_value(reference), self.type_of(reference));
                value.map_or_else(
                    || self.node(ExprKind::Error, ty, span),
                    |value| self.node(ExprKind::Int(value), ty, span),
                )
            }
            DeclKind::Variable => {
                let ty = self.type_of(reference);
                let global = self.node(ExprKind::Global(reference), ty, span);
                self.after(this.filter(|this| this.ty.has_opened()), global)
            }
            DeclKind::Field => match self.receiver(reference, this, span) {
                Some(base) => self.field(base, reference, span),
                None => self.error_expr(span),
            },
            DeclKind::Property => {
                let needs_this =
                    self.members(reference.id).first().is_some_and(|&accessor| self.signature(accessor).this.is_some());
                let (this, ty) =
                    (needs_this.then(|| self.receiver(reference, this, span)).flatten(), self.type_of(reference));
                self.node(ExprKind::Storage { decl: reference, this, args: &[] }, ty, span)
            }
            _ => return Term::Type(self.declared_type(reference)),
        })
    }

    /// Two modules may each bring a type or variable of one name, as long as nothing uses it.
    fn check_unambiguous(&mut self, found: &[Candidate<'a>], span: Span) {
        let [first, second, ..] = found else { return };
        let (a, b) = (*self.decl(first.decl.id), *self.decl(second.decl.id));
        let is_linked = [a, b].iter().any(|decl| decl.has_keyword("extern") || decl.has_keyword("export"));
        let are_extensions = [a, b].iter().all(|decl| {
            self.decl(decl.parent).kind == DeclKind::Extension
                && matches!(decl.kind, DeclKind::Property | DeclKind::Variable)
        });
        if (first.distance == second.distance || are_extensions)
            && a.parent != b.parent
            && !is_linked
            && !self.is_library(first.decl.id)
        {
            let diagnostic =
                Diagnostic::error(39999, span, format!("`{}` could mean more than one declaration", a.name));
            self.report(diagnostic.note(a.span, "this one").note(b.span, "or this one"));
        }
    }

    /// The value that a member is taken from, as the type that declares the member.
    pub(super) fn receiver(
        &mut self,
        member: DeclRef<'a>,
        this: Option<&'a Expr<'a>>,
        span: Span,
    ) -> Option<&'a Expr<'a>> {
        let owner = self.decl(member.id).parent;
        let base = match (this, self.decl(owner).facts.counterpart) {
            (Some(this), _) => Some(this),
            (None, Some(block)) => {
                let ty = self.variable_type(block);
                Some(self.dereferenced(self.node(ExprKind::Global(DeclRef { id: block, args: &[] }), ty, span)))
            }
            (None, None) => self.this_value(span),
        };
        let wanted = self.self_type(owner);
        let wanted = self.substitute(wanted, member.args);
        let receiver = base.and_then(|base| self.upcast(base, wanted));
        if receiver.is_none() && !wanted.is_error() {
            let (name, owner) = (self.decl(member.id).name, self.type_name(wanted));
            self.error(
                30100,
                span,
                format!("`{name}` belongs to each value of `{owner}`, and there is no such value here"),
            );
        }
        receiver
    }
}
