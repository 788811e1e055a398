//! Checking statements.

mod body;
mod jumps;
mod locals;

use crate::context::Exit;
use crate::decl::Attribute;
use crate::tree::{Case, Expr, ExprKind, LabelId, Loop, Stmt, StmtKind, TargetCase};
use crate::{Checker, Scalar, Ty, TypeKind};
use slangpad_source::{Diagnostic, Span};
use slangpad_syntax::ast::{self, BinaryOp, ModifierKind, UnaryOp};
use slangpad_syntax::name::Name;

/// The labels that stand together in a switch, and the statements up to the next label.
type Section<'a> = (Vec<(Option<&'a ast::Expr<'a>>, Span)>, &'a [ast::Stmt<'a>]);

fn sections<'a>(mut body: &'a [ast::Stmt<'a>]) -> Vec<Section<'a>> {
    let label = |statement: &ast::Stmt<'a>| {
        if let ast::StmtKind::Case(value) = statement.kind { Some((value, statement.span)) } else { None }
    };
    let mut sections = Vec::new();
    while !body.is_empty() {
        let labels: Vec<_> = body.iter().map_while(label).collect();
        let rest = &body[labels.len()..];
        let (statements, next) =
            rest.split_at(rest.iter().position(|statement| label(statement).is_some()).unwrap_or(rest.len()));
        sections.push((labels, statements));
        body = next;
    }
    sections
}

/// Adds the types that have passed an `is` test if `condition` holds.
fn add_tested_types<'a>(condition: &Expr<'a>, tested: &mut Vec<Ty<'a>>) {
    match condition.kind {
        ExprKind::Binary { op: BinaryOp::And, left, right } => {
            [left, right].into_iter().for_each(|side| add_tested_types(side, tested))
        }
        ExprKind::Is { subject, .. } => tested.push(subject),
        _ => {}
    }
}

impl<'a> Checker<'a> {
    /// Runs `work` in a new block, whose names are forgotten afterwards.
    fn scoped(&mut self, work: impl FnOnce(&mut Self, &mut Vec<Stmt<'a>>)) -> &'a [Stmt<'a>] {
        let (scope, start) = (self.context.scope, self.context.bindings.len());
        let outer_start = std::mem::replace(&mut self.context.frame.block_start, start);
        let mut statements = Vec::new();
        work(self, &mut statements);
        self.context.bindings.truncate(start);
        (self.context.scope, self.context.frame.block_start) = (scope, outer_start);
        self.arena.slice(&statements)
    }

    pub(crate) fn block(&mut self, statements: &'a [ast::Stmt<'a>]) -> &'a [Stmt<'a>] {
        let statements =
            if let [ast::Stmt { kind: ast::StmtKind::Block(inner), .. }] = statements { inner } else { statements };
        self.scoped(|checker, out| statements.iter().for_each(|statement| checker.statement(statement, None, out)))
    }

