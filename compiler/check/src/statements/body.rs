//! Checking a whole body or initialiser, when something first asks for it.

use crate::decl::{DeclId, DeclKind, DeclRef, Direction, Signature};
use crate::tree::{Body, Expr, ExprKind, Stmt, StmtKind};
use crate::{Checker, Ty};
use slangpad_syntax::ast;

impl<'a> Checker<'a> {
    /// A function's body, or the initialiser of a variable, field or parameter.
    pub fn body(&mut self, id: DeclId) -> Option<&'a Body<'a>> {
        let decl = self.decl(id);
        let Some(init) = decl.initializer_syntax().filter(|_| decl.kind != DeclKind::EnumCase) else {
            return self.lazily(id, |facts| &mut facts.body, |checker| checker.function_body(id))?;
        };
        let ty = self.variable_type(id);
        self.lazily(id, |facts| &mut facts.body, |checker| Some(checker.check_initializer(id, Some(ty), init).1))?
    }

    /// The initialiser as a body, and the type that the variable has with it.
    pub(crate) fn check_initializer(
        &mut self,
        id: DeclId,
        declared: Option<Ty<'a>>,
        init: &'a ast::Expr<'a>,
    ) -> (Ty<'a>, &'a Body<'a>) {
        if self.decl(id).kind == DeclKind::Field {
            self.context.frame.this = Some((self.self_type(self.decl(id).parent), false));
        }
        let value = self.initial_value_of(declared, init);
        (value.ty, self.finish_body(&[Stmt { kind: StmtKind::Return(Some(value)), span: init.span }]))
    }

    fn function_body(&mut self, id: DeclId) -> Option<&'a Body<'a>> {
        let (written, signature) = (self.decl(id).function_syntax()?.body?, self.signature(id));
        let syntax = match written {
            ast::Body::Parsed(syntax) => syntax,
            ast::Body::Tokens(tokens) => {
                let params: Vec<_> = signature.params.iter().map(|param| self.decl(param.decl).name).collect();
                let (arena, mut diagnostics) = (self.arena.clone(), Vec::new());
                let syntax = slangpad_syntax::parse_body(&arena, tokens, &params, self, &mut diagnostics);
                self.diagnostics.append(&mut diagnostics);
                syntax
            }
        };
        self.enter_function(signature);
        let mut statements = Vec::new();
        if self.decl(id).kind == DeclKind::Constructor {
            self.start_constructor(signature.result, syntax, &mut statements);
        }
        // The result of a type that cannot be copied may be built in place, under this name.
        let is_built_in_place = self.decl(id).kind == DeclKind::Function && self.is_non_copyable(signature.result);
        let result =
            is_built_in_place.then(|| self.bind(self.name("__return_val"), signature.result, true, syntax.span));
        statements.extend(result.map(|local| Stmt { kind: StmtKind::Let { local, init: None }, span: syntax.span }));
        statements.extend(self.block(std::slice::from_ref(syntax)));
        statements.extend(result.map(|local| Stmt {
            kind: StmtKind::Return(Some(self.local_expr(local, syntax.span))),
            span: syntax.span,
        }));
        Some(self.finish_body(&statements))
    }

    /// Before a constructor's own statements, the fields that have initialisers get their values.
    fn start_constructor(&mut self, ty: Ty<'a>, body: &ast::Stmt<'a>, out: &mut Vec<Stmt<'a>>) {
        let frame = &mut self.context.frame;
        (frame.this, frame.is_constructor) = (Some((ty, true)), true);
        let (Some(owner), span) = (ty.as_named(), body.span) else { return };
        let this = self.node(ExprKind::This, ty, span);
        for &id in self.fields(owner) {
            let field = DeclRef { id, ..owner };
            let target = self.field(this, field, span);
            let value = match self.has_definition(id) {
                true => Some(self.node(ExprKind::Initializer(field), target.ty, span)),
                false => self.implied_value(target.ty, span),
            };
            out.extend(value.map(|value| Stmt {
                kind: StmtKind::Expression(self.node(ExprKind::Assign { target, value }, target.ty, span)),
                span,
            }));
        }
    }

    /// Starts the current frame as a function with this signature, and gives its parameters as values.
    pub(crate) fn enter_function(&mut self, signature: &Signature<'a>) -> Vec<&'a Expr<'a>> {
        let frame = &mut self.context.frame;
        frame.this = signature.this.map(|(ty, direction)| (ty, direction.writes()));
        (frame.result, frame.throws) = (Some(signature.result), signature.throws);
        let bind = |param: &crate::Parameter<'a>| {
            let decl = *self.decl(param.decl);
            let is_mutable =
                param.direction.writes() || (param.direction != Direction::ConstRef && !decl.has_keyword("const"));
            let local = self.bind(decl.name, param.ty, is_mutable, decl.span);
            self.local(local).modifiers = decl.modifiers;
            self.local_expr(local, decl.span)
        };
        signature.params.iter().map(bind).collect()
    }

    pub(crate) fn finish_body(&mut self, statements: &[Stmt<'a>]) -> &'a Body<'a> {
        self.arena.alloc(Body {
            locals: self.arena.slice(&self.context.frame.locals),
            statements: self.arena.slice(statements),
        })
    }
}
