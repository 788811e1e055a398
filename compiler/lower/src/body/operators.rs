//! The built-in operators, and the conditional ones that evaluate only some of their operands.

use slangpad_check::tree::Expr;
use slangpad_check::{Ty, TypeKind};
use slangpad_ir::{Arm, BinaryOp, BlockId, Op, Type, TypeId, UnaryOp, Value};
use slangpad_layout::{Memory, Rules};
use slangpad_syntax::ast;

use super::BodyLowerer;
use super::operand::Operand;

pub(super) fn binary_op(op: ast::BinaryOp) -> BinaryOp {
    use ast::BinaryOp::*;
    match op {
        Add => BinaryOp::Add,
        Subtract => BinaryOp::Subtract,
        Multiply => BinaryOp::Multiply,
        Divide => BinaryOp::Divide,
        Remainder => BinaryOp::Remainder,
        BitAnd | And => BinaryOp::And,
        BitOr | Or => BinaryOp::Or,
        BitXor => BinaryOp::Xor,
        ShiftLeft => BinaryOp::ShiftLeft,
        ShiftRight => BinaryOp::ShiftRight,
        Equal => BinaryOp::Equal,
        NotEqual => BinaryOp::NotEqual,
        Less => BinaryOp::Less,
        LessEqual => BinaryOp::LessEqual,
        Greater => BinaryOp::Greater,
        GreaterEqual => BinaryOp::GreaterEqual,
    }
}

impl<'a> BodyLowerer<'_, '_, 'a> {
    pub(super) fn unary(&mut self, op: ast::UnaryOp, operand: &Operand<'a>) -> Value {
        let value = self.read(operand);
        match op {
            ast::UnaryOp::Negate => self.ir().unary(UnaryOp::Negate, value),
            ast::UnaryOp::Not | ast::UnaryOp::BitNot => self.ir().unary(UnaryOp::Not, value),
            _ => value,
        }
    }

    pub(super) fn binary(&mut self, op: ast::BinaryOp, left: &Operand<'a>, right: &Operand<'a>, ty: Ty<'a>) -> Value {
        let (op, result) = (binary_op(op), self.cx.ty(ty));
        let is_pointer = |operand: &Operand| matches!(operand.ty.kind(), TypeKind::Pointer { .. });
        let (a, b) = (self.read(left), self.read(right));
        let value = match (op, is_pointer(left), is_pointer(right)) {
            (BinaryOp::Add, true, false) => self.offset(a, b),
            (BinaryOp::Add, false, true) => self.offset(b, a),
            (BinaryOp::Subtract, true, false) => {
                let count = self.convert_value(b, TypeId::I64);
                let count = self.ir().unary(UnaryOp::Negate, count);
                self.offset(a, count)
            }
            (BinaryOp::Subtract, true, true) => self.distance(a, b),
            _ => {
                let b = self.convert_value(b, self.type_of(a));
                self.ir().binary(op, a, b)
            }
        };
        self.convert_value(value, result)
    }

    pub(super) fn offset(&mut self, pointer: Value, count: Value) -> Value {
        if self.function.literal(count).is_some_and(|count| count.bits == 0) {
            return pointer;
        }
        let ty = self.type_of(pointer);
        self.ir().push(Op::Offset { pointer, count }, ty)
    }

    /// How many elements `end` is past `start`.
    fn distance(&mut self, end: Value, start: Value) -> Value {
        let types = &self.cx.module.types;
        let rules = self.cx.handle_rules().unwrap_or(Rules::Natural);
        let stride = types.inner(self.type_of(end)).map_or(1, |pointee| Memory::new(rules).stride(types, pointee));
        let [end, start] = [end, start].map(|pointer| self.convert_value(pointer, TypeId::I64));
        let bytes = self.ir().binary(BinaryOp::Subtract, end, start);
        self.with_constant(BinaryOp::Divide, bytes, stride.max(1).into())
    }

