//! Where WGSL's expressions differ from C's.

use slangpad_ir::primitive::{Effects, Kind, Need};
use slangpad_ir::{BinaryOp, Literal, Op, Scalar, Type, TypeId, Types, Value};

use super::Wgsl;
use crate::shading::{TypeNames, has_unsized_array, select_by_branch};
use crate::writer::{Dialect, Expr, Local, Precedence, Writer, digits};

/// A constant expression may not be an infinity or a NaN, and a call of a function is never constant.
const FROM_BITS: &str = "fn slang_from_bits(bits: u32) -> f32 {
    return bitcast<f32>(bits);
}";

impl Dialect for Wgsl {
    fn type_name(&mut self, w: &mut Writer, ty: TypeId) -> String {
        self.name_of(w, ty)
    }

    fn local(&mut self, w: &mut Writer, local: &Local) -> String {
        if local.mutable {
            format!("var {}: {}", local.name, self.name_of(w, local.ty))
        } else {
            format!("let {}", local.name)
        }
    }

    fn literal(&mut self, w: &mut Writer, literal: Literal) -> Expr {
        let name = self.vector(w, literal.scalar, 1);
        let Some(digits) = digits(literal) else {
            self.definitions.helper("slang_from_bits", FROM_BITS);
            let float = Expr::atom(format!("slang_from_bits({:#x}u)", (literal.as_f64() as f32).to_bits()));
            return if literal.scalar == Scalar::F32 { float } else { Expr::call(&name, &[float]) };
        };
        let suffix = match literal.scalar {
            Scalar::I32 if literal.as_i64() == i32::MIN.into() => return Expr::call(&name, &[Expr::number(digits)]),
            Scalar::I64 if literal.as_i64() == i64::MIN => return Expr::atom("i64(-9223372036854775807 - 1)"),
            // Its shortest decimal is above the largest float, and Chrome refuses to round that down.
            Scalar::F32 if literal.as_f64().abs() == f32::MAX.into() => {
                return Expr::number(format!("{}0x1.fffffep127f", if literal.as_f64() < 0.0 { "-" } else { "" }));
            }
            Scalar::U32 => "u",
            Scalar::I64 => "li",
            Scalar::U64 => "lu",
            Scalar::F16 => "h",
            Scalar::F64 => "lf",
            _ => "",
        };
        Expr::number(digits + suffix)
    }

    fn zero(&mut self, w: &mut Writer, ty: TypeId) -> Option<Expr> {
        Some(Expr::call(&self.name_of(w, ty), &[]))
    }

    fn instruction(&mut self, w: &mut Writer, value: Value) -> Option<Expr> {
        let (types, function) = (&w.module.types, w.function());
        let ty = function.ty(value);
        Some(match function[value].op {
            Op::Deref(handle) if !matches!(types[function.ty(handle)], Type::Pointer { .. }) => w.operand(self, handle),
            Op::Deref(_) | Op::AddressOf(_) => w.unsupported("a pointer"),
            Op::Binary(BinaryOp::Xor, left, right) if types.scalar_of(ty) == Some(Scalar::Bool) => {
                Expr::binary(BinaryOp::NotEqual, &w.operand(self, left), &w.operand(self, right))
            }
            Op::Binary(op @ (BinaryOp::ShiftLeft | BinaryOp::ShiftRight), left, right) => {
                let (left, mut count) = (w.operand(self, left), w.operand(self, right));
                if let Some(known) = function.literal(right) {
                    count = Expr::atom(known.bits.to_string());
                } else if types.scalar_of(ty) != Some(Scalar::U32) {
                    count = Expr::call(&self.vector(w, Scalar::U32, types.member_count(ty).unwrap_or(1)), &[count]);
                }
                Expr::binary(op, &left, &count)
            }
            // Unparenthesised, `a < b, c > d` would be read as a list of template arguments.
            Op::Binary(BinaryOp::Less, ..) if self.listed[value] => {
                Expr::atom(w.plain(self, value).at(Precedence::Postfix).to_string())
            }
            Op::Select { condition, accept, reject } => match types[ty] {
                Type::Scalar(_) | Type::Vector { .. } => {
                    Expr::call("select", &w.operands(self, &[reject, accept, condition]))
                }
                _ => select_by_branch(w, self, ty, [condition, accept, reject]),
            },
            Op::Convert(operand) if self.name_of(w, ty) == self.name_of(w, function.ty(operand)) => {
                w.operand(self, operand)
            }
            Op::Bitcast(operand) => {
                Expr::call(&format!("bitcast<{}>", self.name_of(w, ty)), &[w.operand(self, operand)])
            }
            Op::Call { function: callee, ref arguments } => {
                let argument = |&argument: &Value| match w.operand(self, argument) {
                    place if function.is_place(argument) => place.address(),
                    operand => operand,
                };
                let arguments: Vec<_> = arguments.iter().map(argument).collect();
                Expr::call(&w.function_name(callee), &arguments)
            }
            Op::Primitive { primitive, ref arguments } => {
                // Slang, unlike WGSL, lets threads work together where it cannot prove that control is uniform.
                if primitive.effects() == Effects::Convergent {
                    let key = w.key(arguments, ty);
                    let mut needs = primitive.spelling(w.syntax.dialect, key).into_iter().flat_map(|it| it.needs(key));
                    let is_wave = needs.any(|need| matches!(need, Need::Extension("subgroups")));
                    self.direct(format!(
                        "diagnostic(off, {}_uniformity);",
                        if is_wave { "subgroup" } else { "derivative" }
                    ));
                }
                match primitive.kind() {
                    Kind::Buffer(op) => self.buffer(w, op, arguments[0]),
                    Kind::Atomic(op) => self.atomic(w, op, arguments, self.uses[value] > 0),
                    Kind::Texture(op) => self.texture(w, op, arguments, ty)?,
                    _ => return None,
                }
            }
            // It only demotes the fragment, which goes on running.
            Op::Discard => {
                w.line("discard;");
                match function.result {
                    TypeId::VOID => Expr::atom("return"),
                    result => Expr::atom(format!("return {}()", self.name_of(w, result))),
                }
            }
            _ => return None,
        })
    }

    fn can_hold(&self, types: &Types, ty: TypeId) -> bool {
        !types.contains_resource(ty) && !has_unsized_array(types, ty)
    }

    fn has_compound(&self, types: &Types, op: BinaryOp, ty: TypeId) -> bool {
        !matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight) || types.scalar_of(ty) == Some(Scalar::U32)
    }

    fn need(&mut self, _: &mut Writer, need: Need) {
        match need {
            Need::Extension(name) => self.enable(name),
            Need::Helper(helper) => self.definitions.helper(helper.name, helper.text),
            _ => {}
        }
    }
}
