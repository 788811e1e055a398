//! The mirror of a call: a call of the callee's backward derivative, with the arguments that the primal call had.

use slangpad_ir::{BinaryOp, Direction, FunctionId, Mode, Value};

use super::ReverseSweep;
use crate::convention::Role;
use crate::differentials::{Sweep, pair, zero};
use crate::rules;

impl ReverseSweep<'_, '_> {
    pub(super) fn call(&mut self, call: Value, callee: FunctionId, arguments: &[Value]) {
        let writes_active =
            arguments.iter().any(|&argument| self.function.is_place(argument) && self.is_active(argument));
        let adjoint = self.adjoint(call);
        let is_busy = self.activity.is_busy(call)
            && !self.function[call].no_diff
            && self.cx.is_differentiable(callee, Mode::Backward)
            && !self.cx.module.types.is_pointer_like(self.function.ty(call))
            && (adjoint.is_some() || writes_active || self.cx.summary(callee).has_custom(Mode::Backward));
        if !is_busy {
            return arguments.iter().for_each(|&argument| self.forget(argument));
        }
        if let (true, Some(adjoint), &[left, right]) =
            (rules::is_dot(&self.cx.module.functions[callee]), adjoint, arguments)
        {
            return [(left, right), (right, left)]
                .into_iter()
                .for_each(|(varied, fixed)| self.dot(varied, fixed, adjoint));
        }
        let is_active: Vec<_> = arguments
            .iter()
            .map(|argument| self.is_active(*argument) || self.pointers.contains_key(argument))
            .collect();
        let Some((derivative, convention)) = self.cx.derivative(callee, Mode::Backward, &is_active, self.span) else {
            return;
        };
        let (mut passed, mut pairs) = (Vec::new(), Vec::new());
        for (&argument, (role, position)) in arguments.iter().zip(convention.positions()) {
            let Some(position) = position else {
                self.forget(argument);
                continue;
            };
            let direction = self.cx.module.functions[derivative].parameters[position as usize].direction;
            if (role, direction) == (Role::Plain, Direction::Ref) && self.function.is_place(argument) {
                passed.push(self.recall(argument));
                continue;
            }
            let mut value = self.argument(call, argument, role);
            if direction != Direction::In {
                let ty = self.function.ty(value);
                value = self.ir().variable("", ty, Some(value));
                pairs.extend((role == Role::Paired).then_some((argument, value)));
            }
            passed.push(value);
        }
        if convention.has_result {
            let ty = self.function.ty(call);
            passed.push(adjoint.unwrap_or_else(|| zero(&mut self.ir(), ty)));
        }
        let result = self.cx.module.functions[derivative].result;
        self.ir().call(derivative, passed, result);
        for (argument, pair) in pairs {
            let mut builder = self.ir();
            let amount = builder.field(pair, 1);
            let amount = builder.load(amount);
            self.hand(argument, amount);
        }
    }

    fn argument(&mut self, call: Value, argument: Value, role: Role) -> Value {
        if role == Role::Seed {
            return self.withdraw(argument);
        }
        let primal = self.recall(self.notes.arguments.get(&(call, argument)).copied().unwrap_or(argument));
        if role == Role::Plain {
            self.forget(argument);
            return primal;
        }
        let ty = self.function.ty(argument);
        let derivative = match self.pointers.get(&argument) {
            _ if self.function.is_place(argument) => self.withdraw(argument),
            Some(&pointer) => self.recall(pointer),
            None => zero(&mut self.ir(), ty),
        };
        pair(&mut self.ir(), primal, derivative)
    }

    /// No derivative flows back through an argument that the callee may have overwritten.
    pub(super) fn forget(&mut self, argument: Value) {
        if self.function.is_place(argument) && self.is_active(argument) {
            self.withdraw(argument);
        }
    }

    fn dot(&mut self, varied: Value, fixed: Value, adjoint: Value) {
        if self.is_active(varied) {
            let fixed = self.recall(fixed);
            let mut builder = self.ir();
            let adjoint = builder.splat(adjoint, builder.ty(fixed));
            let amount = builder.binary(BinaryOp::Multiply, fixed, adjoint);
            self.hand(varied, amount);
        }
    }
}