    /// With both sides evaluated.
    pub(super) fn select(
        &mut self,
        condition: &Operand<'a>,
        accept: &Operand<'a>,
        reject: &Operand<'a>,
        ty: Ty<'a>,
    ) -> Value {
        let (condition, accept, reject) = (self.read(condition), self.read_as(accept, ty), self.read_as(reject, ty));
        let shape = self.type_of(if matches!(self.cx.module.types[self.type_of(condition)], Type::Scalar(_)) {
            condition
        } else {
            accept
        });
        let mask = self.cx.module.types.with_scalar(shape, slangpad_ir::Scalar::Bool);
        let condition = self.convert_value(condition, mask);
        self.ir().select(condition, accept, reject)
    }

    pub(super) fn is_scalar(&mut self, expr: &Expr<'a>) -> bool {
        !matches!(self.substitute(expr.ty).kind(), TypeKind::Vector(..) | TypeKind::Matrix { .. })
    }

    pub(super) fn short_circuits(&mut self, op: ast::BinaryOp, left: &Expr<'a>) -> bool {
        matches!(op, ast::BinaryOp::And | ast::BinaryOp::Or) && self.is_scalar(left)
    }

    pub(super) fn logical(&mut self, op: ast::BinaryOp, left: &'a Expr<'a>, right: &'a Expr<'a>) -> Operand<'a> {
        let left = self.frozen(left);
        let condition = self.read(&left);
        let condition = self.convert_value(condition, TypeId::BOOL);
        let value = self.choose(condition, left.ty, &mut |b, holds| {
            if holds == (op == ast::BinaryOp::And) {
                return b.frozen(right);
            }
            Operand::new(b.cx.checker.scalar(slangpad_check::Scalar::Bool), b.ir().bool(holds))
        });
        Operand::new(left.ty, value)
    }

    pub(super) fn conditional(
        &mut self,
        expr: &Expr<'a>,
        condition: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
    ) -> Operand<'a> {
        let condition = self.value(condition);
        if let Some(known) = self.function.literal(condition) {
            return self.frozen(if known.as_bool() { then } else { otherwise });
        }
        let ty = self.instantiate(expr.ty);
        if ty.is_void() {
            self.branch(condition, &mut |b| b.effect(then), &mut |b| b.effect(otherwise));
            return Operand::nothing(ty);
        }
        Operand::new(ty, self.choose(condition, ty, &mut |b, holds| b.frozen(if holds { then } else { otherwise })))
    }

    /// The value of whichever `arm` the condition picks.
    pub(super) fn choose(
        &mut self,
        condition: Value,
        ty: Ty<'a>,
        arm: &mut dyn FnMut(&mut Self, bool) -> Operand<'a>,
    ) -> Value {
        let mut lower = |b: &mut Self, holds| {
            let operand = arm(b, holds);
            b.read_as(&operand, ty)
        };
        if let Some(known) = self.function.literal(condition) {
            return lower(self, known.as_bool());
        }
        let [accept, reject] = [true, false].map(|holds| {
            let (block, _, value) = self.nested(|b| lower(b, holds));
            Arm { block, value }
        });
        let lowered = self.cx.ty(ty);
        if !self.may_throw_from(accept.block) && !self.may_throw_from(reject.block) {
            return self.ir().push(Op::Choose { condition, accept, reject }, lowered);
        }
        let result = self.ir().variable("", lowered, None);
        for Arm { block, value } in [accept, reject] {
            slangpad_ir::Builder { block, ..self.ir() }.store(result, value);
        }
        self.ir().statement(Op::If { condition, accept: accept.block, reject: reject.block });
        self.ir().load(result)
    }

    /// Whether the code of an expression can leave `block`, which only an error does.
    pub(super) fn may_throw_from(&self, block: BlockId) -> bool {
        if !self.handles_errors() {
            return false;
        }
        let (mut labels, mut leaves) = (Vec::new(), false);
        self.function.walk(block, &mut |value, inst| match inst.op {
            Op::Loop(_) | Op::Switch { .. } | Op::Scope(_) => labels.push(value),
            Op::Break(label) | Op::Continue(label) => leaves |= !labels.contains(&label),
            Op::Return(_) => leaves = true,
            _ => {}
        });
        leaves
    }
}
