//! Lowers loops, and unrolls a `[ForceUnroll]` one whose counter takes values that are known here.

use slangpad_check::AttributeArgument;
use slangpad_check::tree::{self, Expr, ExprKind, LocalId, Stmt, StmtKind};
use slangpad_ir::{BlockId, Loop, Op, UnaryOp, Unroll, Value};

use super::BodyLowerer;
use super::exits::Purpose;
use super::operand::Operand;
use crate::writes::Write;

/// A longer loop stays a loop, and the target is asked to unroll it.
const MAX_UNROLLED: usize = 1024;
/// So does any loop in a function that already has this many instructions, which bounds nested unrolling.
const MAX_UNROLLED_SIZE: usize = 200_000;

impl<'a> BodyLowerer<'_, '_, 'a> {
    /// `before` is the statement ahead of a loop that ends its scope, so what that declares is dead after the loop.
    pub(super) fn lower_loop(&mut self, repeat: &'a tree::Loop<'a>, before: Option<&'a Stmt<'a>>) {
        let unroll = match (self.attribute(repeat, "ForceUnroll"), self.attribute(repeat, "unroll")) {
            (Some(count), _) => Unroll::Force(count),
            (_, Some(count)) => Unroll::Hint(count),
            _ if self.attribute(repeat, "loop").is_some() => Unroll::Never,
            _ => Unroll::Unspecified,
        };
        if let Unroll::Force(_) = unroll
            && let Some((counter, values)) = before.and_then(|before| self.counter_values(repeat, before))
        {
            return self.unroll(repeat, counter, values);
        }
        let span = self.span;
        let label = self.ir().statement(Op::Discard);
        self.enter(Purpose::Labelled(repeat.label), Some(label));
        let (mut test, _, mut condition) = self.nested(|b| repeat.condition.map(|condition| b.value(condition)));
        condition =
            condition.filter(|&condition| !self.function.literal(condition).is_some_and(|known| known.as_bool()));
        let can_end = condition.is_some();
        let (mut body, ..) = self.nested(|b| b.statements(repeat.body));
        let (step, ..) = self.nested(|b| repeat.step.map(|step| b.effect(step)));
        self.locate(span);
        if self.may_throw_from(step) || !repeat.tests_first && self.may_throw_from(test) {
            self.cx.unsupported("`try` in the step of a loop or in the condition of a `do` loop");
        } else if let Some(holds) = condition.filter(|_| self.may_throw_from(test)) {
            // Only the body may have exits, so the test moves there.
            let mut builder = slangpad_ir::Builder { block: test, ..self.ir() };
            let fails = builder.unary(UnaryOp::Not, holds);
            builder.if_else(fails, |builder| _ = builder.statement(Op::Break(label)), |_| {});
            let rest = std::mem::take(&mut self.function[body]);
            self.function[test].extend(rest);
            (test, body, condition) = (body, test, None);
        }
        let max_iterations = self.attribute(repeat, "MaxIters").flatten();
        let test_first = repeat.tests_first;
        self.function[label].op = Op::Loop(Loop { test, condition, body, step, test_first, unroll, max_iterations });
        if let (Unroll::Force(_), Some(condition), false) = (unroll, condition, self.has_exit(body)) {
            self.check_unrollable(condition);
        }
        self.is_reachable = self.end_construct() || can_end;
    }

    fn has_exit(&self, block: BlockId) -> bool {
        let mut found = false;
        self.function.walk(block, &mut |_, inst| found |= matches!(inst.op, Op::Return(_) | Op::Break(_)));
        found
    }

    /// Whether the loop has the attribute, and if so its count.
    fn attribute(&mut self, repeat: &tree::Loop<'a>, name: &str) -> Option<Option<u32>> {
        let attribute = repeat.attributes.iter().find(|attribute| attribute.name.as_str() == name)?;
        Some(match attribute.args.first() {
            Some(&AttributeArgument::Int(count)) => {
                self.instantiate(count).as_int().and_then(|count| count.try_into().ok())
            }
            _ => None,
        })
    }

    /// The counter of `for (int i = a; test; i += b)`, and its value in each pass.
    fn counter_values(
        &mut self,
        repeat: &'a tree::Loop<'a>,
        before: &'a Stmt<'a>,
    ) -> Option<(LocalId, Vec<Operand<'a>>)> {
        let StmtKind::Let { local, init: Some(_) } = before.kind else { return None };
        let (ExprKind::Update { target, value: next, .. } | ExprKind::Assign { target, value: next }) =
            repeat.step?.kind
        else {
            return None;
        };
        let slot = local.0 as usize;
        let variable = self.frame.locals[slot].clone()?;
        let Op::Variable { initial: Some(first) } = self.function[variable.as_ir()?].op else { return None };
        let is_simple = matches!(target.kind, ExprKind::Local(stepped) if stepped == local)
            && self.cx.writes_in(repeat.body, self.frame.locals.len())[slot] == Write::Never
            && self.function.insts.len() < MAX_UNROLLED_SIZE;
        let (condition, first) =
            (repeat.condition.filter(|_| is_simple)?, self.function.literal(first).and(Some(first))?);
        let outer = self.frame.current.take();
        let values = self.trace(slot, Operand::new(variable.ty, first), condition, next);
        (self.frame.locals[slot], self.frame.current) = (Some(variable), outer);
        Some((local, values?))
    }

    fn trace(
        &mut self,
        slot: usize,
        first: Operand<'a>,
        condition: &'a Expr<'a>,
        next: &'a Expr<'a>,
    ) -> Option<Vec<Operand<'a>>> {
        let mut values = Vec::new();
        let mut counter = first;
        while values.len() <= MAX_UNROLLED {
            (self.frame.locals[slot], self.frame.current) = (Some(counter.clone()), Some(counter.clone()));
            let holds = self.known_value(condition)?;
            if !self.function.literal(holds)?.as_bool() {
                return Some(values);
            }
            let following = Operand::new(counter.ty, self.known_value(next)?);
            values.push(std::mem::replace(&mut counter, following));
        }
        None
    }

    /// The value of an expression, if it is a scalar constant that takes no code.
    fn known_value(&mut self, expr: &'a Expr<'a>) -> Option<Value> {
        let (block, _, value) = self.nested(|b| b.value(expr));
        let code = std::mem::take(&mut self.function[block]);
        let is_inert =
            code.iter().all(|&inst| self.function[inst].op.effects() != slangpad_ir::primitive::Effects::Writes);
        self.function.literal(value).filter(|_| is_inert).and(Some(value))
    }

    fn unroll(&mut self, repeat: &'a tree::Loop<'a>, counter: LocalId, values: Vec<Operand<'a>>) {
        let variable = self.frame.locals[counter.0 as usize].clone();
        self.enter(Purpose::Labelled(repeat.label), None);
        for value in values {
            self.frame.locals[counter.0 as usize] = Some(value);
            self.enter(Purpose::Iteration(repeat.label), None);
            self.statements(repeat.body);
            self.end_region();
        }
        self.end_region();
        self.frame.locals[counter.0 as usize] = variable;
    }
}
