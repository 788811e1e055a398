//! The compile-time values of expressions, constants and enum cases.

use crate::decl::{Decl, DeclId, DeclKind, DeclRef, Lazy};
use crate::tree::{Expr, ExprKind, StmtKind};
use crate::{Checker, Operation, Scalar, Ty, TypeKind};
use slangpad_syntax::ast::{BinaryOp, UnaryOp};

impl<'a> Checker<'a> {
    /// The value of an integer, bool or enum expression, if it is a compile-time one.
    pub(crate) fn fold(&mut self, expr: &'a Expr<'a>) -> Option<Ty<'a>> {
        Some(match expr.kind {
            ExprKind::Error => expr.ty,
            ExprKind::Int(value) => value,
            ExprKind::Zero if self.integer_representation(expr.ty).is_some() => self.int(0),
            ExprKind::Local(local) => self.context.frame.locals.get(local.0 as usize)?.constant?,
            ExprKind::Global(global) => self.constant_value(global)?,
            ExprKind::Convert(operand) => {
                let to = self.integer_representation(expr.ty)?;
                let value = match self.integer_representation(operand.ty) {
                    Some(_) => self.fold(operand)?,
                    None if to == Scalar::Bool => {
                        self.fold_float(operand).map(|value| self.int(i64::from(value != 0.0)))?
                    }
                    None => self.fold_float(operand).map(|value| self.int(value as i64))?,
                };
                // A length is the same length whether it is spelled as an `int` or a `uint`.
                if to.bits() >= 32 && value.as_int().is_none() {
                    value
                } else {
                    self.operate(Operation::Convert(to), &[value])
                }
            }
            ExprKind::Unary { op, operand } => {
                let (scalar, value) = (self.integer_representation(expr.ty)?, self.fold(operand)?);
                let (op, constant) = match op {
                    UnaryOp::Negate => (BinaryOp::Multiply, -1),
                    UnaryOp::Not => (BinaryOp::Equal, 0),
                    UnaryOp::BitNot => (BinaryOp::BitXor, -1),
                    _ => return Some(value),
                };
                let constant = self.int(scalar.wrap(constant));
                self.operate(Operation::Binary(op, scalar), &[value, constant])
            }
            ExprKind::Binary { op, left, right } => {
                let scalar = self.integer_representation(left.ty)?;
                let operands = [self.fold(left)?, self.fold(right)?];
                if matches!(op, BinaryOp::Divide | BinaryOp::Remainder) && operands[1].as_int() == Some(0) {
                    return Some(self.fail_type(30002, expr.span, "this divides by zero"));
                }
                self.operate(Operation::Binary(op, scalar), &operands)
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                let test = self.fold(condition)?;
                match Operation::Select.takes_first(test) {
                    Some(taken) => self.fold(if taken { then } else { otherwise })?,
                    None => {
                        let operands = [test, self.fold(then)?, self.fold(otherwise)?];
                        self.operate(Operation::Select, &operands)
                    }
                }
            }
            ExprKind::Index { .. } | ExprKind::Field { .. } | ExprKind::Swizzle { .. } => {
                let part = self.written_value(expr)?;
                self.deeper(39998, expr.span, |checker| checker.fold(part))??
            }
            ExprKind::Measure { operation, subject, rules: None } => self.operate(operation, &[subject]),
            ExprKind::Aggregate(parts) if matches!(expr.ty.kind(), TypeKind::Tuple(_)) => {
                let values: Vec<_> = parts.iter().map(|part| self.fold(part)).collect::<Option<_>>()?;
                self.pack(&values)
            }
            ExprKind::Each(pack) => self.fold(pack).map(|pack| self.each(pack))?,
            ExprKind::Expand { pattern, pack } => self.fold(pattern).map(|pattern| self.expand(pattern, pack))?,
            ExprKind::PackQuery(operation, pack) => self.fold(pack).map(|pack| self.operate(operation, &[pack]))?,
            ExprKind::Call { callee, args: &[a, b], .. } if self.is_library(callee.id) => {
                let name = self.decl(callee.id).name.as_str();
                let op = [("min", BinaryOp::Less), ("max", BinaryOp::Greater)].into_iter().find(|row| row.0 == name)?.1;
                let (scalar, a, b) = (self.integer_representation(expr.ty)?, self.fold(a)?, self.fold(b)?);
                let test = self.operate(Operation::Binary(op, scalar), &[a, b]);
                self.operate(Operation::Select, &[test, a, b])
            }
            _ => return None,
        })
    }

    /// The expression that a constant, or a part of one, was written as.
    fn written_value(&mut self, expr: &'a Expr<'a>) -> Option<&'a Expr<'a>> {
        let (base, index) = match expr.kind {
            ExprKind::Aggregate(_) => return Some(expr),
            ExprKind::Local(local) => return self.context.frame.locals.get(local.0 as usize)?.value,
            ExprKind::Global(DeclRef { id, args: [] }) if self.is_constant(id) && !self.is_link_time_constant(id) => {
                return self.initial_value(id);
            }
            ExprKind::Index { base, index } => (base, usize::try_from(self.fold(index)?.as_int()?).ok()?),
            ExprKind::Swizzle { base, components: &[index] } => (base, usize::from(index)),
            ExprKind::Field { base, field } => {
                (base, self.fields(base.ty.as_named()?).iter().position(|&id| id == field.id)?)
            }
            _ => return None,
        };
        let ExprKind::Aggregate(parts) = self.written_value(base)?.kind else { return None };
        // A vector may have been put together from smaller ones.
        let is_flat = matches!(expr.kind, ExprKind::Field { .. }) || parts.iter().all(|part| part.ty == expr.ty);
        parts.get(index).copied().filter(|_| is_flat)
    }

    /// The value of a floating-point scalar that is built from literals and constants.
    pub(crate) fn fold_float(&mut self, expr: &'a Expr<'a>) -> Option<f64> {
        let scalar = expr.ty.as_scalar()?;
        let value = match expr.kind {
            _ if !scalar.is_float() => return Some(self.fold(expr)?.as_int()? as f64),
            ExprKind::Float(value) => value,
            ExprKind::Convert(operand) | ExprKind::Unary { op: UnaryOp::Plus, operand } => self.fold_float(operand)?,
            ExprKind::Unary { op: UnaryOp::Negate, operand } => -self.fold_float(operand)?,
            ExprKind::Global(global) if self.is_constant(global.id) && !self.is_link_time_constant(global.id) => {
                let value = self.initial_value(global.id)?;
                self.deeper(39998, expr.span, |checker| checker.fold_float(value))??
            }
            ExprKind::Binary { op, left, right } => match (op, self.fold_float(left)?, self.fold_float(right)?) {
                (BinaryOp::Add, a, b) => a + b,
                (BinaryOp::Subtract, a, b) => a - b,
                (BinaryOp::Multiply, a, b) => a * b,
                (BinaryOp::Divide, a, b) => a / b,
                _ => return None,
            },
            _ => return None,
        };
        Some(if scalar == Scalar::Double { value } else { f64::from(value as f32) })
    }

    pub(crate) fn is_constant(&self, id: DeclId) -> bool {
        let decl = self.decl(id);
        ["const", "let", "constexpr"].iter().any(|keyword| decl.has_keyword(keyword)) && !self.is_shader_parameter(id)
    }

    fn is_link_time_constant(&self, id: DeclId) -> bool {
        self.decl(id).has_keyword("extern") || self.is_specialization_constant(id)
    }

    /// A variable's checked initialiser.
    pub(crate) fn initial_value(&mut self, id: DeclId) -> Option<&'a Expr<'a>> {
        match self.body(id)?.statements.first()?.kind {
            StmtKind::Return(value) => value,
            _ => None,
        }
    }

    /// The value of an enum case or an integer constant.
    pub(crate) fn constant_value(&mut self, mut reference: DeclRef<'a>) -> Option<Ty<'a>> {
        let unknown = |checker: &mut Self, reference| Some(checker.intern(TypeKind::Constant(reference)));
        if self.required_by(reference.id).is_some() {
            match self.witness(reference) {
                Some(witness) => reference = witness,
                None if self.has_definition(reference.id) && self.origin(reference).is_some() => {}
                None => return unknown(self, reference),
            }
        }
        if self.is_link_time_constant(reference.id) {
            if !self.link.is_resolving || self.is_specialization_constant(reference.id) {
                let ty = self.variable_type(reference.id);
                return self.integer_representation(ty).and_then(|_| unknown(self, reference));
            }
            reference = self.definition(reference);
        }
        let id = reference.id;
        let Some(value) = self.lazily(id, |facts| &mut facts.constant, |checker| checker.find_constant(id)) else {
            let decl = *self.decl(id);
            return match reference == self.identity(id) {
                true => {
                    Some(self.fail_type(39999, decl.span, format!("the value of `{}` depends on itself", decl.name)))
                }
                false => unknown(self, reference),
            };
        };
        let (value, span) = (value?, self.decl(id).span);
        // A constant that refers to another instance of itself is followed only as far as its arguments are known.
        let is_recursive =
            value.find(&mut |part| matches!(part.kind(), TypeKind::Constant(inner) if inner.id == id)).is_some();
        if is_recursive && reference.args.iter().any(|arg| arg.is_generic()) {
            return unknown(self, reference);
        }
        Some(
            self.deeper(39998, span, |checker| checker.substitute(value, reference.args))
                .unwrap_or_else(|| self.error_type()),
        )
    }

    fn find_constant(&mut self, id: DeclId) -> Option<Ty<'a>> {
        // The value outlives this program, so it must not depend on how this one is linked.
        let was_resolving = std::mem::replace(&mut self.link.is_resolving, false);
        let value = match self.decl(id).kind {
            DeclKind::EnumCase => self.case_value(id),
            _ => self.is_constant(id).then(|| self.initial_value(id)).flatten().and_then(|value| self.fold(value)),
        };
        self.link.is_resolving = was_resolving;
        value
    }

    fn case_value(&mut self, id: DeclId) -> Option<Ty<'a>> {
        let decl = *self.decl(id);
        let tag = self.enum_tag(decl.parent);
        if let Some(written) = decl.initializer_syntax() {
            let value = self.generic_argument(written);
            return Some(value.as_int().map_or(value, |value| self.int(tag.wrap(value))));
        }
        // An enum's cases are declared one after another, so count from the nearest whose value needs no counting.
        let first = self.members(decl.parent)[0];
        let is_anchor =
            |case: &Decl| case.initializer_syntax().is_some() || matches!(case.facts.constant, Lazy::Known(_));
        let anchor = (first.0..id.0).rev().map(DeclId).find(|&case| is_anchor(self.decl(case)));
        let is_flags = self.decl(decl.parent).has_attribute("Flags");
        let start = match anchor {
            Some(anchor) => self.constant_value(self.identity(anchor))?,
            None => self.int(i64::from(is_flags)),
        };
        let steps = self.int(i64::from(id.0 - anchor.unwrap_or(first).0));
        if is_flags && start.as_int() == Some(0) {
            return Some(self.int(tag.wrap(1 << ((steps.as_int()? - 1) % 64))));
        }
        Some(self.operate(
            Operation::Binary(if is_flags { BinaryOp::ShiftLeft } else { BinaryOp::Add }, tag),
            &[start, steps],
        ))
    }
}
