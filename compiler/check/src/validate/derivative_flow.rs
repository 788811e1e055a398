//! Errors in a differentiable function that would lose a derivative, or that its derivative could not be made from.
//!
//! A value is *active* if it depends on a differentiable input, and *useful* if a differentiable output depends on it.
//! Both are worked out for whole variables, without regard to order.

use super::differentiability::Modes;
use super::{enclosing_places, root_place, visit_expressions, visit_statements};
use crate::decl::{DeclId, DeclKind, DerivativeRole};
use crate::tree::{Body, Derivative, Expr, ExprKind, Loop, StmtKind};
use crate::{Checker, Ty, TypeKind};
use slangpad_source::Diagnostic;

/// A value that goes into a local, or out of the function.
struct Transfer<'a> {
    local: Option<usize>,
    value: &'a Expr<'a>,
}

struct Flow<'c, 'a> {
    checker: &'c mut Checker<'a>,
    this_is_active: bool,
    active: Vec<bool>,
}

impl<'a> Checker<'a> {
    pub(super) fn validate_derivative_flow(&mut self, id: DeclId) {
        if !matches!(self.decl(id).kind, DeclKind::Function | DeclKind::Constructor | DeclKind::Accessor) {
            return;
        }
        let modes = self.written_modes(id);
        let Some(body) = self.body(id) else { return };
        if modes == Modes::Neither {
            return visit_expressions(body.statements, &mut |expr| {
                if matches!(expr.kind, ExprKind::NoDiff(_)) && !self.may_differentiate(id) {
                    self.error(
                        38033,
                        expr.span,
                        "`no_diff` means nothing in a function that is not `[Differentiable]`",
                    );
                }
            });
        }
        if DerivativeRole::ALL.into_iter().any(|role| self.has_custom_derivative(id, role)) {
            return;
        }
        self.within(id, |checker| {
            checker.validate_differentiable_syntax(body, modes);
            checker.find_lost_derivatives(id, body, modes);
        });
    }

    fn validate_differentiable_syntax(&mut self, body: &'a Body<'a>, modes: Modes) {
        visit_statements(body.statements, &mut |statement| {
            if matches!(statement.kind, StmtKind::Loop(repeat) if !self.has_known_bound(repeat)) {
                let diagnostic = Diagnostic::error(
                    30510,
                    statement.span,
                    "a derivative needs to know how many times this loop can run",
                );
                self.report(diagnostic.help("write `[MaxIters(n)]` or `[ForceUnroll]` before it"));
            }
        });
        visit_expressions(body.statements, &mut |expr| match expr.kind {
            ExprKind::NoDiff(inner)
                if matches!(
                    inner.kind,
                    ExprKind::Local(_) | ExprKind::Binary { .. } | ExprKind::Int(_) | ExprKind::Float(_)
                ) =>
            {
                let diagnostic = Diagnostic::error(38031, expr.span, "`no_diff` goes before a call or a subscript");
                self.report(diagnostic.help("`detach(value)` stops the derivative of any value"));
            }
            ExprKind::Conditional { condition, .. } if condition.ty.as_scalar().is_none() => {
                let diagnostic =
                    Diagnostic::error(30055, expr.span, "`?:` with a vector condition cannot be differentiated");
                self.report(diagnostic.help("use `select(condition, a, b)`"));
            }
            ExprKind::Call { derivatives: [.., Derivative::Backward], .. } if modes == Modes::Both => {
                self.error(
                    38037,
                    expr.span,
                    "a function that calls `bwd_diff` cannot itself be differentiated in reverse mode",
                );
            }
            _ => {}
        });
    }

