//! Component-wise operations. On scalars they are C++'s own; on vectors and matrices each is an overload that applies
//! the operation to every part.

use slangpad_ir::primitive::Kind;
use slangpad_ir::{BinaryOp, Literal, Primitive, Scalar, TypeId, UnaryOp};

use super::Cpp;
use super::types::Shape;
use crate::writer::{COMPONENTS, Expr, Precedence, Writer, digits, list};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Unary(UnaryOp),
    Binary(BinaryOp),
    Select,
    Convert,
    Bitcast,
    Splat,
    Primitive(Primitive),
}

pub(super) type Operand = (Expr, Shape);

/// An operation with the shapes of its operands and of its result.
pub(super) type Overload = (Operation, [Option<Shape>; 4], Shape);

impl Cpp {
    /// Writes each operand once.
    pub(super) fn apply(&mut self, w: &mut Writer, operation: Operation, operands: &[Operand], result: Shape) -> Expr {
        let from = operands.first().map_or(result, |&(_, shape)| shape);
        if matches!(operation, Operation::Convert | Operation::Splat) && from == result {
            return operands[0].0.clone();
        }
        if result.is_scalar() && !self.needs_helper(operation, from.scalar) {
            return self.on_scalars(w, operation, operands, result.scalar);
        }
        let shapes: Vec<_> = operands.iter().map(|&(_, shape)| shape).collect();
        let name = self.overload(w, operation, &shapes, result);
        match (operation, operands) {
            (Operation::Unary(op), [(operand, _)]) => Expr::prefix(unary_symbol(op, result.scalar), operand),
            (Operation::Binary(op), [(left, _), (right, _)]) => Expr::binary(op, left, right),
            _ => Expr::call_with(&name, &mut operands.iter().map(|(operand, _)| operand)),
        }
    }

    /// Whether scalars, too, need an overload: CUDA's `half` is a struct, and nobody has its functions.
    pub(super) fn needs_helper(&self, operation: Operation, scalar: Scalar) -> bool {
        scalar == Scalar::F16
            && match operation {
                Operation::Unary(_) | Operation::Binary(_) => self.cuda,
                Operation::Primitive(primitive) => primitive.kind() == Kind::Maths,
                _ => false,
            }
    }

    /// Writes the overload for these operands, and gives its name.
    pub(super) fn overload(&mut self, w: &mut Writer, operation: Operation, shapes: &[Shape], result: Shape) -> String {
        let key = (operation, std::array::from_fn(|index| shapes.get(index).copied()), result);
        if let Some(name) = self.overloads.get(&key) {
            return name.clone();
        }
        let result_name = self.shape(w, result);
        let name = match operation {
            Operation::Unary(op) => format!("operator{}", unary_symbol(op, result.scalar)),
            Operation::Binary(op) => format!("operator{}", op.symbol()),
            Operation::Select => self.own_name(w, "select").0,
            Operation::Convert => self.own_name(w, &format!("to_{result_name}")).0,
            Operation::Bitcast => self.own_name(w, &format!("as_{result_name}")).0,
            Operation::Splat => self.own_name(w, &format!("splat_{result_name}")).0,
            Operation::Primitive(primitive) => self.own_name(w, primitive.name()).0,
        };
        let parameters: Vec<Operand> =
            ["a", "b", "c", "d"].into_iter().map(Expr::atom).zip(shapes.iter().copied()).collect();
        let declared = list(parameters.iter().map(|(name, shape)| [&self.shape(w, *shape), " ", &name.text].concat()));
        self.helper(w, [&result_name, " ", &name, "(", &declared, ")"].concat(), &mut |cpp, w| {
            if result.is_scalar() {
                return cpp.half_body(w, operation, &parameters, result);
            }
            if let Some(body) = cpp.paired_half_body(w, operation, shapes, result) {
                return body;
            }
            let part = |index| {
                let parts: Vec<_> = parameters.iter().map(|operand| part_of(operand, index)).collect();
                cpp.apply(w, operation, &parts, result.part())
            };
            let parts = list((0..result.count()).map(part));
            if result.rows > 0 { format!("return {{{{{parts}}}}};") } else { format!("return {{{parts}}};") }
        });
        self.overloads.insert(key, name.clone());
        name
    }

