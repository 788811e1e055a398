//! Operations on scalars. Each has one general meaning, taken from the IR; the common ones also have a kernel that
//! gives the same bits for a whole wave at once.

use slangpad_ir::{BinaryOp, Literal, Scalar, UnaryOp, evaluate};
use smallvec::SmallVec;

use super::lanes::{Lanes, WAVE, mask_of};
use crate::code::{Calculation, Inst, Kernel, Operation, word_count};

const SIGN: u32 = 1 << 31;
/// The least `float` whose last place is 1. Adding it rounds a smaller one to a whole number.
const WHOLE: f32 = (1 << 23) as f32;

/// `(condition, accept, reject)`
pub const SELECT: Kernel = |lanes, inst| lanes.map(inst, |[test, a, b]| if test != 0 { a } else { b });

impl Calculation {
    pub fn apply(&self, operands: &[Literal]) -> Literal {
        let result = match (self.operation, operands) {
            (Operation::Unary(op), &[a]) => Some(evaluate::unary(op, a)),
            (Operation::Binary(op), &[a, b]) => Some(evaluate::binary(op, a, b)),
            (Operation::Convert, &[a]) => Some(evaluate::convert(a, self.result)),
            (Operation::Maths(primitive), _) => primitive.evaluator().apply(operands, self.result),
            _ => None,
        };
        result.unwrap_or(Literal::from_bits(self.result, 0))
    }

    pub(super) fn run(&self, lanes: &mut Lanes, inst: &Inst) {
        let mut operands: SmallVec<[Literal; 3]> = self.operands.iter().map(|&it| Literal::from_bits(it, 0)).collect();
        for lane in lanes.active_lanes() {
            let mut inputs = inst.inputs.as_slice();
            for operand in &mut operands {
                let words;
                (words, inputs) = inputs.split_at(word_count(operand.scalar));
                *operand = Literal::from_bits(operand.scalar, lanes.get(words, lane));
            }
            lanes.set(&inst.outputs, lane, self.apply(&operands).bits);
        }
    }

    pub fn kernel(&self) -> Option<Kernel> {
        let scalar = *self.operands.first()?;
        match self.operation {
            Operation::Unary(op) => unary(op, scalar),
            Operation::Binary(op) => binary(op, scalar),
            Operation::Convert => convert(scalar, self.result),
            Operation::Maths(primitive) if self.operands.iter().all(|&it| it == scalar) => {
                maths(primitive.name(), scalar)
            }
            Operation::Maths(_) => None,
        }
    }
}

/// What a register's word can stand for.
trait Word {
    fn from_word(word: u32) -> Self;
    fn to_word(self) -> u32;
}

macro_rules! words {
    ($($ty:ty: $from:expr, $to:expr;)*) => {$(
        impl Word for $ty {
            #[inline(always)]
            fn from_word(word: u32) -> Self {
                $from(word)
            }

            #[inline(always)]
            fn to_word(self) -> u32 {
                $to(self)
            }
        }
    )*};
}

words! {
    u32: u32::from, u32::from;
    i32: u32::cast_signed, i32::cast_unsigned;
    f32: f32::from_bits, f32::to_bits;
    bool: |word| word != 0, u32::from;
}

/// A kernel from an expression over operands of one type, run by `Lanes::map` unless another method is named.
macro_rules! kernel {
    ($ty:ty, |$($operand:ident),+| $result:expr) => {
        kernel!(map, $ty, |$($operand),+| $result)
    };
    ($method:ident, $ty:ty, |$($operand:ident),+| $result:expr) => {
        |lanes, inst| {
            lanes.$method(inst, |[$($operand),+]| {
                $(let $operand = <$ty>::from_word($operand);)+
                Word::to_word($result)
            })
        }
    };
}

macro_rules! double {
    ($op:tt) => {
        |lanes, inst| lanes.map_wide(inst, |a, b| (f64::from_bits(a) $op f64::from_bits(b)).to_bits())
    };
}

fn unary(op: UnaryOp, scalar: Scalar) -> Option<Kernel> {
    Some(match (op, scalar) {
        (UnaryOp::Negate, Scalar::F32) => kernel!(u32, |a| a ^ SIGN),
        (UnaryOp::Negate, Scalar::I32 | Scalar::U32) => kernel!(u32, |a| a.wrapping_neg()),
        (UnaryOp::Not, Scalar::I32 | Scalar::U32) => kernel!(u32, |a| !a),
        (UnaryOp::Not, Scalar::Bool) => kernel!(u32, |a| a ^ 1),
        _ => return None,
    })
}

