//! Expressions. One of a bounded or a float type stays under 2^24: only stored values are multiplied, and each of the
//! few levels above that at most doubles a value.

use fastrand::Rng;

use super::types::{BOOL, Class, FLOAT, INT, Number, Type, UINT};
use super::{Access, Generator, Grammar};

// The holes are in `Generator::hole`.
const ANY: [&str; 6] = ["($c ? $e : $e)", "select($b, $e, $e)", "either<$T>($c, $e, $e)", "($w = $t)", "$T($s)", "$X"];
const LOGIC: [&str; 7] = ["(!$e)", "($e != $e)", "and($e, $e)", "or($e, $e)", "$R", "$R", "$R"];
const CONDITIONS: [&str; 7] =
    ["($e && $e)", "($e || $e)", "($e && $e)", "($e || $e)", "noted($e)", "any($V)", "all($V)"];
const ARITHMETIC: [&str; 9] = [
    "($e + $e)",
    "($e - $e)",
    "($e + $s)",
    "(-$e)",
    "($l * $l)",
    "min($e, $e)",
    "max($e, $e)",
    "clamp($e, $T(2), $T(60))",
    "$X",
];
const INTEGERS: [&str; 8] = [
    "($e & $e)",
    "($e | $e)",
    "($e ^ $e)",
    "(~$e)",
    "$T($e >> ($e & $T(7)))",
    "($e / (($e & $T(7)) + $T(1)))",
    "($e % (($e & $T(15)) + $T(2)))",
    "($e / $T(4))",
];
const WRAPPING: [&str; 9] = [
    "($e * $e)",
    "$T($e << ($e & $T(7)))",
    "($w++)",
    "(--$w)",
    "($w += $e)",
    "($w ^= $e)",
    "($w *= $e)",
    "($e * $k)",
    "($e % $T(8))",
];
const BOUNDED: [&str; 3] = ["abs($e)", "($e / ($T(-1) - ($e & $T(3))))", "($e % $T(-8))"];
const FLOATS: [&str; 9] = [
    "abs($e)",
    "floor($e * 0.5)",
    "ceil($e * 0.25)",
    "trunc($e * 0.125)",
    "step($e, $e)",
    "mad($l, $l, $e)",
    "saturate($e)",
    "$T(sign($e))",
    "$P",
];

impl Grammar for Generator {
    type Goal = Number;

    fn random(&mut self) -> &mut Rng {
        &mut self.random
    }

    fn hole(&mut self, letter: char, goal: Number, depth: usize) -> String {
        match letter {
            'T' => goal.to_string(),
            'e' => self.expression(goal, depth),
            't' => self.stored(goal, depth),
            'l' => self.leaf(goal, depth),
            'k' => self.constant(goal),
            'w' => self.writable(goal, depth),
            's' => self.expression(goal.scalar.by(1), depth),
            'b' => self.expression(BOOL.by(goal.width), depth),
            'c' => self.expression(BOOL.by(1), depth),
            'V' => {
                let width = 2 + self.below(3);
                self.expression(goal.scalar.by(width), depth)
            }
            'R' => {
                let operands = self.any_scalar().by(goal.width);
                let comparisons = ["($e == $e)", "($e != $e)", "($e < $e)", "($e >= $e)", "($e > $e)", "($e <= $k)"];
                self.pick(&comparisons[..if operands.scalar == BOOL { 2 } else { 6 }], operands, depth)
            }
            'X' => self.conversion(goal, depth),
            'P' => self.product(goal),
            _ => unreachable!("there is no hole ${letter}"),
        }
    }
}

