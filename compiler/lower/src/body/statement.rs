//! Lowers statements. Code that control cannot reach is skipped, as is the untaken side of a constant condition.

use slangpad_check::tree::{self, Expr, ExprKind, LabelId, LocalId, Stmt, StmtKind, TargetCase};
use slangpad_check::{Ty, TypeKind};
use slangpad_ir::{Case, Literal, Op, Scalar, TypeId};

use super::BodyLowerer;
use super::exits::Purpose;
use super::operand::{Form, Operand};
use crate::names::identifier;
use crate::writes::{Write, for_each_expression};

impl<'a> BodyLowerer<'_, '_, 'a> {
    /// Lowers a scope.
    pub(super) fn statements(&mut self, statements: &'a [Stmt<'a>]) {
        let deferred = self.frame.deferred.len();
        for (position, statement) in statements.iter().enumerate() {
            if !self.is_reachable || self.cx.instances.is_exhausted {
                break;
            }
            self.locate(statement.span);
            self.frame.statement += 1;
            let is_last = position + 1 == statements.len();
            self.statement(statement, position.checked_sub(1).filter(|_| is_last).map(|before| &statements[before]));
        }
        self.run_deferred(deferred);
        self.frame.deferred.truncate(deferred);
    }

    fn statement(&mut self, statement: &'a Stmt<'a>, before: Option<&'a Stmt<'a>>) {
        match statement.kind {
            StmtKind::Block(body) => self.statements(body),
            StmtKind::Let { local, init } => {
                let initial = init.map(|init| self.frozen(init));
                match (&self.frame.locals[local.0 as usize], initial) {
                    (Some(hoisted), initial) if self.frame.hoisted.contains(&local) => {
                        let hoisted = hoisted.clone();
                        initial.inspect(|initial| self.write(&hoisted, initial));
                    }
                    (_, initial) => self.declare(local, initial),
                }
            }
            StmtKind::Expression(expr) => self.effect(expr),
            StmtKind::If { condition, then, otherwise, .. } => {
                let condition = self.value(condition);
                self.branch(condition, &mut |b| b.statements(then), &mut |b| b.statements(otherwise));
            }
            StmtKind::Loop(repeat) => self.lower_loop(repeat, before),
            StmtKind::Switch { label, value, cases } => self.switch(label, value, cases),
            StmtKind::TargetSwitch { label, cases } => self.target_switch(label, cases),
            StmtKind::IntrinsicAsm { text, args } => self.intrinsic_asm(text, args),
            StmtKind::Break(label) => self.lower_break(label),
            StmtKind::Continue(label) => self.lower_continue(label),
            StmtKind::Return(value) => self.lower_return(value),
            StmtKind::Discard => self.lower_discard(),
            StmtKind::Defer(body) => self.frame.deferred.push(body),
            StmtKind::Throw(error) => {
                let error = self.frozen(error);
                self.throw(error);
            }
            StmtKind::Catch { body, error, handler } => self.lower_catch(body, error, handler),
        }
    }

    /// Brings a local into being with a frozen value. It gets a variable only if it needs one.
    pub(super) fn declare(&mut self, local: LocalId, initial: Option<Operand<'a>>) {
        let declared = self.frame.declared[local.0 as usize];
        let ty = self.instantiate(declared.ty);
        let write = self.frame.writes[local.0 as usize];
        let initial =
            initial.map(|initial| if initial.ty == ty { initial } else { self.freeze(initial.converted(ty)) });
        let has_modifier = |name| declared.modifiers.iter().any(|modifier| modifier.name.as_str() == name);
        let (precise, no_diff) = (has_modifier("precise"), has_modifier("no_diff") && self.cx.known.differentiates);
        let name = identifier(declared.name.as_str(), "");
        let operand = match initial {
            Some(initial)
                if write == Write::Never && !precise && !no_diff && !self.reads_better_named(&initial, local) =>
            {
                self.name_value(initial.narrowed().unwrap_or(&initial), name);
                initial
            }
            initial => {
                let keeps_type = write != Write::Wholly || !ty.is_interface();
                let narrowed = initial.as_ref().and_then(Operand::narrowed).filter(|_| keeps_type).cloned();
                let variable =
                    self.variable(&name, narrowed.as_ref().map_or(ty, |inner| inner.ty), narrowed.or(initial));
                if let Some(place) = variable.as_ir() {
                    (self.function[place].precise, self.function[place].no_diff) = (precise, no_diff);
                }
                variable.converted(ty)
            }
        };
        self.frame.locals[local.0 as usize] = Some(operand);
    }

    /// A pack is a variable for each element, so that each can be passed on alone.
    pub(super) fn variable(&mut self, name: &str, ty: Ty<'a>, initial: Option<Operand<'a>>) -> Operand<'a> {
        if ty.is_pack() {
            let elements = self.elements(&initial.unwrap_or(Operand::nothing(ty)));
            return Operand::parts(
                ty,
                elements.into_iter().map(|part| self.variable(name, part.ty, Some(part))).collect(),
            );
        }
        let (lowered, initial) = (self.cx.ty(ty), initial.map(|initial| self.read(&initial)));
        Operand::new(ty, self.ir().variable(name, lowered, initial))
    }

    /// Whether a constant is better kept under its name than copied to each use. Integers and `const` locals are
    /// copied, because sizes, offsets and unrolling need to see them.
    fn reads_better_named(&mut self, initial: &Operand<'a>, local: LocalId) -> bool {
        if matches!(initial.form, Form::Nothing) {
            return matches!(initial.ty.kind(), TypeKind::Array(..));
        }
        let Some(value) = initial.as_ir().filter(|&value| self.function.constant(value).is_some()) else {
            return false;
        };
        let ty = self.type_of(value);
        match self.cx.module.types.scalar_of(ty) {
            Some(scalar) => {
                scalar.is_float() && self.frame.is_users && self.frame.declared[local.0 as usize].is_mutable
            }
            None => self.cx.module.types.member_count(ty).is_some_and(|count| count > 0),
        }
    }

    fn name_value(&mut self, operand: &Operand<'a>, name: String) {
        if let Some(inst) = operand.as_ir().map(|value| &mut self.function[value])
            && self.frame.is_users
            && inst.name.is_none()
            && !name.is_empty()
            && !inst.op.is_floating()
        {
            inst.name = Some(name);
        }
    }

    fn switch(&mut self, label: LabelId, value: &'a Expr<'a>, cases: &'a [tree::Case<'a>]) {
        let mut selector = self.value(value);
        if self.type_of(selector) == TypeId::BOOL {
            selector = self.ir().convert(selector, TypeId::I32);
        }
        let scalar = self.cx.module.types.scalar_of(self.type_of(selector)).unwrap_or(Scalar::I32);
        let hoisted = self.frame.hoisted.len();
        self.hoist_shared_locals(cases);
        let instruction = self.ir().statement(Op::Discard);
        self.enter(Purpose::Labelled(label), Some(instruction));
        let mut lowered = Vec::with_capacity(cases.len());
        let mut last_ends = true;
        for case in cases {
            let mut values = Vec::with_capacity(case.values.len());
            for &value in case.values {
                let value = self.instantiate(value);
                values.push(Literal::from_i64(scalar, self.cx.integer(value).unwrap_or(0)).as_i64());
            }
            let body;
            (body, last_ends, ()) = self.nested(|b| {
                b.statements(case.body);
                if !b.is_reachable && !b.function.ends_in_exit(b.block) {
                    b.ir().statement(Op::Break(instruction));
                }
            });
            lowered.push(Case { values, is_default: case.is_default, body });
        }
        self.function[instruction].op = Op::Switch { selector, cases: lowered };
        self.is_reachable = self.end_construct() || last_ends || !cases.iter().any(|case| case.is_default);
        self.frame.hoisted.truncate(hoisted);
    }

    /// A local of one case is in scope in the later ones, but an IR value is not, so it is declared ahead of the switch.
    fn hoist_shared_locals(&mut self, cases: &'a [tree::Case<'a>]) {
        let mut is_used_later = vec![false; self.frame.locals.len()];
        for case in cases.iter().rev() {
            for statement in case.body {
                if let StmtKind::Let { local, .. } = statement.kind
                    && is_used_later[local.0 as usize]
                {
                    self.declare(local, None);
                    self.frame.hoisted.push(local);
                }
            }
            for_each_expression(case.body, &mut |expr| {
                if let ExprKind::Local(local) = expr.kind {
                    is_used_later[local.0 as usize] = true;
                }
            });
        }
    }

    fn target_switch(&mut self, label: LabelId, cases: &'a [TargetCase<'a>]) {
        let Some(best) = self.cx.target_case(cases, self.context) else {
            return self.cx.error(41011, "this `__target_switch` has no case for the target");
        };
        self.enter(Purpose::Labelled(label), None);
        if let Some(case) = cases[best..].iter().find(|case| !case.body.is_empty()) {
            self.statements(case.body);
        }
        self.end_region();
    }
}