    /// Whether a loop says how often it runs, counts a variable up to a constant, or never repeats.
    fn has_known_bound(&mut self, repeat: &'a Loop<'a>) -> bool {
        if repeat.attributes.iter().any(|attribute| matches!(attribute.name.as_str(), "MaxIters" | "ForceUnroll")) {
            return true;
        }
        let last =
            repeat.body.last().map(|last| if let StmtKind::Block([.., inner]) = last.kind { inner } else { last });
        if last.is_some_and(|last| matches!(last.kind, StmtKind::Break(_) | StmtKind::Return(_))) {
            return true;
        }
        let Some(condition) = repeat.condition else { return false };
        let ExprKind::Binary { left, right, .. } = condition.kind else {
            return self.fold(condition).and_then(Ty::as_int) == Some(0);
        };
        let counter =
            [(left, right), (right, left)].into_iter().find_map(|(counter, bound)| match root_place(counter).kind {
                ExprKind::Local(counter) => self.fold(bound).map(|_| counter),
                _ => None,
            });
        let Some(counter) = counter.filter(|_| repeat.step.is_some()) else { return false };
        let mut is_disturbed = false;
        visit_expressions(repeat.body, &mut |expr| {
            is_disturbed |= self
                .written_places(expr)
                .iter()
                .any(|place| matches!(place.kind, ExprKind::Local(local) if local == counter));
        });
        !is_disturbed
    }

    fn transfers(&mut self, body: &'a Body<'a>) -> Vec<Transfer<'a>> {
        let mut transfers = Vec::new();
        visit_statements(body.statements, &mut |statement| match statement.kind {
            StmtKind::Let { local, init: Some(value) } => {
                transfers.push(Transfer { local: Some(local.0 as usize), value })
            }
            StmtKind::Return(Some(value)) => transfers.push(Transfer { local: None, value }),
            _ => {}
        });
        visit_expressions(body.statements, &mut |expr| {
            for place in self.written_places(expr) {
                if let ExprKind::Local(local) = root_place(place).kind {
                    let value = if let ExprKind::Assign { value, .. } | ExprKind::Update { value, .. } = expr.kind {
                        value
                    } else {
                        expr
                    };
                    transfers.push(Transfer { local: Some(local.0 as usize), value });
                }
            }
        });
        transfers
    }

    fn find_lost_derivatives(&mut self, id: DeclId, body: &'a Body<'a>, modes: Modes) {
        let signature = self.signature(id);
        let transfers = self.transfers(body);
        let (mut active, mut useful) = (vec![false; body.locals.len()], vec![false; body.locals.len()]);
        for (index, param) in signature.params.iter().enumerate().filter(|(_, param)| !param.no_diff) {
            (active[index], useful[index]) = (true, param.direction.writes());
        }
        let this_is_active = !self.decl(id).has_attribute("NoDiffThis");
        let mut flow = Flow { checker: self, this_is_active, active };
        flow.spread(&transfers, body);
        let mut waived = None;
        visit_expressions(body.statements, &mut |expr| match expr.kind {
            ExprKind::NoDiff(inner) => waived = Some(inner),
            ExprKind::Call { .. } if !waived.is_some_and(|waived| std::ptr::eq(waived, expr)) => {
                flow.check_outputs(expr)
            }
            _ => flow.check_store(expr),
        });

        // Later statements use earlier ones, so going backwards usually settles everything in one round.
        let mut pending: Vec<_> =
            transfers.iter().filter(|transfer| transfer.local.is_some() || !signature.result_no_diff).collect();
        while let Some(position) = pending.iter().rposition(|transfer| transfer.local.is_none_or(|local| useful[local]))
        {
            flow.check_useful(pending.remove(position).value, modes, &mut useful);
        }
    }
}

