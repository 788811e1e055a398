//! Rules about statements: their attributes, the results that they drop, the labels of a target switch, and the locals that they declare.

use super::modifiers::{IF, LOOP, OTHER_STATEMENT, SWITCH};
use super::visit_statements;
use crate::Checker;
use crate::decl::{Attribute, DeclKind};
use crate::tree::{Body, Expr, ExprKind, StmtKind, TargetCase};
use slangpad_capability::{Requirement, Stage};
use slangpad_source::Diagnostic;
use slangpad_syntax::ast::{self, BinaryOp};

impl<'a> Checker<'a> {
    pub(super) fn validate_statements(&mut self, body: &'a Body<'a>) {
        visit_statements(body.statements, &mut |statement| match statement.kind {
            StmtKind::Let { local, init } => self.validate_local(&body.locals[local.0 as usize], init.is_some()),
            StmtKind::Expression(expr) => self.validate_dropped(expr),
            StmtKind::Loop(repeat) => repeat.step.into_iter().for_each(|step| self.validate_dropped(step)),
            StmtKind::TargetSwitch { cases, .. } => self.validate_target_labels(cases),
            _ => {}
        });
    }

    pub(crate) fn validate_statement_attributes(&mut self, statement: &ast::Stmt<'a>, attributes: &[Attribute<'a>]) {
        use ast::StmtKind::*;
        let place = match statement.kind {
            For { .. } | DoWhile { .. } | CompileTimeFor { .. } => LOOP,
            If { .. } => IF,
            Switch { .. } => SWITCH,
            Labelled { .. } => LOOP | SWITCH,
            _ => OTHER_STATEMENT,
        };
        attributes.iter().for_each(|attribute| _ = self.validate_attribute(attribute, place));
    }

    /// Checks an expression whose value nothing uses.
    fn validate_dropped(&mut self, expr: &'a Expr<'a>) {
        match expr.kind {
            ExprKind::Sequence(parts) => parts.iter().for_each(|part| self.validate_dropped(part)),
            ExprKind::Conditional { then, otherwise, .. } => {
                [then, otherwise].into_iter().for_each(|arm| self.validate_dropped(arm))
            }
            ExprKind::Call { callee, .. }
                if self.decl(callee.id).kind == DeclKind::Function
                    && self.decl(callee.id).has_attribute("NoDiscard") =>
            {
                let message = format!("`{}` is `[NoDiscard]`, but nothing uses this result", self.decl(callee.id).name);
                self.report(
                    Diagnostic::error(30059, expr.span, message).help("write `(void)` before the call to drop it"),
                );
            }
            ExprKind::Binary { op: BinaryOp::Equal, .. } => {
                self.report(
                    Diagnostic::warning(30058, expr.span, "nothing uses this comparison").help("an assignment is `=`"),
                );
            }
            _ => {}
        }
    }

    fn validate_target_labels(&mut self, cases: &[TargetCase<'a>]) {
        for label in cases.iter().flat_map(|case| case.capabilities) {
            let name = label.name.as_str();
            match Requirement::from_name(name) {
                None => self.error(29110, label.span, format!("`{name}` is not a target, a stage or a capability")),
                Some(named) if named.targets().count() > 1 && Stage::from_name(name).is_none() => {
                    self.error(36109, label.span, format!("`{name}` holds on several targets, but a case is for one"));
                }
                Some(_) => {}
            }
        }
    }
}