fn binary(op: BinaryOp, scalar: Scalar) -> Option<Kernel> {
    use BinaryOp::*;
    use Scalar::*;
    Some(match (op, scalar) {
        (Add, F32) => kernel!(f32, |a, b| a + b),
        (Subtract, F32) => kernel!(f32, |a, b| a - b),
        (Multiply, F32) => kernel!(f32, |a, b| a * b),
        (Divide, F32) => kernel!(f32, |a, b| a / b),
        (Equal, F32) => kernel!(f32, |a, b| a == b),
        (NotEqual, F32) => kernel!(f32, |a, b| a != b),
        (Less, F32) => kernel!(f32, |a, b| a < b),
        (LessEqual, F32) => kernel!(f32, |a, b| a <= b),
        (Greater, F32) => kernel!(f32, |a, b| a > b),
        (GreaterEqual, F32) => kernel!(f32, |a, b| a >= b),
        (Add, I32 | U32) => kernel!(u32, |a, b| a.wrapping_add(b)),
        (Subtract, I32 | U32) => kernel!(u32, |a, b| a.wrapping_sub(b)),
        (Multiply, I32 | U32) => kernel!(u32, |a, b| a.wrapping_mul(b)),
        (Divide, U32) => |lanes, inst| divide::<false>(lanes, inst, |_, _, quotient| quotient),
        (Divide, I32) => |lanes, inst| divide::<true>(lanes, inst, |_, _, quotient| quotient),
        (Remainder, U32) => |lanes, inst| divide::<false>(lanes, inst, remainder),
        (Remainder, I32) => |lanes, inst| divide::<true>(lanes, inst, remainder),
        (ShiftLeft, I32 | U32) => |lanes, inst| shift(lanes, inst, u32::unbounded_shl),
        (ShiftRight, U32) => |lanes, inst| shift(lanes, inst, u32::unbounded_shr),
        (ShiftRight, I32) => |lanes, inst| shift(lanes, inst, i32::unbounded_shr),
        (And, Bool | I32 | U32) => kernel!(u32, |a, b| a & b),
        (Or, Bool | I32 | U32) => kernel!(u32, |a, b| a | b),
        (Xor, Bool | I32 | U32) => kernel!(u32, |a, b| a ^ b),
        (Equal, Bool | I32 | U32) => kernel!(u32, |a, b| a == b),
        (NotEqual, Bool | I32 | U32) => kernel!(u32, |a, b| a != b),
        (Less, I32) => kernel!(i32, |a, b| a < b),
        (LessEqual, I32) => kernel!(i32, |a, b| a <= b),
        (Greater, I32) => kernel!(i32, |a, b| a > b),
        (GreaterEqual, I32) => kernel!(i32, |a, b| a >= b),
        (Less, U32) => kernel!(u32, |a, b| a < b),
        (LessEqual, U32) => kernel!(u32, |a, b| a <= b),
        (Greater, U32) => kernel!(u32, |a, b| a > b),
        (GreaterEqual, U32) => kernel!(u32, |a, b| a >= b),
        (Add, F64) => double!(+),
        (Subtract, F64) => double!(-),
        (Multiply, F64) => double!(*),
        (Divide, F64) => double!(/),
        (Add, I64 | U64) => |lanes, inst| lanes.map_wide(inst, u64::wrapping_add),
        (Multiply, I64 | U64) => |lanes, inst| lanes.map_wide(inst, u64::wrapping_mul),
        _ => return None,
    })
}

/// Baseline vector units shift every lane by the same amount, so a uniform amount gets a loop of its own.
#[inline(always)]
fn shift<T: Word>(lanes: &mut Lanes, inst: &Inst, apply: impl Fn(T, u32) -> T) {
    if inst.inputs[1].is_uniform() {
        let amount = lanes.row(inst.inputs[1], 0)[0];
        lanes.map(inst, move |[a]| apply(T::from_word(a), amount).to_word());
    } else {
        lanes.map(inst, |[a, amount]| apply(T::from_word(a), amount).to_word());
    }
}

