//! Prints instructions that have no blocks, as C would have them unless the dialect says otherwise.

use slangpad_ir::primitive::Effects;
use slangpad_ir::{BinaryOp, Op, Scalar, Type, TypeId, UnaryOp, Value};

use super::folding::Placement;
use super::operand::Slot;
use super::{COMPONENTS, Dialect, Expr, Writer};

/// Operands that are longer than this together get names, so that lines stay readable and printing stays linear.
const LONGEST_EXPRESSION: usize = 96;

impl Writer<'_> {
    pub(super) fn statements(&mut self, dialect: &mut dyn Dialect, values: &[Value]) {
        let mut previous = None;
        for &value in values {
            let inst = &self.function()[value];
            let placement = self.decisions[value].placement;
            if inst.span != Default::default() {
                self.span = inst.span;
            }
            match inst.op {
                _ if placement == Placement::Omitted => {}
                Op::Splat(_) if placement == Placement::Folded => {}
                Op::Variable { initial } => {
                    let initial = initial.map(|initial| self.initializer(dialect, initial));
                    self.define(dialect, value, initial.as_ref());
                }
                Op::Choose { condition, accept, reject } => self.choose(dialect, value, condition, [accept, reject]),
                Op::If { .. } => self.branch(dialect, value),
                Op::Loop(shape) => self.repeat(dialect, value, shape, previous),
                Op::Switch { selector, ref cases } => self.switch(dialect, value, selector, cases),
                Op::Scope(body) => self.scope(dialect, value, body),
                Op::Break(_) => self.line("break;"),
                Op::Continue(_) => self.line("continue;"),
                Op::Splat(_) => {
                    let expr = self.initializer(dialect, value);
                    self.bind(dialect, value, expr);
                }
                _ => {
                    self.prepare_operands(dialect, value);
                    let expr = dialect.instruction(self, value).unwrap_or_else(|| self.plain(dialect, value));
                    self.place(dialect, value, expr);
                }
            }
            previous = Some(value);
        }
    }

    /// Puts the text of an instruction where it was decided that it should go.
    pub(super) fn place(&mut self, dialect: &mut dyn Dialect, value: Value, expr: Expr) {
        let decision = self.decisions[value];
        match decision.placement {
            Placement::Folded => {
                let mut slot = Slot { expr, effects: decision.effects, simple: decision.cheap };
                self.function()[value].op.for_each_operand(|operand| {
                    slot.effects = slot.effects.max(self.effects_inside(operand));
                    slot.simple &= self.is_simple(operand);
                });
                self.slots[value] = Some(slot);
            }
            Placement::Declared => drop(self.bind(dialect, value, expr)),
            Placement::Statement if !expr.text.is_empty() => self.line(expr.text + ";"),
            Placement::Statement | Placement::Omitted => {}
        }
    }

    /// Names the operands that are too long, and those whose effect the text of `value` might skip or repeat.
    pub(super) fn prepare_operands(&mut self, dialect: &mut dyn Dialect, value: Value) {
        let function = self.function();
        let op = &function[value].op;
        let unsafe_from = match *op {
            Op::Select { .. } => Some(Effects::Convergent),
            Op::Binary(BinaryOp::And | BinaryOp::Or, ..) if function.ty(value) == TypeId::BOOL => {
                Some(Effects::Convergent)
            }
            Op::Primitive { .. } | Op::Inline(_) => Some(Effects::Writes),
            _ if function.is_place(value) => Some(Effects::Writes),
            _ => None,
        };
        let is_statement = self.decisions[value].placement == Placement::Statement;
        let length = |w: &Self, operand| w.slots[operand].as_ref().map_or(0, |slot: &Slot| slot.expr.text.len());
        let (mut total, mut effects) = (0, Effects::Pure);
        op.for_each_operand(|operand| {
            if let Some(slot) = &self.slots[self.holder(operand)] {
                (total, effects) = (total + slot.expr.text.len(), effects.max(slot.effects));
            }
        });
        if total <= LONGEST_EXPRESSION && unsafe_from.is_none_or(|limit| effects < limit) {
            return;
        }
        let mut operands = Vec::new();
        op.for_each_operand(|operand| operands.push(self.holder(operand)));
        if matches!(op, Op::Choose { .. }) {
            operands.truncate(1);
        }
        let mut total: usize = operands.iter().map(|&operand| length(self, operand)).sum();
        let share = LONGEST_EXPRESSION / operands.len().clamp(2, 4);
        for operand in operands {
            let long = !is_statement && total > LONGEST_EXPRESSION && length(self, operand) > share;
            let risky = unsafe_from.is_some_and(|limit| self.effects_inside(operand) >= limit);
            if (long || risky) && !self.is_simple(operand) && self.can_bind(dialect, operand) {
                total -= length(self, operand);
                let expr = self.initializer(dialect, operand);
                self.bind(dialect, operand, expr);
            }
        }
    }

    /// The text of an instruction as if the dialect had no opinion. A dialect may call this to build on it.
    pub fn plain(&mut self, dialect: &mut dyn Dialect, value: Value) -> Expr {
        let function = self.function();
        let inst = &function[value];
        match inst.op {
            Op::Element { buffer, index } => self.operand(dialect, buffer).index(&self.operand(dialect, index)),
            Op::Deref(pointer) => Expr::prefix("*", &self.operand(dialect, pointer)),
            Op::Field { base, index } => {
                let Type::Struct(id) = self.module.types[function.ty(base)] else {
                    return self.unsupported("a field of this type");
                };
                let base = self.operand(dialect, base);
                let name = self.field_name(id, index);
                self.member(&base, &name)
            }
            Op::Index { base, index } => {
                let vector = matches!(self.module.types[function.ty(base)], Type::Vector { .. });
                let base = self.operand(dialect, base);
                match function.literal(index) {
                    Some(lane) if vector && lane.bits < 4 => self.member(&base, COMPONENTS[lane.bits as usize]),
                    _ => base.index(&self.operand(dialect, index)),
                }
            }
            Op::Load(place) => self.operand(dialect, place),
            Op::Store { place, value } => self.assignment(dialect, place, value),
            Op::StoreLanes { place, lanes, value } => {
                let place = self.operand(dialect, place).member(&lanes.to_string());
                Expr::atom(format!("{place} = {}", self.operand(dialect, value)))
            }
            Op::AddressOf(place) => self.operand(dialect, place).address(),
            Op::Offset { pointer, count } => {
                Expr::binary(BinaryOp::Add, &self.operand(dialect, pointer), &self.operand(dialect, count))
            }
            Op::Unary(op, operand) => {
                let logical = self.module.types.scalar_of(inst.ty) == Some(Scalar::Bool);
                let symbol = match op {
                    UnaryOp::Negate => "-",
                    UnaryOp::Not if logical => "!",
                    UnaryOp::Not => "~",
                };
                Expr::prefix(symbol, &self.operand(dialect, operand))
            }
            Op::Binary(op, left, right) => self.binary(dialect, op, left, right),
            Op::Select { condition, accept, reject } => {
                let [condition, accept, reject] = [condition, accept, reject].map(|part| self.operand(dialect, part));
                Expr::conditional(&condition, &accept, &reject)
            }
            Op::Convert(operand) => Expr::call(&dialect.type_name(self, inst.ty), &[self.operand(dialect, operand)]),
            Op::Construct(ref parts) => {
                let parts: Vec<_> = parts.iter().map(|&part| self.initializer(dialect, part)).collect();
                dialect.construct(self, inst.ty, &parts)
            }
            Op::Swizzle { vector, lanes } => self.operand(dialect, vector).member(&lanes.to_string()),
            Op::Call { function, ref arguments } => {
                Expr::call(&self.function_name(function), &self.operands(dialect, arguments))
            }
            Op::Primitive { primitive, ref arguments } => self.primitive(dialect, primitive, arguments, inst.ty),
            Op::Inline(ref inline) => self.inline_text(dialect, inline, inst.ty),
            Op::Return(None) => Expr::atom("return"),
            Op::Return(Some(result)) => Expr::atom(["return ", &self.operand(dialect, result).text].concat()),
            Op::Discard => Expr::atom("discard"),
            _ => self.unsupported("this operation"),
        }
    }

    /// `base.name`, or `pointer->name` where the language has it.
    pub fn member(&self, base: &Expr, name: &str) -> Expr {
        match base.without_prefix("*") {
            Some(pointer) if self.syntax.arrow => Expr::atom(format!("{pointer}->{name}")),
            _ => base.member(name),
        }
    }

    /// Whether the value of a `Store` is the operator of a compound assignment, and so has no text of its own.
    pub fn is_compound(&self, stored: Value) -> bool {
        self.decisions[stored].placement == Placement::Omitted
    }

    fn binary(&mut self, dialect: &mut dyn Dialect, op: BinaryOp, left: Value, right: Value) -> Expr {
        let ty = self.function().ty(left);
        let (right, right_type) = self.arithmetic_operand(dialect, op, right, true);
        let (left, left_type) = self.arithmetic_operand(dialect, op, left, right_type == ty);
        match op {
            BinaryOp::And if ty == TypeId::BOOL => Expr::and(&left, &right),
            BinaryOp::Or if ty == TypeId::BOOL => Expr::or(&left, &right),
            BinaryOp::Xor if ty == TypeId::BOOL => Expr::binary(BinaryOp::NotEqual, &left, &right),
            _ => {
                dialect.use_operator(self, op, [left_type, right_type], false);
                Expr::binary(op, &left, &right)
            }
        }
    }

    fn assignment(&mut self, dialect: &mut dyn Dialect, place: Value, stored: Value) -> Expr {
        let function = self.function();
        let target = self.operand(dialect, place);
        let (Op::Binary(op, _, right), true) = (&function[stored].op, self.is_compound(stored)) else {
            return Expr::atom([&target.text, " = ", &self.operand(dialect, stored).text].concat());
        };
        let symbol = op.symbol();
        let by_one = function.literal(*right).is_some_and(|step| step.scalar.is_integer() && step.bits == 1);
        if by_one && matches!(op, BinaryOp::Add | BinaryOp::Subtract) {
            return Expr::atom(format!("{}{symbol}{symbol}", target.at(super::Precedence::Postfix)));
        }
        let (right, right_type) = self.arithmetic_operand(dialect, *op, *right, true);
        dialect.use_operator(self, *op, [function.ty(place), right_type], true);
        Expr::atom(format!("{target} {symbol}= {right}"))
    }
}
