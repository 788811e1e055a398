//! Warnings about what a function leaves undone: variables that nothing has set, and ends that return no value.
//!
//! A variable counts as set once any write to any part of it may have run, so each warning holds on every path.

use super::{enclosing_places, root_place, visit_expressions, visit_statements};
use crate::decl::{DeclId, DeclKind, Direction};
use crate::tree::{Body, Expr, ExprKind, LabelId, Stmt, StmtKind};
use crate::{Checker, TypeKind};
use slangpad_source::{Diagnostic, Span};

struct Flow<'c, 'a> {
    checker: &'c mut Checker<'a>,
    body: &'a Body<'a>,
    parameters: usize,
    /// For each local, whether nothing has set it yet.
    unset: Vec<bool>,
}

fn is_broken<'a>(label: LabelId, statements: &'a [Stmt<'a>]) -> bool {
    let mut found = false;
    visit_statements(statements, &mut |statement| {
        found |= matches!(statement.kind, StmtKind::Break(left) if left == label)
    });
    found
}

/// Whether control may run past the end of `statements`.
fn completes<'a>(statements: &'a [Stmt<'a>]) -> bool {
    // Most functions end in a `return`, so the last statement is asked first.
    statements.iter().rev().all(|statement| match statement.kind {
        StmtKind::Return(_) | StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Throw(_) => false,
        StmtKind::Discard | StmtKind::IntrinsicAsm { .. } | StmtKind::TargetSwitch { .. } => false,
        StmtKind::Block(block) => completes(block),
        StmtKind::If { then, otherwise, .. } => completes(otherwise) || completes(then),
        StmtKind::Catch { body, handler, .. } => completes(body) || completes(handler),
        StmtKind::Loop(repeat) => {
            let is_endless = repeat
                .condition
                .is_none_or(|test| matches!(test.kind, ExprKind::Int(value) if value.as_int() == Some(1)));
            (!is_endless && (repeat.tests_first || completes(repeat.body))) || is_broken(repeat.label, repeat.body)
        }
        StmtKind::Switch { label, cases, .. } => {
            !cases.iter().any(|case| case.is_default)
                || cases.last().is_some_and(|case| completes(case.body))
                || cases.iter().any(|case| is_broken(label, case.body))
        }
        StmtKind::Let { .. } | StmtKind::Expression(_) | StmtKind::Defer(_) => true,
    })
}

impl<'a> Checker<'a> {
    pub(super) fn validate_initialisation(&mut self, id: DeclId) {
        let decl = *self.decl(id);
        if !matches!(decl.kind, DeclKind::Function | DeclKind::Accessor | DeclKind::Constructor) {
            return;
        }
        let Some(body) = self.body(id) else { return };
        let signature = self.signature(id);
        let mut unset = vec![false; body.locals.len()];
        for (slot, param) in unset.iter_mut().zip(signature.params) {
            *slot = param.direction == Direction::Out && self.holds_data(param.ty);
        }
        let mut flow = Flow { checker: self, body, parameters: signature.params.len(), unset };
        flow.statements(body.statements);
        if completes(body.statements) {
            flow.leave(decl.span);
            if !signature.result.is_void() && decl.kind != DeclKind::Constructor {
                let message = format!("`{}` can reach its end without returning a value", decl.name);
                self.report(Diagnostic::warning(41010, decl.span, message));
            }
        }
    }

    /// Whether a variable of the type starts out with nothing useful in it.
    fn holds_data(&self, ty: crate::Ty<'a>) -> bool {
        match ty.kind() {
            TypeKind::Array(element, Some(_)) => self.holds_data(element),
            kind => matches!(
                kind,
                TypeKind::Scalar(_) | TypeKind::Vector(..) | TypeKind::Matrix { .. } | TypeKind::Pointer { .. }
            ),
        }
    }
}

impl<'a> Flow<'_, 'a> {
    fn statements(&mut self, statements: &'a [Stmt<'a>]) {
        for statement in statements {
            match statement.kind {
                StmtKind::Let { local, init: None } => {
                    self.unset[local.0 as usize] = self.checker.holds_data(self.body.locals[local.0 as usize].ty)
                }
                StmtKind::IntrinsicAsm { .. } => self.unset.fill(false),
                // What a later turn writes, an earlier statement may read.
                StmtKind::Loop(_) | StmtKind::Defer(_) if self.unset.contains(&true) => {
                    visit_expressions(std::slice::from_ref(statement), &mut |expr| self.write(expr));
                }
                _ => {}
            }
            let mut blocks = smallvec::SmallVec::<[_; 2]>::new();
            statement.for_each_part(|expr| self.expression(expr), |block| blocks.push(block));
            blocks.into_iter().for_each(|block| self.statements(block));
            if let StmtKind::Return(_) = statement.kind {
                self.leave(statement.span);
            }
        }
    }

    fn expression(&mut self, expr: &'a Expr<'a>) {
        match expr.kind {
            ExprKind::Local(local) if std::mem::take(&mut self.unset[local.0 as usize]) => {
                let variable = self.body.locals[local.0 as usize];
                let code = if (local.0 as usize) < self.parameters { 41015 } else { 41016 };
                let warning = Diagnostic::warning(
                    code,
                    expr.span,
                    format!("`{}` is read before anything sets it", variable.name),
                );
                self.checker.report(warning.note(variable.span, "it is declared here with no value"));
            }
            ExprKind::Assign { target, value } => {
                self.expression(value);
                for place in enclosing_places(target) {
                    if let ExprKind::Index { index, .. } = place.kind {
                        self.expression(index);
                    }
                }
                self.write(expr);
            }
            ExprKind::SpirvAsm => self.unset.fill(false),
            // Asking for a length reads no element.
            ExprKind::Call { callee, .. }
                if self.checker.decl(callee.id).attribute_text("__primitive") == Some("array_length") => {}
            ExprKind::Call { .. } | ExprKind::AddressOf(_) => {
                self.write(expr);
                expr.for_each_operand(|operand| self.expression(operand));
            }
            _ => expr.for_each_operand(|operand| self.expression(operand)),
        }
    }

    fn write(&mut self, expr: &'a Expr<'a>) {
        for place in self.checker.written_places(expr) {
            if let ExprKind::Local(local) = root_place(place).kind {
                self.unset[local.0 as usize] = false;
            }
        }
    }

    fn leave(&mut self, span: Span) {
        for (param, _) in self.body.locals.iter().zip(&self.unset).take(self.parameters).filter(|(_, unset)| **unset) {
            let message = format!("this returns without setting the `out` parameter `{}`", param.name);
            self.checker.report(Diagnostic::warning(41018, span, message));
        }
    }
}
