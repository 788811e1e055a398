//! Declarations inside a body.

use crate::context::Binding;
use crate::decl::{DeclKind, Lazy};
use crate::tree::{Body, Expr, ExprKind, Stmt, StmtKind};
use crate::{Checker, Ty, TypeKind};
use slangpad_source::Span;
use slangpad_syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn local_declarations(&mut self, declarations: &'a [ast::Decl<'a>], out: &mut Vec<Stmt<'a>>) {
        for syntax in declarations {
            let has =
                |keywords: &[&str]| syntax.modifiers.iter().any(|modifier| keywords.contains(&modifier.name.as_str()));
            match syntax.kind {
                ast::DeclKind::Variable { ty, init } if !has(&["static", "groupshared"]) => {
                    out.push(self.local_variable(syntax, ty, init, !has(&["const", "let", "constexpr"])));
                }
                ast::DeclKind::Interface { .. } | ast::DeclKind::AssociatedType { .. } => {
                    self.error(31400, syntax.name.span, "this cannot be declared inside a function");
                }
                ast::DeclKind::Function(_)
                | ast::DeclKind::Constructor(_)
                | ast::DeclKind::Subscript { .. }
                | ast::DeclKind::Property { .. }
                | ast::DeclKind::Extension { .. }
                | ast::DeclKind::Namespace { .. } => {
                    self.error(30102, syntax.name.span.or(syntax.span), "this cannot be declared inside a function");
                }
                _ => self.declare_in_block(syntax),
            }
        }
    }

    fn local_variable(
        &mut self,
        syntax: &'a ast::Decl<'a>,
        ty: Option<&'a ast::Expr<'a>>,
        init: Option<&'a ast::Expr<'a>>,
        is_mutable: bool,
    ) -> Stmt<'a> {
        let ast::Ident { name, span } = syntax.name;
        for attribute in
            self.check_attributes(syntax.modifiers).iter().filter(|it| it.kind == ast::ModifierKind::Attribute)
        {
            self.validate_attribute(attribute, crate::validate::LOCAL);
        }
        let declared = ty.map(|ty| self.resolve_declared_type(ty, syntax.modifiers));
        let (ty, init) = match (declared, init) {
            (_, Some(init)) => {
                let value = self.initial_value_of(declared, init);
                // A variable that can be assigned again must take any type of its interface.
                let value = if is_mutable && declared.is_none() { self.closed(value) } else { value };
                (declared.filter(|_| value.ty.is_error()).unwrap_or(value.ty), Some(value))
            }
            (Some(ty), None) => (ty, self.implied_value(ty, span)),
            (None, None) => (self.fail_type(30620, span, format!("`{name}` needs a type or a value")), None),
        };
        if ty.is_void() && declared.is_some() {
            self.error(30009, span, format!("`{name}` cannot be `void`"));
        }
        let constant = init
            .filter(|_| !is_mutable && self.integer_representation(ty).is_some())
            .and_then(|init| self.attempt(|checker| checker.fold(init))?);
        let local = self.bind(name, ty, is_mutable, span);
        let record = self.local(local);
        (record.modifiers, record.constant, record.value) = (syntax.modifiers, constant, init.filter(|_| !is_mutable));
        Stmt {
            kind: init.filter(|_| ty.is_void()).map_or(StmtKind::Let { local, init }, StmtKind::Expression),
            span: syntax.span,
        }
    }

    /// Whether it is the type of `{...}`, `none` or `nullptr`, which need a type to become.
    pub(crate) fn is_untyped(&self, ty: Ty<'a>) -> bool {
        matches!(ty.kind(), TypeKind::InitializerList | TypeKind::None | TypeKind::NullPointer)
    }

    /// An initialiser, converted to the declared type if there is one. An unsized array takes its length from it.
    pub(super) fn initial_value_of(&mut self, declared: Option<Ty<'a>>, init: &'a ast::Expr<'a>) -> &'a Expr<'a> {
        let value = self.value(init);
        match (declared.map(Ty::kind), value.ty.kind(), declared) {
            (Some(TypeKind::Array(a, None)), TypeKind::Array(b, _), _) if a == b => value,
            (.., Some(declared)) => self.coerce(value, declared),
            _ if self.is_untyped(value.ty) => {
                self.fail(30019, init.span, "this does not say what type it is; declare the variable with one")
            }
            _ => value,
        }
    }

    /// What a variable without an initialiser starts as, if its type says anything about that.
    pub(super) fn implied_value(&mut self, ty: Ty<'a>, span: Span) -> Option<&'a Expr<'a>> {
        let value = self.default_value(ty, span);
        let is_asked_for = ty.as_named().is_some() && self.conforms_to_library(ty, "IDefaultInitializable");
        (is_asked_for || !matches!(value.kind, ExprKind::Zero)).then_some(value)
    }

    /// Types, aliases and static variables are declarations like any other, in a scope that stands for the block.
    fn declare_in_block(&mut self, syntax: &'a ast::Decl<'a>) {
        let outer = self.context.scope;
        let scope = self.synthesise(DeclKind::Scope, self.name(""), outer, syntax.span);
        let is_first = self.decl(outer).kind != DeclKind::Scope
            || self.context.bindings[self.context.frame.block_start..].iter().all(|binding| binding.local.is_some());
        self.context.scope = if is_first { scope } else { outer };
        self.share_constants();
        let mut members = Vec::new();
        self.collect(std::slice::from_ref(syntax), self.context.scope, &mut members);
        self.context.bindings.push(Binding {
            name: syntax.name.name,
            local: None,
            frame: self.context.outer_frames.len() as u32,
        });
        members.into_iter().for_each(|member| self.verify(member));
    }

    /// Lets the block's declarations see the function's integer constants.
    fn share_constants(&mut self) {
        let (scope, depth) = (self.context.scope, self.context.outer_frames.len() as u32);
        let locals: Vec<_> = self
            .context
            .bindings
            .iter()
            .rev()
            .filter(|binding| binding.frame == depth)
            .filter_map(|binding| binding.local)
            .collect();
        for local in locals {
            let local = *self.local(local);
            let Some(constant) = local.constant.filter(|_| self.members_named(scope, local.name).is_empty()) else {
                continue;
            };
            let value = StmtKind::Return(Some(self.node(ExprKind::Int(constant), local.ty, local.span)));
            let body = self
                .arena
                .alloc(Body { locals: &[], statements: self.arena.slice(&[Stmt { kind: value, span: local.span }]) });
            let id = self.synthesise(DeclKind::Variable, local.name, scope, local.span);
            let decl = self.decl_mut(id);
            (decl.modifiers, decl.facts.ty, decl.facts.body) =
                (local.modifiers, Lazy::Known(local.ty), Lazy::Known(Some(body)));
            self.enter(scope, id);
        }
    }
}