    fn nested(&mut self, statement: &'a ast::Stmt<'a>) -> &'a [Stmt<'a>] {
        self.block(std::slice::from_ref(statement))
    }

    fn inside<T>(&mut self, exit: Exit<'a>, work: impl FnOnce(&mut Self) -> T) -> T {
        self.context.frame.exits.push(exit);
        let result = work(self);
        self.context.frame.exits.pop();
        result
    }

    fn breakable<T>(
        &mut self,
        name: Option<Name<'a>>,
        is_loop: bool,
        work: impl FnOnce(&mut Self) -> T,
    ) -> (LabelId, T) {
        let label = LabelId(self.context.frame.labels);
        self.context.frame.labels += 1;
        (label, self.inside(Exit::Breakable { label, name, is_loop }, work))
    }

    fn condition(&mut self, syntax: &'a ast::Expr<'a>) -> &'a Expr<'a> {
        let value = self.value(syntax);
        let truth = self.scalar(Scalar::Bool);
        if self.enum_decl(value.ty).is_some() { self.cast(value, truth, value.span) } else { self.coerce(value, truth) }
    }

    /// Adds what `syntax` means to `out`. `label` is the name that was put before it.
    fn statement(&mut self, syntax: &'a ast::Stmt<'a>, label: Option<Name<'a>>, out: &mut Vec<Stmt<'a>>) {
        use ast::StmtKind::*;
        if self.is_spoiled {
            return;
        }
        let span = syntax.span;
        let attributes = self.check_attributes(syntax.modifiers);
        self.validate_statement_attributes(syntax, attributes);
        let kind = match syntax.kind {
            Empty => return,
            Block(statements) => StmtKind::Block(self.block(statements)),
            Declarations(declarations) => return self.local_declarations(declarations, out),
            Expression(expr) => StmtKind::Expression(self.discarded(expr)),
            If { binding: Some(binding), condition, then, otherwise } => {
                StmtKind::Block(self.if_let(binding, condition, then, otherwise))
            }
            If { binding: None, condition, then, otherwise } => {
                let condition = self.condition(condition);
                let outer = self.context.frame.guards.len();
                add_tested_types(condition, &mut self.context.frame.guards);
                let then = self.nested(then);
                self.context.frame.guards.truncate(outer);
                StmtKind::If {
                    condition,
                    then,
                    otherwise: otherwise.map_or(&[], |otherwise| self.nested(otherwise)),
                    attributes,
                }
            }
            For { init, condition, step, body } => StmtKind::Block(self.scoped(|checker, out| {
                init.into_iter().for_each(|init| checker.statement(init, None, out));
                let (condition, step) =
                    (condition.map(|test| checker.condition(test)), step.map(|step| checker.discarded(step)));
                let (label, body) = checker.breakable(label, true, |checker| checker.nested(body));
                out.push(checker.repeat(Loop { label, condition, step, body, tests_first: true, attributes }, span));
            })),
            DoWhile { body, condition } => {
                let (label, body) = self.breakable(label, true, |checker| checker.nested(body));
                let condition = Some(self.condition(condition));
                return out.push(
                    self.repeat(Loop { label, condition, step: None, body, tests_first: false, attributes }, span),
                );
            }
            CompileTimeFor { variable, start, end, body } => {
                StmtKind::Block(self.unrolled_loop(variable, start, end, body))
            }
            Switch { value, body } => self.switch(value, body, label),
            TargetSwitch { body } => self.target_switch(body),
            Case(_) => return self.error(39999, span, "a `case` belongs directly inside a `switch`"),
            IntrinsicAsm { text, args } => {
                let args = self.values(args);
                StmtKind::IntrinsicAsm { text, args: self.arena.slice(&args) }
            }
            Labelled { label, body } => {
                return self.inside(Exit::Label(label.name), |checker| checker.statement(body, Some(label.name), out));
            }
            Break(name) => {
                return out
                    .extend(self.jump(name, false, span).map(|label| Stmt { kind: StmtKind::Break(label), span }));
            }
            Continue => {
                return out
                    .extend(self.jump(None, true, span).map(|label| Stmt { kind: StmtKind::Continue(label), span }));
            }
            Return(value) => {
                let value = value.map(|value| self.value(value));
                return self.return_statement(value, span, out);
            }
            Discard => StmtKind::Discard,
            Defer(body) => StmtKind::Defer(self.inside(Exit::Defer, |checker| checker.nested(body))),
            Throw(error) => StmtKind::Throw(self.thrown(error, span)),
            Catch { body, param, handler } => self.catch(body, param, handler),
        };
        out.push(Stmt { kind, span });
    }

    fn repeat(&self, repeat: Loop<'a>, span: Span) -> Stmt<'a> {
        Stmt { kind: StmtKind::Loop(self.arena.alloc(repeat)), span }
    }

    /// An expression whose value is not used.
    fn discarded(&mut self, syntax: &'a ast::Expr<'a>) -> &'a Expr<'a> {
        match self.term(syntax) {
            crate::expressions::Term::Value(value) if !self.is_untyped(value.ty) => value,
            _ => self.sequence(&[], syntax.span),
        }
    }

    fn if_let(
        &mut self,
        binding: ast::Ident<'a>,
        optional: &'a ast::Expr<'a>,
        then: &'a ast::Stmt<'a>,
        otherwise: Option<&'a ast::Stmt<'a>>,
    ) -> &'a [Stmt<'a>] {
        self.scoped(|checker, out| {
            let (value, span) = (checker.value(optional), optional.span);
            let held = match value.ty.kind() {
                TypeKind::Optional(held) => held,
                TypeKind::Error => value.ty,
                _ => checker.fail_type(
                    30027,
                    span,
                    format!("`if (let ...)` takes an `Optional`, not `{}`", checker.type_name(value.ty)),
                ),
            };
            let local = checker.new_local(checker.name("optional"), value.ty, false, span);
            let optional = checker.local_expr(local, span);
            let then = checker.scoped(|checker, out| {
                let (local, init) = (
                    checker.bind(binding.name, held, false, binding.span),
                    Some(checker.node(ExprKind::Unwrap(optional), held, span)),
                );
                out.push(Stmt { kind: StmtKind::Let { local, init }, span });
                out.extend(checker.nested(then));
            });
            let condition = checker.node(ExprKind::HasValue(optional), checker.scalar(Scalar::Bool), span);
            let otherwise = otherwise.map_or(&[][..], |otherwise| checker.nested(otherwise));
            out.extend(
                [
                    StmtKind::Let { local, init: Some(value) },
                    StmtKind::If { condition, then, otherwise, attributes: &[] },
                ]
                .map(|kind| Stmt { kind, span }),
            );
        })
    }

    /// `$for`, which is a loop that is always unrolled.
    fn unrolled_loop(
        &mut self,
        variable: ast::Ident<'a>,
        start: Option<&'a ast::Expr<'a>>,
        end: &'a ast::Expr<'a>,
        body: &'a ast::Stmt<'a>,
    ) -> &'a [Stmt<'a>] {
        self.scoped(|checker, out| {
            let (int, span) = (checker.scalar(Scalar::Int), variable.span);
            let [start, end] = [start, Some(end)].map(|bound| {
                let value = bound.map(|bound| checker.generic_argument(bound)).unwrap_or(checker.int(0));
                checker.node(ExprKind::Int(value), int, span)
            });
            let local = checker.bind(variable.name, int, true, span);
            let counter = checker.local_expr(local, span);
            let (condition, step) = (
                Some(checker.binary(BinaryOp::Less, counter, end, span)),
                Some(checker.unary(UnaryOp::PreIncrement, counter, span)),
            );
            let (label, body) = checker.breakable(None, true, |checker| checker.nested(body));
            let unroll = Attribute {
                kind: ModifierKind::Attribute,
                name: checker.name("ForceUnroll"),
                args: &[],
                definition: None,
                span,
            };
            out.push(Stmt { kind: StmtKind::Let { local, init: Some(start) }, span });
            out.push(checker.repeat(
                Loop { label, condition, step, body, tests_first: true, attributes: checker.arena.slice(&[unroll]) },
                span,
            ));
        })
    }

    /// The statements of each section. They share one block of names.
    fn section_bodies(&mut self, sections: &[Section<'a>], label: Option<Name<'a>>) -> (LabelId, Vec<&'a [Stmt<'a>]>) {
        let mut bodies = Vec::new();
        let (label, _) = self.breakable(label, false, |checker| {
            checker.scoped(|checker, _| {
                for (_, statements) in sections {
                    let mut body = Vec::new();
                    statements.iter().for_each(|statement| checker.statement(statement, None, &mut body));
                    bodies.push(checker.arena.slice(&body));
                }
            })
        });
        (label, bodies)
    }

    fn switch(&mut self, value: &'a ast::Expr<'a>, body: &'a [ast::Stmt<'a>], label: Option<Name<'a>>) -> StmtKind<'a> {
        let mut value = self.value(value);
        if self.integer_representation(value.ty).is_none_or(|scalar| scalar == Scalar::Bool) {
            value = if self.is_numeric(value.ty) {
                self.cast(value, self.scalar(Scalar::Int), value.span)
            } else {
                self.coerce(value, self.scalar(Scalar::Int))
            };
        }
        let sections = sections(body);
        let (label, bodies) = self.section_bodies(&sections, label);
        let (mut cases, mut seen) = (Vec::new(), rustc_hash::FxHashMap::default());
        for ((labels, _), body) in sections.iter().zip(bodies) {
            let mut values = Vec::new();
            for &(written, span) in labels {
                let constant = written.map(|written| {
                    let constant = self.value(written);
                    let is_integer = [constant.ty, value.ty]
                        .iter()
                        .all(|ty| ty.as_scalar().is_some_and(|scalar| !scalar.is_float()));
                    let constant =
                        if is_integer { self.cast(constant, value.ty, span) } else { self.coerce(constant, value.ty) };
                    self.require_constant(constant)
                });
                if let Some(first) =
                    seen.insert(constant, span).filter(|_| !constant.is_some_and(|constant| constant.is_error()))
                {
                    let (code, message) = if constant.is_some() {
                        (30605, "this value already has a case")
                    } else {
                        (30602, "the switch already has a `default`")
                    };
                    self.report(Diagnostic::error(code, span, message).note(first, "the first is here"));
                }
                values.extend(constant);
            }
            cases.push(Case { values: self.list(&values), is_default: values.len() < labels.len(), body });
        }
        StmtKind::Switch { label, value, cases: self.arena.slice(&cases) }
    }

    fn target_switch(&mut self, body: &'a [ast::Stmt<'a>]) -> StmtKind<'a> {
        let sections = sections(body);
        let (label, bodies) = self.section_bodies(&sections, None);
        let mut cases = Vec::new();
        for ((labels, _), body) in sections.iter().zip(bodies) {
            let mut names = Vec::new();
            for written in labels.iter().filter_map(|label| label.0) {
                match written.kind {
                    ast::ExprKind::Name(name) => names.push(ast::Ident { name, span: written.span }),
                    _ => self.error(36105, written.span, "this must name a target or a capability"),
                }
            }
            cases.push(TargetCase {
                capabilities: self.arena.slice(&names),
                is_default: labels.iter().any(|label| label.0.is_none()),
                body,
            });
        }
        StmtKind::TargetSwitch { label, cases: self.arena.slice(&cases) }
    }
}