/// Divides in double precision, which vectorises and is exact for 32-bit operands. `finish` is given the operands and
/// the quotient. Anything over zero is all ones.
#[inline(always)]
fn divide<const SIGNED: bool>(lanes: &mut Lanes, inst: &Inst, finish: impl Fn(u32, u32, u32) -> u32) {
    let widen = |word: u32| if SIGNED { f64::from(word.cast_signed()) } else { f64::from(word) };
    lanes.map(inst, |[a, b]| if b == 0 { u32::MAX } else { finish(a, b, truncate(widen(a) / widen(b))) });
}

/// The kernel `(dividend, multiplier, shift)` and its two constants for a divisor from 2 to `i32::MAX`, by Granlund and
/// Montgomery's multiplication with a reciprocal that is rounded up.
pub fn constant_division(scalar: Scalar, divisor: u32) -> (Kernel, [u32; 2]) {
    let bits = (divisor - 1).ilog2() + 1;
    let multiplier = (((1u64 << bits) - u64::from(divisor)) << 32) / u64::from(divisor) + 1;
    let kernel: Kernel = if scalar.is_signed() { multiply_reciprocal::<true> } else { multiply_reciprocal::<false> };
    (kernel, [multiplier as u32, bits - 1])
}

fn multiply_reciprocal<const SIGNED: bool>(lanes: &mut Lanes, inst: &Inst) {
    let [multiplier, shift] = [1, 2].map(|input| lanes.row(inst.inputs[input], 0)[0]);
    lanes.map(inst, move |[dividend]| {
        let sign = if SIGNED { (dividend.cast_signed() >> 31).cast_unsigned() } else { 0 };
        let signed = |word: u32| (word ^ sign).wrapping_sub(sign);
        let magnitude = signed(dividend);
        let high = ((u64::from(magnitude) * u64::from(multiplier)) >> 32) as u32;
        signed((high + (magnitude - high) / 2).wrapping_shr(shift))
    });
}

fn remainder(dividend: u32, divisor: u32, quotient: u32) -> u32 {
    dividend.wrapping_sub(divisor.wrapping_mul(quotient))
}

/// The low word of the whole part of a value below 2^51, in a form that vectorises, as `as` does not.
#[inline(always)]
fn truncate(value: f64) -> u32 {
    const WIDE_WHOLE: f64 = (1u64 << 52) as f64;
    let nearest = value.abs() + WIDE_WHOLE - WIDE_WHOLE;
    let whole = if nearest > value.abs() { nearest - 1.0 } else { nearest };
    (whole.copysign(value) + 1.5 * WIDE_WHOLE).to_bits() as u32
}

/// Converts floats to integers as `exact` does, by additions that vectorise where the active lanes are all small.
#[inline(always)]
fn to_integer<const SIGNED: bool>(lanes: &mut Lanes, inst: &Inst, exact: impl Fn(f32) -> u32) {
    lanes.map_rows(
        inst,
        #[inline(always)]
        move |[row], active| {
            if active & mask_of(row, |word| word & !SIGN >= WHOLE.to_bits()) != 0 {
                return row.map(|word| exact(f32::from_bits(word)));
            }
            let mut integers = [0; WAVE];
            for (integer, &word) in integers.iter_mut().zip(row) {
                let (magnitude, sign) = (f32::from_bits(word & !SIGN), (word.cast_signed() >> 31).cast_unsigned());
                let nearest = magnitude + WHOLE;
                let whole = nearest.to_bits().wrapping_sub(WHOLE.to_bits() + u32::from(nearest - WHOLE > magnitude));
                *integer = if SIGNED { (whole ^ sign).wrapping_sub(sign) } else { whole & !sign };
            }
            integers
        },
    );
}

fn convert(from: Scalar, to: Scalar) -> Option<Kernel> {
    use Scalar::*;
    Some(match (from, to) {
        (I32 | Bool | U8 | U16, F32) => kernel!(i32, |a| a as f32),
        (U32, F32) => kernel!(u32, |a| a as f32),
        (F32, I32) => |lanes, inst| to_integer::<true>(lanes, inst, |a| (a as i32).cast_unsigned()),
        (F32, U32) => |lanes, inst| to_integer::<false>(lanes, inst, |a| a as u32),
        (I8 | U8 | I32 | U32, Bool) => kernel!(u32, |a| a != 0),
        _ => return None,
    })
}

