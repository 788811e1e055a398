//! The instructions that have no blocks: accesses, operators, conversions and calls.

use slangpad_ir::{BinaryOp, Decorations, Module, Op as IrOp, Scalar, Type, TypeId, UnaryOp, Value};
use spv::{Decoration, Op};

use super::assembly::{Id, operands};
use super::generator::Generator;
use super::places::Slot;

/// One choice each for floats, signed integers, unsigned integers and `bool`.
pub(super) fn by_kind<T: Copy>(scalar: Scalar, [float, signed, unsigned, boolean]: [T; 4]) -> T {
    match scalar {
        Scalar::Bool => boolean,
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    }
}

/// Whether anything is declared `precise`. Then no arithmetic in the module is contracted.
pub(super) fn has_precise(module: &Module) -> bool {
    let is_marked = |decorations: &Decorations| decorations.has("precise");
    module.globals.values().any(|global| is_marked(&global.decorations))
        || module.types.structs.values().flat_map(|it| &it.fields).any(|field| is_marked(&field.decorations))
        || module.functions.values().any(|function| {
            is_marked(&function.decorations)
                || function.parameters.iter().any(|parameter| is_marked(&parameter.decorations))
                || function.insts.values().any(|inst| inst.precise)
        })
}

/// `bool` has been widened for all but the logical operators.
fn binary_op(op: BinaryOp, scalar: Scalar) -> Op {
    use Op::*;
    let choices = match op {
        BinaryOp::Add => [FAdd, IAdd, IAdd, Nop],
        BinaryOp::Subtract => [FSub, ISub, ISub, Nop],
        BinaryOp::Multiply => [FMul, IMul, IMul, Nop],
        BinaryOp::Divide => [FDiv, SDiv, UDiv, Nop],
        BinaryOp::Remainder => [FRem, SRem, UMod, Nop],
        BinaryOp::And => [Nop, BitwiseAnd, BitwiseAnd, LogicalAnd],
        BinaryOp::Or => [Nop, BitwiseOr, BitwiseOr, LogicalOr],
        BinaryOp::Xor => [Nop, BitwiseXor, BitwiseXor, LogicalNotEqual],
        BinaryOp::ShiftLeft => [Nop, ShiftLeftLogical, ShiftLeftLogical, Nop],
        BinaryOp::ShiftRight => [Nop, ShiftRightArithmetic, ShiftRightLogical, Nop],
        BinaryOp::Equal => [FOrdEqual, IEqual, IEqual, LogicalEqual],
        BinaryOp::NotEqual => [FUnordNotEqual, INotEqual, INotEqual, LogicalNotEqual],
        BinaryOp::Less => [FOrdLessThan, SLessThan, ULessThan, Nop],
        BinaryOp::LessEqual => [FOrdLessThanEqual, SLessThanEqual, ULessThanEqual, Nop],
        BinaryOp::Greater => [FOrdGreaterThan, SGreaterThan, UGreaterThan, Nop],
        BinaryOp::GreaterEqual => [FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual, Nop],
    };
    by_kind(scalar, choices)
}

