//! Where HLSL's expressions differ from C's.

use slangpad_ir::primitive::{Kind, Need, StageOp};
use slangpad_ir::{BinaryOp, Function, Literal, Op, Primitive, Scalar, Type, TypeId, Types, Unroll, Value};

use super::Hlsl;
use super::types::must_be_unsigned;
use crate::shading::{TypeNames, has_unsized_array, select_by_branch};
use crate::writer::{Dialect, Expr, Local, Precedence, Writer, digits, list};

impl Dialect for Hlsl {
    fn type_name(&mut self, w: &mut Writer, ty: TypeId) -> String {
        self.name_of(w, ty)
    }

    fn local(&mut self, w: &mut Writer, local: &Local) -> String {
        format!("{}{}", if local.precise { "precise " } else { "" }, self.declarator(w, local.ty, local.name))
    }

    fn literal(&mut self, w: &mut Writer, literal: Literal) -> Expr {
        let mut converted = |expr| Expr::call(&self.name_of(w, TypeId::scalar(literal.scalar)), &[expr]);
        let Some(digits) = digits(literal) else {
            let float = Expr::atom(format!("asfloat({:#x}u)", (literal.as_f64() as f32).to_bits()));
            return if literal.scalar == Scalar::F32 { float } else { converted(float) };
        };
        let suffix = match literal.scalar {
            Scalar::I32 if literal.as_i64() == i32::MIN.into() => return converted(Expr::number(digits)),
            Scalar::I8 | Scalar::U8 | Scalar::I16 | Scalar::U16 => return converted(Expr::number(digits)),
            Scalar::Bool | Scalar::I32 => "",
            Scalar::U32 => "u",
            Scalar::I64 => "ll",
            Scalar::U64 => "ull",
            Scalar::F16 => "h",
            Scalar::F32 => "f",
            Scalar::F64 => "l",
        };
        Expr::number(digits + suffix)
    }

    fn construct(&mut self, w: &mut Writer, ty: TypeId, parts: &[Expr]) -> Expr {
        match w.module.types.scalar_of(ty) {
            Some(_) => Expr::call(&self.name_of(w, ty), parts),
            None => Expr::new(format!("{{ {} }}", list(parts)), Precedence::Initializer),
        }
    }

    fn splat(&mut self, w: &mut Writer, ty: TypeId, scalar: Expr) -> Expr {
        Expr::prefix(&format!("({})", self.name_of(w, ty)), &scalar)
    }

    fn zero(&mut self, w: &mut Writer, ty: TypeId) -> Option<Expr> {
        let types = &w.module.types;
        if types.is_resource(ty) {
            return Some(w.temporary(self, ty, None));
        }
        let cast = (!types.contains_resource(ty)).then(|| self.declarator(w, ty, "").replace(' ', ""))?;
        Some(Expr::prefix(&format!("({cast})"), &Expr::atom("0")))
    }

    fn instruction(&mut self, w: &mut Writer, value: Value) -> Option<Expr> {
        let (types, function) = (&w.module.types, w.function());
        let ty = function.ty(value);
        let is_shaped = |value| types.member_count(function.ty(value)).is_some();
        Some(match function[value].op {
            Op::Load(read) if is_unsigned_system_value(types, function, read) => {
                Expr::call("int", &[w.plain(self, value)])
            }
            Op::Field { .. } if !function.is_place(value) && is_unsigned_system_value(types, function, value) => {
                Expr::call("int", &[w.plain(self, value)])
            }
            Op::Field { base, index } => {
                let Type::Struct(block) = types[function.ty(base)] else { return None };
                Expr::atom(&self.block_members.get(&block)?[index as usize])
            }
            Op::Deref(handle) => match types[function.ty(handle)] {
                Type::Pointer { .. } => w.unsupported("a pointer"),
                _ => w.operand(self, handle),
            },
            Op::AddressOf(_) => w.unsupported("a pointer"),
            Op::Binary(op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor), left, right)
                if is_shaped(value) && types.scalar_of(ty) == Some(Scalar::Bool) =>
            {
                let operands = w.operands(self, &[left, right]);
                match op {
                    BinaryOp::And => Expr::call("and", &operands),
                    BinaryOp::Or => Expr::call("or", &operands),
                    _ => Expr::binary(BinaryOp::NotEqual, &operands[0], &operands[1]),
                }
            }
            Op::Select { condition, accept, reject } if is_shaped(condition) => {
                Expr::call("select", &w.operands(self, &[condition, accept, reject]))
            }
            Op::Select { condition, accept, reject } if !matches!(types[ty], Type::Scalar(_) | Type::Vector { .. }) => {
                select_by_branch(w, self, ty, [condition, accept, reject])
            }
            Op::Convert(operand) if types.scalar_of(ty) == types.scalar_of(function.ty(operand)) => {
                w.operand(self, operand)
            }
            Op::Convert(operand) if matches!(types[ty], Type::Matrix { .. }) => {
                let operand = w.operand(self, operand);
                self.splat(w, ty, operand)
            }
            Op::Bitcast(operand) => self.bitcast(w, operand, ty),
            Op::Primitive { primitive, ref arguments } => match primitive.kind() {
                Kind::Buffer(op) => self.buffer(w, value, op, arguments),
                Kind::Atomic(op) => self.atomic(w, value, op, arguments),
                Kind::Texture(op) => self.texture(w, op, arguments)?,
                Kind::Stage(StageOp::DescriptorFromHandle) => self.descriptor(w, ty, arguments[0]),
                Kind::Spelled | Kind::Wave(_) => return self.with_typed_literals(w, primitive, arguments, ty),
                _ => return None,
            },
            _ => return None,
        })
    }

    fn can_hold(&self, types: &Types, ty: TypeId) -> bool {
        match &types[ty] {
            Type::Opaque(opaque) => opaque.element().is_none(),
            Type::ConstantBuffer { .. } | Type::String => false,
            _ => !has_unsized_array(types, ty),
        }
    }

    fn need(&mut self, _: &mut Writer, need: Need) {
        match need {
            Need::ShaderModel(model) => self.shader_model = self.shader_model.max(model),
            Need::Helper(helper) => self.definitions.helper(helper.name, helper.text),
            _ => {}
        }
    }

    fn hint(&mut self, w: &mut Writer, statement: Value) -> Option<String> {
        let Op::Loop(shape) = w.function()[statement].op else { return None };
        match shape.unroll {
            Unroll::Unspecified => None,
            Unroll::Never => Some("[loop]".into()),
            Unroll::Hint(Some(count)) if count > 0 => Some(format!("[unroll({count})]")),
            Unroll::Hint(_) | Unroll::Force(_) => Some("[unroll]".into()),
        }
    }
}