    /// Writes `operator op=`.
    pub(super) fn compound_overload(&mut self, w: &mut Writer, op: BinaryOp, [left, right]: [Shape; 2]) {
        let (target, symbol) = (self.shape(w, left), op.symbol());
        let signature = format!("void operator{symbol}=({target}& a, {} b)", self.shape(w, right));
        self.helper(w, signature, &mut |cpp, w| {
            let operands = [(Expr::atom("a"), left), (Expr::atom("b"), right)];
            format!("a = {};", cpp.apply(w, Operation::Binary(op), &operands, left))
        });
    }

    fn half_body(&mut self, w: &mut Writer, operation: Operation, operands: &[Operand], result: Shape) -> String {
        if let Some(instruction) = half_instruction(operation) {
            return format!("asm(\"{instruction}.f16 %0, %0, %1;\" : \"+h\"(a.bits) : \"h\"(b.bits)); return a;");
        }
        if operation == Operation::Unary(UnaryOp::Negate) {
            return "a.bits ^= 0x8000; return a;".into();
        }
        let widen = |shape: Shape| if shape.scalar == Scalar::F16 { Shape::scalar(Scalar::F32) } else { shape };
        let wide = |operand: &Operand| (self.convert(w, operand.clone(), widen(operand.1)), widen(operand.1));
        let operands: Vec<_> = operands.iter().map(wide).collect();
        let wide_result = self.apply(w, operation, &operands, widen(result));
        format!("return {};", self.convert(w, (wide_result, widen(result)), result))
    }

    /// One instruction does two halves.
    fn paired_half_body(
        &mut self,
        w: &mut Writer,
        operation: Operation,
        shapes: &[Shape],
        result: Shape,
    ) -> Option<String> {
        let instruction = half_instruction(operation)?;
        if !self.cuda || result.scalar != Scalar::F16 || result.rows > 0 || !matches!(result.len, 2 | 4) {
            return None;
        }
        let (words, name) = (self.shape(w, Shape::vector(Scalar::U32, result.len / 2)), self.shape(w, result));
        let mut body = String::new();
        for ((packed, parameter), &shape) in [("p", "a"), ("q", "b")].into_iter().zip(shapes) {
            let whole = self.apply(w, Operation::Splat, &[(Expr::atom(parameter), shape)], result);
            body += &format!("{words} {packed} = __builtin_bit_cast({words}, {whole});\n");
        }
        for word in &COMPONENTS[..usize::from(result.len / 2)] {
            body += &format!("asm(\"{instruction}.f16x2 %0, %0, %1;\" : \"+r\"(p.{word}) : \"r\"(q.{word}));\n");
        }
        Some(body + &format!("return __builtin_bit_cast({name}, p);"))
    }

    pub(super) fn convert(&mut self, w: &mut Writer, operand: Operand, to: Shape) -> Expr {
        self.apply(w, Operation::Convert, &[operand], to)
    }

    fn on_scalars(&mut self, w: &mut Writer, operation: Operation, operands: &[Operand], to: Scalar) -> Expr {
        let from = operands.first().map_or(to, |(_, shape)| shape.scalar);
        let expr = match (operation, operands) {
            (Operation::Unary(op), [(operand, _)]) => Expr::prefix(unary_symbol(op, to), operand),
            (Operation::Binary(op), [(left, _), (right, _)]) => match op {
                BinaryOp::And if from == Scalar::Bool => Expr::and(left, right),
                BinaryOp::Or if from == Scalar::Bool => Expr::or(left, right),
                BinaryOp::Xor if from == Scalar::Bool => Expr::binary(BinaryOp::NotEqual, left, right),
                BinaryOp::Remainder if from == Scalar::F16 => {
                    Expr::atom(format!("half(fmod(float({left}), float({right})))"))
                }
                BinaryOp::Remainder if from.is_float() => Expr::atom(format!("fmod({left}, {right})")),
                // As `int`s, which C++ would make of them, the product could overflow.
                BinaryOp::Multiply if from == Scalar::U16 => {
                    Expr::binary(op, &Expr::call(&self.scalar(w, Scalar::U32), std::slice::from_ref(left)), right)
                }
                _ if to == Scalar::Bool && !op.is_comparison() => Expr::call("bool", &[Expr::binary(op, left, right)]),
                _ => Expr::binary(op, left, right),
            },
            (Operation::Select, [(condition, _), (accept, _), (reject, _)]) => {
                return Expr::conditional(condition, accept, reject);
            }
            (Operation::Convert, [(operand, _)]) => return self.convert_scalar(w, operand.clone(), from, to),
            (Operation::Bitcast, [(operand, _)]) => return self.bitcast_scalar(w, operand.clone(), from, to),
            (Operation::Primitive(primitive), _) => {
                let typed = |(operand, shape): &Operand| (operand.clone(), TypeId::scalar(shape.scalar));
                let operands: Vec<_> = operands.iter().map(typed).collect();
                return match w.spelling(self, primitive, Some(from)) {
                    Some(template) => w.fill(self, template, &operands, TypeId::scalar(to), &[]),
                    None => w.unsupported(format_args!("`{}` on `{}`", primitive.name(), from.name())),
                };
            }
            _ => return w.unsupported("this operation"),
        };
        // C++ widens these before it computes with them.
        if matches!(to.bits(), 8 | 16) { Expr::call(&self.scalar(w, to), &[expr]) } else { expr }
    }