impl Generator {
    pub(super) fn expression(&mut self, goal: Number, depth: usize) -> String {
        if depth == 0 || self.one_in(6) {
            return self.leaf(goal, depth);
        }
        if let Some(call) = self.one_in(4).then(|| self.call(&Type::Number(goal), depth - 1)).flatten() {
            return call;
        }
        if goal.width > 1 && self.one_in(6) {
            let first = 1 + self.below(goal.width - 1);
            let parts = [first, goal.width - first].map(|width| self.expression(goal.scalar.by(width), depth - 1));
            return format!("{goal}({})", parts.join(", "));
        }
        let patterns = match goal.scalar.class {
            Class::Bool if goal.width == 1 => [&ANY[..], &LOGIC, &CONDITIONS].concat(),
            Class::Bool => [&ANY[..], &LOGIC].concat(),
            Class::Wrapping => [&ANY[..], &ARITHMETIC, &INTEGERS, &WRAPPING].concat(),
            Class::Bounded => [&ANY[..], &ARITHMETIC, &INTEGERS, &BOUNDED].concat(),
            Class::Float => [&ANY[..], &ARITHMETIC, &FLOATS].concat(),
        };
        self.pick(&patterns, goal, depth - 1)
    }

    /// A value that may be stored.
    pub(super) fn stored(&mut self, goal: Number, depth: usize) -> String {
        if depth == 0 { self.leaf(goal, 0) } else { goal.tame(&self.expression(goal, depth)) }
    }

    fn leaf(&mut self, goal: Number, depth: usize) -> String {
        if self.one_in(5) { self.constant(goal) } else { self.readable(goal, depth) }
    }

    pub(super) fn constant(&mut self, goal: Number) -> String {
        let components = (0..goal.width).map(|_| match goal.scalar.class {
            Class::Bool => self.one_in(2).to_string(),
            Class::Wrapping if self.one_in(2) => {
                let edge = self.choose(&[0, 0x7F, 0x80, 0xFF, 0x7FFF, 0x8000, 0x7FFF_FFFF, 0x8000_0000, u32::MAX]);
                format!("{}({edge:#x}u)", goal.scalar.name)
            }
            _ => format!("{}({})", goal.scalar.name, self.choose(&[0, 1, 1, 2, -1, 3, 5, -7, 8, 16, 45, -100])),
        });
        let components = Vec::from_iter(components).join(", ");
        if goal.width == 1 { components } else { format!("{goal}({components})") }
    }

    /// A value of another type as a `goal`. Sometimes that type is whatever mixed integers promote to.
    fn conversion(&mut self, goal: Number, depth: usize) -> String {
        let [from, other] = [0; 2].map(|_| self.any_scalar().by(goal.width));
        let mut value = self.expression(from, depth);
        if from.scalar.is_integer() && other.scalar.is_integer() {
            value = format!("({value} {} {})", self.choose(&["+", "^", "-"]), self.leaf(other, 0));
        }
        let int = INT.by(goal.width);
        match goal.scalar.class {
            Class::Bool => format!("{goal}({value})"),
            Class::Wrapping if from.scalar.class == Class::Float => format!("{goal}({int}({value}))"),
            Class::Wrapping => format!("{goal}({value})"),
            Class::Bounded => goal.tame(&format!("{goal}({value})")),
            Class::Float => format!("{goal}({})", int.tame(&format!("{int}({value})"))),
        }
    }

    /// A product of vectors or matrices.
    fn product(&mut self, goal: Number) -> String {
        let inner = 2 + self.below(2);
        let vector = self.leaf(goal.scalar.by(inner), 0);
        match goal.width {
            1 => format!("dot({vector}, {})", self.leaf(goal.scalar.by(inner), 0)),
            3 if self.one_in(3) => self.fill("cross($l, $l)", goal, 0),
            _ if goal.scalar != FLOAT => self.leaf(goal, 0),
            width if self.one_in(2) => format!("mul({vector}, {})", self.value(&Type::Matrix(inner, width), 1)),
            width => format!("mul({}, {vector})", self.value(&Type::Matrix(width, inner), 1)),
        }
    }