/// Whether a field or a parameter is an `int` that is declared as a `uint`.
fn is_unsigned_system_value(types: &Types, function: &Function, value: Value) -> bool {
    let decorations = match function[value].op {
        Op::Field { base, index } => {
            types.fields(function.ty(base)).get(index as usize).map(|field| &field.decorations)
        }
        Op::Parameter(index) => Some(&function.parameters[index as usize].decorations),
        _ => None,
    };
    decorations.is_some_and(|decorations| must_be_unsigned(function.ty(value), decorations))
}

const DOUBLE_BITS: &str = "uint64_t slang_double_bits(double value) {
    uint low, high;
    asuint(value, low, high);
    return uint64_t(high) << 32 | low;
}";

impl Hlsl {
    /// DXC picks the 64-bit overload for a bare integer literal, so one that decides the result is written `int(1)`.
    fn with_typed_literals(
        &mut self,
        w: &mut Writer,
        primitive: Primitive,
        arguments: &[Value],
        ty: TypeId,
    ) -> Option<Expr> {
        let function = w.function();
        let mut deciding = arguments.iter().filter(|&&argument| function.ty(argument) == TypeId::I32).peekable();
        deciding.peek().filter(|_| ty == TypeId::I32 || function.ty(arguments[0]) == TypeId::I32)?;
        if !deciding.all(|&argument| function.literal(argument).is_some()) {
            return None;
        }
        let template = w.spelling(self, primitive, w.key(arguments, ty))?;
        let typed = |&argument: &Value| match (w.repeatable(self, argument), function.ty(argument)) {
            (literal, TypeId::I32) => (Expr::call("int", &[literal]), TypeId::I32),
            other => other,
        };
        let operands: Vec<_> = arguments.iter().map(typed).collect();
        Some(w.fill(self, template, &operands, ty, &[]))
    }

    fn bitcast(&mut self, w: &mut Writer, operand: Value, ty: TypeId) -> Expr {
        let types = &w.module.types;
        let function = match (types.scalar_of(w.function().ty(operand)), types.scalar_of(ty)) {
            (Some(Scalar::F64), to) => {
                self.definitions.helper("slang_double_bits", DOUBLE_BITS);
                let bits = Expr::call("slang_double_bits", &[w.operand(self, operand)]);
                return if to == Some(Scalar::U64) { bits } else { Expr::call("int64_t", &[bits]) };
            }
            (_, Some(Scalar::F64)) => {
                let bits = w.repeatable(self, operand);
                return Expr::atom(format!("asdouble(uint({bits}), uint({} >> 32))", bits.at(Precedence::Prefix)));
            }
            (_, Some(Scalar::F32)) => "asfloat".into(),
            (_, Some(Scalar::F16)) => "asfloat16".into(),
            (Some(Scalar::F32), Some(Scalar::I32)) => "asint".into(),
            (Some(Scalar::F32), _) => "asuint".into(),
            (Some(Scalar::F16), Some(Scalar::I16)) => "asint16".into(),
            (Some(Scalar::F16), _) => "asuint16".into(),
            _ => self.name_of(w, ty),
        };
        Expr::call(&function, &[w.operand(self, operand)])
    }
}