/// Transcendental functions are computed in single precision here, so they may differ from the general meaning in
/// the last place, as they do between GPUs.
fn maths(name: &str, scalar: Scalar) -> Option<Kernel> {
    use Scalar::*;
    Some(match (name, scalar) {
        ("abs", F32) => kernel!(u32, |a| a & !SIGN),
        ("abs", I32) => kernel!(i32, |a| a.wrapping_abs()),
        ("min", F32) => kernel!(f32, |a, b| a.min(b)),
        ("max", F32) => kernel!(f32, |a, b| a.max(b)),
        ("min", I32) => kernel!(i32, |a, b| a.min(b)),
        ("max", I32) => kernel!(i32, |a, b| a.max(b)),
        ("min", U32) => kernel!(u32, |a, b| a.min(b)),
        ("max", U32) => kernel!(u32, |a, b| a.max(b)),
        ("clamp", F32) => kernel!(f32, |a, low, high| a.max(low).min(high)),
        ("clamp", I32) => kernel!(i32, |a, low, high| a.max(low).min(high)),
        ("clamp", U32) => kernel!(u32, |a, low, high| a.max(low).min(high)),
        ("step", F32) => kernel!(f32, |edge, a| if a >= edge { 1.0f32 } else { 0.0 }),
        ("saturate", F32) => kernel!(f32, |a| if a > 0.0 { a.min(1.0) } else { 0.0 }),
        ("floor", F32) => kernel!(f32, |a| floor(a)),
        ("ceil", F32) => kernel!(f32, |a| -floor(-a)),
        ("frac", F32) => kernel!(f32, |a| a - floor(a)),
        ("sqrt", F32) => kernel!(f32, |a| a.sqrt()),
        ("rsqrt", F32) => kernel!(f32, |a| 1.0 / a.sqrt()),
        ("sin", F32) => kernel!(map_active, f32, |a| libm::sinf(a)),
        ("cos", F32) => kernel!(map_active, f32, |a| libm::cosf(a)),
        ("exp", F32) => kernel!(map_active, f32, |a| libm::expf(a)),
        ("log", F32) => kernel!(map_active, f32, |a| libm::logf(a)),
        ("exp2", F32) => kernel!(map_active, f32, |a| libm::exp2f(a)),
        ("log2", F32) => kernel!(map_active, f32, |a| libm::log2f(a)),
        ("tan", F32) => kernel!(map_active, f32, |a| libm::tanf(a)),
        ("tanh", F32) => kernel!(map_active, f32, |a| libm::tanhf(a)),
        ("atan2", F32) => kernel!(map_active, f32, |a, b| libm::atan2f(a, b)),
        ("pow", F32) => kernel!(map_active, f32, |a, b| libm::powf(a, b)),
        _ => return None,
    })
}

/// `f32::floor` in a form that vectorises without a rounding instruction.
#[inline(always)]
fn floor(value: f32) -> f32 {
    let nearest = if value.abs() < WHOLE { (value.abs() + WHOLE - WHOLE).copysign(value) } else { value };
    if nearest > value { nearest - 1.0 } else { nearest }
}

#[cfg(test)]
mod tests {
    use slangpad_ir::Primitive;

    use super::*;
    use crate::code::{Opcode, Reg};

    fn edge_cases(scalar: Scalar) -> Vec<Literal> {
        let floats = [0.0, 0.5, 1.0, 2.5, 0.3, 31.0, 33.0, 8388607.5, 3e9, 1e30, f64::INFINITY, f64::NAN];
        let integers = [0, 1, 2, 7, 31, 32, 33, 255, 65535, 16777217, 1 << 31, (1 << 32) - 1];
        match scalar.is_float() {
            true => floats.into_iter().flat_map(|it| [it, -it]).map(|it| Literal::from_f64(scalar, it)).collect(),
            false => integers.into_iter().flat_map(|it| [it, -it]).map(|it| Literal::from_i64(scalar, it)).collect(),
        }
    }