    /// A value of any type that may be stored.
    pub(super) fn value(&mut self, ty: &Type, depth: usize) -> String {
        let below = depth.saturating_sub(1);
        let parts = match ty {
            Type::Number(number) => return self.stored(*number, depth),
            Type::Matrix(rows, columns) if depth > 0 && self.one_in(4) => {
                return format!("transpose({})", self.value(&Type::Matrix(*columns, *rows), below));
            }
            Type::Matrix(rows, columns) => vec![Type::Number(FLOAT.by(*columns)); *rows],
            Type::Array(element, length) => vec![(**element).clone(); *length],
            Type::Struct(index) => self.structs[*index].clone(),
        };
        let existing = match self.below(if depth == 0 { 1 } else { 6 }) {
            0..=2 => self.find_place(ty, depth, |_, _| true).map(|(place, _)| place),
            3 => self.call(ty, below),
            4 => Some(format!(
                "({} ? {} : {})",
                self.expression(BOOL.by(1), below),
                self.value(ty, below),
                self.value(ty, 0)
            )),
            _ => None,
        };
        existing.unwrap_or_else(|| {
            let parts = Vec::from_iter(parts.iter().map(|part| self.value(part, below))).join(", ");
            match ty {
                Type::Array(..) => format!("either<{ty}>(true, {{ {parts} }}, {{}})"),
                _ => format!("{ty}({parts})"),
            }
        })
    }

    /// A call that gives a `ty`, if the function may make another and the arguments can be found.
    pub(super) fn call(&mut self, ty: &Type, depth: usize) -> Option<String> {
        if self.one_in(4) {
            return self.generic_call(ty, depth);
        }
        self.calls_left = self.calls_left.checked_sub(1)?;
        let functions = self.functions.iter().cloned().enumerate();
        let functions: Vec<_> = functions.filter(|(_, function)| self.holds(&function.result, ty)).collect();
        let call = if functions.is_empty() || self.one_in(3) {
            self.method_call(ty, depth)
        } else {
            let (index, function) = self.choose(&functions);
            let arguments = self.arguments(&function.parameters, depth);
            arguments.map(|arguments| format!("g{index}({arguments}){}", self.path(&function.result, ty, depth)))
        };
        self.calls_left += usize::from(call.is_none());
        call
    }

    /// No variable is passed to be changed twice.
    pub(super) fn arguments(&mut self, parameters: &[(&str, Type)], depth: usize) -> Option<String> {
        let mut changed = Vec::new();
        let arguments = parameters.iter().map(|(direction, ty)| {
            if direction.is_empty() {
                return Some(self.value(ty, depth));
            }
            let (place, variable) =
                self.find_place(ty, depth, |index, access| access == Access::Local && !changed.contains(&index))?;
            changed.push(variable);
            Some(place)
        });
        Some(arguments.collect::<Option<Vec<_>>>()?.join(", "))
    }

    fn generic_call(&mut self, ty: &Type, depth: usize) -> Option<String> {
        if self.one_in(2) {
            return Some(format!(
                "exchange<{ty}>({})",
                self.arguments(&[("inout", ty.clone()), ("", ty.clone())], depth)?
            ));
        }
        let array = Type::Array(Box::new(ty.clone()), 2 + self.below(2));
        Some(format!("last({})", self.find_place(&array, depth, |_, _| true)?.0))
    }

    /// A call through `IStep`: direct, generic, or on an interface value.
    fn method_call(&mut self, ty: &Type, depth: usize) -> Option<String> {
        let Type::Number(number) = *ty else { return None };
        if self.structs.is_empty() {
            return None;
        }
        let [first, second] = [0; 2].map(|_| Type::Struct(self.below(self.structs.len())));
        if number == INT.by(1) {
            let (state, by) = (self.arguments(&[("inout", first)], depth)?, self.stored(number, depth));
            return Some(if self.one_in(2) {
                format!("{state}.advance({by})")
            } else {
                format!("twice({state}, {by})")
            });
        }
        (number == UINT.by(1)).then(|| {
            let (a, b, salt) = (self.value(&first, 0), self.value(&second, 0), self.expression(number, depth));
            let state = match self.below(3) {
                0 => return format!("{a}.peek({salt})"),
                1 => format!("Both<{first}, {second}>({a}, {b})"),
                _ => format!("oneOf({}, {a}, {b})", self.expression(BOOL.by(1), depth)),
            };
            format!("peekAny({state}, {}, {salt})", self.stored(INT.by(1), 0))
        })
    }
}