impl Generator<'_> {
    /// `None` if the instruction has no result.
    pub(super) fn instruction(&mut self, value: Value) -> Option<Slot> {
        let inst = &self.body.function[value];
        Some(match inst.op {
            IrOp::Variable { initial } => self.variable(inst.ty, initial),
            IrOp::Element { buffer, index } => Slot::Place(self.contents(buffer).part(self.value(index))),
            IrOp::Deref(handle) => Slot::Place(self.dereference(handle, inst.ty)),
            IrOp::Field { base, index } => self.field(base, index, inst.ty),
            IrOp::Index { base, index } => self.index(base, index, inst.ty),
            IrOp::Load(place) if self.module.types.contains_resource(inst.ty) => self.slot(place),
            IrOp::Load(place) => Slot::Value(self.value(place)),
            IrOp::Store { place, value } => {
                let (target, stored) = (self.place(place), self.value(value));
                self.store(&target, self.ty(place), stored);
                return None;
            }
            IrOp::Primitive { primitive, ref arguments } => return self.primitive(primitive, arguments, inst.ty),
            _ if self.module.types.contains_resource(inst.ty) => self.unsupported("making a resource in this way"),
            ref op => Slot::Value(self.operation(op, inst.ty)),
        })
    }

    fn operation(&mut self, op: &IrOp, ty: TypeId) -> Id {
        let (result, shape) = (self.plain(ty), self.shape(ty));
        match *op {
            IrOp::Unary(UnaryOp::Negate, same) if shape.0 == Scalar::Bool => self.value(same),
            IrOp::Unary(op, operand) => {
                let choices = match op {
                    UnaryOp::Negate => [Op::FNegate, Op::SNegate, Op::SNegate, Op::Nop],
                    UnaryOp::Not => [Op::Nop, Op::Not, Op::Not, Op::LogicalNot],
                };
                self.arithmetic(by_kind(shape.0, choices), ty, &[operand])
            }
            IrOp::Binary(op, left, right) => {
                self.arithmetic(binary_op(op, self.shape(self.ty(left)).0), ty, &[left, right])
            }
            IrOp::Select { condition, accept, reject } => {
                let operands = self.values(&[condition, accept, reject]);
                self.compute(Op::Select, result, operands![; operands])
            }
            IrOp::Convert(operand) => self.value_as(operand, shape.0),
            IrOp::Bitcast(operand) => {
                let (bits, from) = (self.value(operand), self.plain(self.ty(operand)));
                if from == result { bits } else { self.compute(Op::Bitcast, result, operands![bits]) }
            }
            IrOp::Splat(scalar) => {
                let scalar = self.value(scalar);
                self.splat(scalar, shape)
            }
            IrOp::Construct(ref parts) => match parts[..] {
                [whole] if self.ty(whole) == ty => self.value(whole),
                _ => {
                    let parts = self.values(parts);
                    let is_whole =
                        !matches!(self.module.types[ty], Type::Vector { .. }) || parts.len() == shape.1 as usize;
                    self.composite(result, parts, is_whole)
                }
            },
            IrOp::Swizzle { vector, lanes } => {
                let vector = self.value(vector);
                self.compute(
                    Op::VectorShuffle,
                    result,
                    operands![vector, vector; lanes.iter().map(|&lane| u32::from(lane))],
                )
            }
            IrOp::Call { function, ref arguments } => {
                let callee =
                    self.shader.functions.get(&function).copied().unwrap_or_else(|| self.unsupported("recursion"));
                let argument =
                    |&it: &Value| if self.body.function.is_place(it) { self.pointer_to(it) } else { self.value(it) };
                let arguments: Vec<_> = arguments.iter().map(argument).collect();
                self.compute(Op::FunctionCall, result, operands![callee; arguments])
            }
            IrOp::AddressOf(_) => self.unsupported("a pointer to a variable or into a bound buffer"),
            IrOp::Inline(_) => self.unsupported("target text, such as `__intrinsic_asm`,"),
            _ => self.unsupported("this operation"),
        }
    }

    /// An operator, which `precise` keeps from being fused. `Op::Nop` stands for one that the type does not have.
    pub(super) fn arithmetic(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Id {
        if op == Op::Nop {
            return self.unsupported("this operator on this type");
        }
        let (operands, result) = (self.values(operands), self.plain(ty));
        let id = self.compute(op, result, operands![; operands]);
        if self.settings.precise && self.shape(ty).0.is_float() && op != Op::Transpose {
            self.decorate(id, Decoration::NoContraction);
        }
        id
    }

    /// A scalar or a vector with other components.
    pub(super) fn convert(&mut self, mut value: Id, (from, len): (Scalar, u32), to: Scalar) -> Id {
        if from == to {
            return value;
        }
        let result = self.numeric(to, len);
        let op = match (from, to) {
            (Scalar::Bool, _) => {
                let choices = [1.0, 0.0].map(|number| self.number((to, len), number));
                return self.compute(Op::Select, result, operands![value; choices]);
            }
            (_, Scalar::Bool) => {
                let zero = self.number((from, len), 0.0);
                return self.compute(binary_op(BinaryOp::NotEqual, from), result, operands![value, zero]);
            }
            _ if from.is_float() => by_kind(to, [Op::FConvert, Op::ConvertFToS, Op::ConvertFToU, Op::Nop]),
            _ if to.is_float() => by_kind(from, [Op::Nop, Op::ConvertSToF, Op::ConvertUToF, Op::Nop]),
            _ if from.bits() == to.bits() => Op::Bitcast,
            _ if from.is_signed() => Op::SConvert,
            _ if to.is_unsigned() => Op::UConvert,
            _ => {
                value = self.convert(value, (from, len), Scalar::unsigned(to.bits()));
                Op::Bitcast
            }
        };
        self.compute(op, result, operands![value])
    }
}