impl<'a> Flow<'_, 'a> {
    fn spread(&mut self, transfers: &[Transfer<'a>], body: &Body<'a>) {
        let is_declared_constant =
            |local: usize| body.locals[local].modifiers.iter().any(|modifier| modifier.name.as_str() == "no_diff");
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for transfer in transfers {
                if let Some(local) = transfer.local.filter(|&local| !self.active[local] && !is_declared_constant(local))
                    && self.is_active(transfer.value)
                {
                    (self.active[local], has_grown) = (true, true);
                }
            }
        }
    }

    /// Whether derivatives stop at this expression by the user's own wish, or by its type.
    fn stops(&mut self, expr: &'a Expr<'a>) -> bool {
        let by_wish = match expr.kind {
            ExprKind::NoDiff(_) => true,
            ExprKind::Field { field, .. } => self.checker.is_no_diff(field.id),
            ExprKind::Call { callee, .. } => {
                self.checker.decl(callee.id).attribute_text("__primitive") == Some("detach")
                    || self.checker.signature(callee.id).result_no_diff
            }
            _ => false,
        };
        by_wish || !self.checker.carries_derivative(expr.ty)
    }

    fn is_active(&mut self, expr: &'a Expr<'a>) -> bool {
        match expr.kind {
            _ if self.stops(expr) => false,
            ExprKind::Local(local) => self.active[local.0 as usize],
            ExprKind::This => self.this_is_active,
            ExprKind::Call { callee, .. } if self.checker.modes(callee.id) == Modes::Neither => false,
            _ => self.has_active_operand(expr),
        }
    }

    fn has_active_operand(&mut self, expr: &'a Expr<'a>) -> bool {
        self.differentiable_operands(expr).into_iter().any(|operand| self.is_active(operand))
    }

    fn differentiable_operands(&mut self, expr: &'a Expr<'a>) -> Vec<&'a Expr<'a>> {
        let mut operands = Vec::new();
        match expr.kind {
            ExprKind::Call { callee, this, args, derivatives: [] } => {
                operands.extend(this.filter(|_| !self.checker.decl(callee.id).has_attribute("NoDiffThis")));
                let params = self.checker.signature(callee.id).params;
                operands.extend(args.iter().zip(params).filter(|(_, param)| !param.no_diff).map(|(&arg, _)| arg));
            }
            _ => expr.for_each_operand(|operand| operands.push(operand)),
        }
        operands
    }

    /// Whether a place has no room for the derivative of what is stored in it.
    fn loses_derivative(&mut self, place: &'a Expr<'a>) -> bool {
        let checker = &mut *self.checker;
        if enclosing_places(place)
            .any(|part| matches!(part.kind, ExprKind::Storage { decl, .. } if !checker.is_library(decl.id)))
        {
            return false;
        }
        let root = root_place(place);
        matches!(root.kind, ExprKind::Global(_))
            || enclosing_places(place)
                .any(|part| matches!(part.kind, ExprKind::Field { field, .. } if checker.is_no_diff(field.id)))
            || matches!((root.kind, root.ty.kind()), (ExprKind::Local(_), TypeKind::Named(_)))
                && !checker.carries_derivative(root.ty)
    }

    fn check_outputs(&mut self, call: &'a Expr<'a>) {
        let ExprKind::Call { callee, derivatives: [], args, .. } = call.kind else { return };
        if self.checker.is_library(callee.id) || self.checker.written_modes(callee.id) == Modes::Neither {
            return;
        }
        for (param, &arg) in self.checker.signature(callee.id).params.iter().zip(args) {
            if param.direction.writes()
                && !param.no_diff
                && self.checker.carries_derivative(arg.ty)
                && self.loses_derivative(arg)
            {
                let diagnostic =
                    Diagnostic::error(41025, arg.span, "this has no room for the derivative that the call writes");
                self.checker.report(diagnostic.help("pass a local variable"));
            }
        }
    }

    fn check_store(&mut self, expr: &'a Expr<'a>) {
        let (ExprKind::Assign { target, value } | ExprKind::Update { target, value, .. }) = expr.kind else { return };
        if self.loses_derivative(target) && self.is_active(value) {
            let diagnostic =
                Diagnostic::error(41031, expr.span, "this stores a value where its derivative would be lost");
            self.checker.report(diagnostic.help("if that is meant, store `detach(value)`"));
        }
    }

    fn check_useful(&mut self, expr: &'a Expr<'a>, wanted: Modes, useful: &mut [bool]) {
        if self.stops(expr) {
            return;
        }
        match expr.kind {
            ExprKind::Local(local) => useful[local.0 as usize] = true,
            ExprKind::Call { callee, derivatives: [], .. }
                if self.checker.decl(callee.id).kind == DeclKind::Function
                    && self.checker.modes(callee.id) < wanted
                    && self.has_active_operand(expr) =>
            {
                let callee = self.checker.decl(callee.id);
                let diagnostic = Diagnostic::error(
                    41022,
                    expr.span,
                    format!("the derivative would be lost here, since `{}` is not differentiable", callee.name),
                );
                let diagnostic = diagnostic.note(callee.span, "mark it `[Differentiable]`");
                self.checker
                    .report(diagnostic.help("or write `no_diff` before the call to count its result as a constant"));
            }
            _ => self
                .differentiable_operands(expr)
                .into_iter()
                .for_each(|operand| self.check_useful(operand, wanted, useful)),
        }
    }
}