    fn convert_scalar(&mut self, w: &mut Writer, operand: Expr, from: Scalar, to: Scalar) -> Expr {
        let through = match (from, to) {
            (Scalar::F16, Scalar::F32) | (Scalar::F32 | Scalar::F64, Scalar::F16) => None,
            (Scalar::F16, _) | (_, Scalar::F16) => Some(Scalar::F32),
            (Scalar::F32 | Scalar::F64, Scalar::I8 | Scalar::I16) => Some(Scalar::I32),
            (Scalar::F32 | Scalar::F64, Scalar::U8 | Scalar::U16) => Some(Scalar::U32),
            _ => None,
        };
        let Some(through) = through else { return Expr::call(&self.scalar(w, to), &[operand]) };
        let halfway = self.convert_scalar(w, operand, from, through);
        self.convert_scalar(w, halfway, through, to)
    }

    pub(super) fn bitcast_scalar(&mut self, w: &mut Writer, operand: Expr, from: Scalar, to: Scalar) -> Expr {
        let name = self.scalar(w, to);
        match (from, to) {
            _ if from == to => operand,
            _ if from.is_integer() && to.is_integer() => Expr::call(&name, &[operand]),
            (Scalar::F32, _) | (_, Scalar::F32) if self.cuda && !self.in_constant => {
                Expr::call(&format!("__{}_as_{}", from.name(), to.name()), &[operand])
            }
            _ => Expr::call("__builtin_bit_cast", &[Expr::atom(name), operand]),
        }
    }

    pub(super) fn number(&mut self, w: &mut Writer, literal: Literal) -> Expr {
        let scalar = literal.scalar;
        let is_struct = scalar == Scalar::F16 && self.cuda;
        let Some(digits) = digits(literal).filter(|_| !(is_struct && self.in_constant)) else {
            let unsigned = Scalar::unsigned(scalar.bits());
            let bits = self.number(w, Literal::from_bits(unsigned, literal.bits));
            return self.bitcast_scalar(w, bits, unsigned, scalar);
        };
        let suffix = match scalar {
            Scalar::U32 => "u",
            Scalar::I64 => "ll",
            Scalar::U64 => "ull",
            Scalar::F16 | Scalar::F32 => "f",
            _ => "",
        };
        match scalar.bits() {
            8 | 16 => Expr::atom(format!("{}({digits}{suffix})", self.scalar(w, scalar))),
            // The lowest integer has no positive twin to negate.
            bits if scalar.is_signed() && literal.bits == 1 << (bits - 1) => {
                Expr::new(format!("{}{suffix} - 1", literal.as_i64() + 1), Precedence::Sum)
            }
            _ => Expr::number(digits + suffix),
        }
    }
}

/// A row or a component. A scalar stands for all of its parts.
pub(super) fn part_of((whole, shape): &Operand, index: u8) -> Operand {
    let part = match shape {
        Shape { len: 0, .. } => whole.clone(),
        Shape { rows: 0, .. } => whole.member(COMPONENTS[usize::from(index)]),
        _ => whole.index(&Expr::atom(index.to_string())),
    };
    (part, shape.part())
}

fn unary_symbol(op: UnaryOp, scalar: Scalar) -> &'static str {
    match op {
        UnaryOp::Negate => "-",
        UnaryOp::Not if scalar == Scalar::Bool => "!",
        UnaryOp::Not => "~",
    }
}

fn half_instruction(operation: Operation) -> Option<&'static str> {
    match operation {
        Operation::Binary(BinaryOp::Add) => Some("add"),
        Operation::Binary(BinaryOp::Subtract) => Some("sub"),
        Operation::Binary(BinaryOp::Multiply) => Some("mul"),
        _ => None,
    }
}
