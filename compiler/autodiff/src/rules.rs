//! The derivatives of operators and of the maths primitives.
//!
//! These all work component by component, so one rule serves both modes: it multiplies a derivative by one partial
//! derivative. Forward mode applies it to the operand's derivative, and reverse mode to the result's.

use std::f64::consts::{LN_2, LN_10};

use slangpad_ir::{BinaryOp, Function, Op, Primitive, TypeId, UnaryOp, Value};

use crate::differentials::Sweep;

/// Maths rows that are constant wherever they are continuous.
const FLAT: [&str; 6] = ["floor", "ceil", "trunc", "round", "rint", "step"];

/// The rows that [`Rule::maths`] knows.
const SLOPED: [&str; 30] = [
    "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "exp",
    "exp2", "log", "log2", "log10", "pow", "sqrt", "rsqrt", "rcp", "frac", "fmod", "fma", "abs", "min", "max", "clamp",
    "saturate",
];

/// As in `slangc`, the slope of `sqrt` at 1e-7.
const SLOPE_OF_ROOT_AT_ZERO: f64 = 1_581.138_916;

/// The operands that [`scale`] has a rule for, each with its position; `None` if the operation is not one of these.
pub(crate) fn operands(op: &Op) -> Option<Vec<(usize, Value)>> {
    let all = |operands: &[Value]| Some(operands.iter().copied().enumerate().collect());
    match *op {
        Op::Unary(_, operand) => all(&[operand]),
        Op::Binary(_, left, right) => all(&[left, right]),
        Op::Select { accept, reject, .. } => all(&[accept, reject]),
        Op::Primitive { primitive, .. } if FLAT.contains(&primitive.name()) => all(&[]),
        Op::Primitive { primitive, ref arguments } if primitive.name() == "copysign" => all(&arguments[..1]),
        Op::Primitive { primitive, ref arguments } if SLOPED.contains(&primitive.name()) => all(arguments),
        _ => None,
    }
}

/// Whether a function is the library's `dot` of two vectors, whose derivative reads better by rule than by body.
pub(crate) fn is_dot(function: &Function) -> bool {
    function.name == "dot" && function.span.is_nowhere() && function.parameters.iter().all(|p| p.ty != function.result)
}

/// `derivative` times the partial derivative of `result` by its operand at `position`.
pub(crate) fn scale(sweep: &mut dyn Sweep, result: Value, position: usize, derivative: Value) -> Value {
    let (op, ty) = (sweep.ir().function[result].op.clone(), sweep.ir().ty(result));
    let operands: Vec<_> = match op {
        Op::Primitive { ref arguments, .. } => arguments.clone(),
        _ => operands(&op).unwrap_or_default().into_iter().map(|(_, operand)| operand).collect(),
    };
    let mut rule = Rule { sweep, ty, result, operands };
    match op {
        Op::Binary(op, ..) => rule.arithmetic(op, position, derivative),
        Op::Select { condition, .. } => {
            let condition = rule.sweep.primal(condition);
            rule.gate(condition, position == 0, derivative)
        }
        Op::Primitive { primitive, .. } => rule.maths(primitive.name(), position, derivative),
        _ => rule.negate(derivative),
    }
}

struct Rule<'s> {
    sweep: &'s mut dyn Sweep,
    ty: TypeId,
    result: Value,
    operands: Vec<Value>,
}