    fn calculations() -> Vec<Calculation> {
        use BinaryOp::*;
        let mut all = Vec::new();
        for scalar in Scalar::ALL {
            let mut add = |operation, count, result| {
                all.push(Calculation { operation, operands: SmallVec::from_elem(scalar, count), result });
            };
            Scalar::ALL.into_iter().for_each(|to| add(Operation::Convert, 1, to));
            [UnaryOp::Negate, UnaryOp::Not].into_iter().for_each(|op| add(Operation::Unary(op), 1, scalar));
            for op in [Add, Subtract, Multiply, Divide, Remainder, And, Or, Xor, ShiftLeft, ShiftRight] {
                add(Operation::Binary(op), 2, scalar);
            }
            for op in [Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual] {
                add(Operation::Binary(op), 2, Scalar::Bool);
            }
            for primitive in Primitive::all() {
                let takes =
                    |count: &usize| primitive.evaluator().apply(&edge_cases(scalar)[..*count], scalar).is_some();
                (1..=3).find(takes).into_iter().for_each(|count| add(Operation::Maths(primitive), count, scalar));
            }
        }
        all
    }

    #[test]
    fn division_by_a_constant_is_exact() {
        for (scalar, divisor) in [Scalar::I32, Scalar::U32].into_iter().flat_map(|scalar| {
            (2..300).chain([641, 1 << 30, (1 << 30) + 1, i32::MAX as u32]).map(move |it| (scalar, it))
        }) {
            let (kernel, factors) = constant_division(scalar, divisor);
            let multiples = [divisor, divisor.wrapping_neg(), u32::MAX - u32::MAX % divisor, SIGN - SIGN % divisor];
            let near = multiples.into_iter().flat_map(|it| [it, it.wrapping_sub(1)]);
            let dividends: Vec<u32> = edge_cases(scalar).into_iter().map(|it| it.bits as u32).chain(near).collect();
            let mut lanes = Lanes { rows: vec![Default::default(); 4], waves: 1, live: 1, ..Lanes::default() };
            lanes.row_mut(Reg::local(0), 0).copy_from_slice(&dividends);
            (1..).zip(factors).for_each(|(reg, factor)| lanes.row_mut(Reg::local(reg), 0).fill(factor));
            let [inputs, outputs] = [0..3, 3..4].map(|regs| regs.map(Reg::local).collect());
            kernel(&mut lanes, &Inst::new(Opcode::Nop, outputs, inputs, Default::default()));
            for (&dividend, &found) in dividends.iter().zip(lanes.row(Reg::local(3), 0)) {
                let [a, b] = [dividend, divisor].map(|word| Literal::from_bits(scalar, word.into()));
                assert_eq!(u64::from(found), evaluate::binary(BinaryOp::Divide, a, b).bits, "{a:?} / {divisor}");
            }
        }
    }

    #[test]
    fn every_kernel_agrees_with_the_general_meaning() {
        let kernels: Vec<_> = calculations().into_iter().filter_map(|it| Some((it.kernel()?, it))).collect();
        assert!(kernels.len() > 90);
        for (kernel, calculation) in kernels {
            let (values, size) = (edge_cases(calculation.operands[0]), word_count(calculation.operands[0]));
            let inputs = (0..size * calculation.operands.len()).map(Reg::local).collect();
            let outputs = (6..6 + word_count(calculation.result)).map(Reg::local).collect();
            let inst = Inst::new(Opcode::Nop, outputs, inputs, Default::default());
            let waves = values.len().pow(2) / WAVE;
            let mut lanes =
                Lanes { rows: vec![Default::default(); 8 * (waves + 1)], waves, active: [!0; _], ..Lanes::default() };
            lanes.update_live();
            let operands = |lane: usize| [lane, lane / values.len(), lane * 7 / 5].map(|at| values[at % values.len()]);
            for lane in lanes.active_lanes() {
                inst.inputs.chunks(size).zip(operands(lane)).for_each(|(words, it)| lanes.set(words, lane, it.bits));
            }
            kernel(&mut lanes, &inst);
            for lane in lanes.active_lanes() {
                let operands = &operands(lane)[..calculation.operands.len()];
                let found = Literal { scalar: calculation.result, bits: lanes.get(&inst.outputs, lane) };
                let wanted = calculation.apply(operands);
                let rounds = matches!(calculation.operation, Operation::Maths(_)) && wanted.scalar.is_float();
                let (a, b) = (found.as_f64(), wanted.as_f64());
                let is_close = a.is_nan() && b.is_nan() || rounds && (a - b).abs() <= b.abs() * 2.5e-7;
                assert!(found == wanted || is_close, "{calculation:?} of {operands:?} gave {a}, not {b}");
            }
        }
    }
}