impl Rule<'_> {
    fn arithmetic(&mut self, op: BinaryOp, position: usize, d: Value) -> Value {
        match (op, position) {
            (BinaryOp::Subtract, 1) => self.negate(d),
            (BinaryOp::Multiply, _) => {
                let other = self.operand(1 - position);
                self.times(other, d)
            }
            (BinaryOp::Divide, 0) => {
                let divisor = self.operand(1);
                self.over(d, divisor)
            }
            (BinaryOp::Divide, _) => {
                let (quotient, divisor) = (self.result(), self.operand(1));
                let scaled = self.times(quotient, d);
                let scaled = self.over(scaled, divisor);
                self.negate(scaled)
            }
            (BinaryOp::Remainder, 1) => {
                let (x, y) = (self.operand(0), self.operand(1));
                let ratio = self.over(x, y);
                let whole = self.call("trunc", &[ratio]);
                let scaled = self.times(whole, d);
                self.negate(scaled)
            }
            _ => d,
        }
    }

    fn maths(&mut self, name: &str, position: usize, d: Value) -> Value {
        match (name, position) {
            ("frac", _) | ("fma", 2) => d,
            ("fma", _) => self.arithmetic(BinaryOp::Multiply, position, d),
            ("fmod", _) => self.arithmetic(BinaryOp::Remainder, position, d),
            ("abs" | "min" | "max" | "clamp" | "saturate" | "copysign", _) => self.piecewise(name, position, d),
            ("cos" | "acos" | "rcp" | "rsqrt", _) | ("atan2", 1) => {
                let magnitude = self.smooth(name, position, d);
                self.negate(magnitude)
            }
            _ => self.smooth(name, position, d),
        }
    }

    /// The derivative but for its sign, which [`maths`](Self::maths) knows.
    fn smooth(&mut self, name: &str, position: usize, d: Value) -> Value {
        if let Some(divisor) = self.reciprocal_slope(name) {
            return self.over(d, divisor);
        }
        let slope = match name {
            "sin" => self.of_operand("cos"),
            "cos" => self.of_operand("sin"),
            "sinh" => self.of_operand("cosh"),
            "cosh" => self.of_operand("sinh"),
            "tan" => self.one_and_square(BinaryOp::Add, self.result),
            "tanh" => self.one_and_square(BinaryOp::Subtract, self.result),
            "exp" => self.result(),
            "exp2" => self.multiple(LN_2, self.result),
            "rcp" => self.square(self.result),
            "rsqrt" => {
                let (square, half) = (self.square(self.result), self.multiple(0.5, self.result));
                self.times(half, square)
            }
            // The slope at zero is kept finite, so that the length of a zero vector does not spread NaNs.
            "sqrt" => {
                let (root, half) = (self.result(), self.number(0.5));
                let (zero, steep) = (self.number(0.0), self.number(SLOPE_OF_ROOT_AT_ZERO));
                let (is_zero, slope) = (self.binary(BinaryOp::Equal, root, zero), self.over(half, root));
                self.sweep.ir().select(is_zero, steep, slope)
            }
            "pow" => self.power_slope(position),
            _ => {
                let (other, first, second) =
                    (self.operand(1 - position), self.square(self.operands[0]), self.square(self.operands[1]));
                let norm = self.binary(BinaryOp::Add, first, second);
                self.over(other, norm)
            }
        };
        self.times(slope, d)
    }

    fn reciprocal_slope(&mut self, name: &str) -> Option<Value> {
        let x = self.operands[0];
        let radicand = match name {
            "log" => return Some(self.operand(0)),
            "log2" => return Some(self.multiple(LN_2, x)),
            "log10" => return Some(self.multiple(LN_10, x)),
            "atan" => return Some(self.one_and_square(BinaryOp::Add, x)),
            "atanh" => return Some(self.one_and_square(BinaryOp::Subtract, x)),
            "asin" | "acos" => self.one_and_square(BinaryOp::Subtract, x),
            "asinh" => self.one_and_square(BinaryOp::Add, x),
            "acosh" => {
                let (square, one) = (self.square(x), self.number(1.0));
                self.binary(BinaryOp::Subtract, square, one)
            }
            _ => return None,
        };
        Some(self.call("sqrt", &[radicand]))
    }

    fn power_slope(&mut self, position: usize) -> Value {
        let base = self.operand(0);
        if position == 1 {
            let (power, logarithm) = (self.result(), self.call("log", &[base]));
            let slope = self.times(power, logarithm);
            return self.unless_zero(base, slope);
        }
        let (exponent, one) = (self.operand(1), self.number(1.0));
        let lower = self.binary(BinaryOp::Subtract, exponent, one);
        let power = self.call("pow", &[base, lower]);
        let slope = self.times(exponent, power);
        self.unless_zero(exponent, slope)
    }

    /// At a corner of `abs` the derivative is zero, a tie in `min` or `max` shares it, and a clamp's ends pass it on.
    fn piecewise(&mut self, name: &str, position: usize, d: Value) -> Value {
        let x = self.operand(0);
        match name {
            "abs" | "copysign" => {
                let (magnitude, flipped) = (self.result(), self.negate(d));
                let is_kept = self.binary(BinaryOp::Equal, magnitude, x);
                let signed = self.sweep.ir().select(is_kept, d, flipped);
                self.unless_zero(x, signed)
            }
            "min" | "max" => {
                let (own, other, half) = (self.operand(position), self.operand(1 - position), self.number(0.5));
                let wins = self.binary(if name == "min" { BinaryOp::Less } else { BinaryOp::Greater }, own, other);
                let (is_tie, shared) = (self.binary(BinaryOp::Equal, own, other), self.times(half, d));
                let otherwise = self.gate(is_tie, true, shared);
                self.sweep.ir().select(wins, d, otherwise)
            }
            _ => {
                let (compared, op) = match position {
                    0 => (self.result(), BinaryOp::Equal),
                    1 => (self.operand(1), BinaryOp::Less),
                    _ => (self.operand(2), BinaryOp::Greater),
                };
                let passes = self.binary(op, x, compared);
                self.gate(passes, true, d)
            }
        }
    }

    fn operand(&mut self, position: usize) -> Value {
        self.sweep.primal(self.operands[position])
    }

    fn result(&mut self) -> Value {
        self.sweep.primal(self.result)
    }

    fn number(&mut self, value: f64) -> Value {
        self.sweep.ir().number(self.ty, value)
    }

    fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.sweep.ir().binary(op, left, right)
    }

    fn times(&mut self, left: Value, right: Value) -> Value {
        self.binary(BinaryOp::Multiply, left, right)
    }

    fn over(&mut self, left: Value, right: Value) -> Value {
        self.binary(BinaryOp::Divide, left, right)
    }

    fn negate(&mut self, value: Value) -> Value {
        self.sweep.ir().unary(UnaryOp::Negate, value)
    }

    fn call(&mut self, name: &str, arguments: &[Value]) -> Value {
        Primitive::from_name(name)
            .map_or(arguments[0], |row| self.sweep.ir().primitive(row, arguments.to_vec(), self.ty))
    }

    fn of_operand(&mut self, name: &str) -> Value {
        let x = self.operand(0);
        self.call(name, &[x])
    }

    fn square(&mut self, primal: Value) -> Value {
        let value = self.sweep.primal(primal);
        self.times(value, value)
    }

    fn multiple(&mut self, factor: f64, primal: Value) -> Value {
        let (factor, value) = (self.number(factor), self.sweep.primal(primal));
        self.times(factor, value)
    }

    /// `1 op primal * primal`.
    fn one_and_square(&mut self, op: BinaryOp, primal: Value) -> Value {
        let (one, square) = (self.number(1.0), self.square(primal));
        self.binary(op, one, square)
    }

    /// `value` where the condition is as `wanted`, and zero elsewhere.
    fn gate(&mut self, condition: Value, wanted: bool, value: Value) -> Value {
        let mut builder = self.sweep.ir();
        let zero = builder.zero(builder.ty(value));
        if wanted { builder.select(condition, value, zero) } else { builder.select(condition, zero, value) }
    }

    fn unless_zero(&mut self, tested: Value, value: Value) -> Value {
        let zero = self.number(0.0);
        let is_zero = self.binary(BinaryOp::Equal, tested, zero);
        self.gate(is_zero, false, value)
    }
}

#[cfg(test)]
mod tests {
    use slangpad_ir::primitive::{Kind, RealFunction};

    use super::*;

    #[test]
    fn every_function_from_reals_to_reals_has_a_rule() {
        let is_real = |row: &Primitive| !matches!(row.evaluator().real, None | Some(RealFunction::Test(_)));
        let has_rule =
            |&primitive: &Primitive| operands(&Op::Primitive { primitive, arguments: vec![Value(0)] }).is_some();
        let lacking = Primitive::all().filter(|row| row.kind() == Kind::Maths && is_real(row) && !has_rule(row));
        // `sign` gives an integer.
        assert_eq!(lacking.map(Primitive::name).collect::<Vec<_>>(), ["sign"]);
    }
}
