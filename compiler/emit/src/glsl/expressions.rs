//! Where GLSL's expressions differ from C's.

use slangpad_ir::primitive::{Kind, Need, RayOp, StageOp};
use slangpad_ir::{BinaryOp, GlobalId, Literal, Op, Primitive, Scalar, Type, TypeId, Types, UnaryOp, Unroll, Value};
use slangpad_passes::shading::{is_non_uniform, marks};

use super::Glsl;
use super::buffers::Block;
use super::declarations::is_per_vertex;
use crate::shading::{TypeNames, has_unsized_array};
use crate::writer::{Dialect, Expr, Local, Writer, digits};

pub(super) const NON_UNIFORM: &str = "nonuniformEXT";

impl Dialect for Glsl<'_> {
    fn type_name(&mut self, w: &mut Writer, ty: TypeId) -> String {
        self.name_of(w, ty)
    }

    fn local(&mut self, w: &mut Writer, local: &Local) -> String {
        format!("{}{}", if local.precise { "precise " } else { "" }, self.declarator(w, local.ty, local.name))
    }

    fn literal(&mut self, _: &mut Writer, literal: Literal) -> Expr {
        let name = self.vector(literal.scalar, 1);
        let Some(digits) = digits(literal) else {
            let float = Expr::atom(format!("uintBitsToFloat({:#x}u)", (literal.as_f64() as f32).to_bits()));
            return if literal.scalar == Scalar::F32 { float } else { Expr::call(&name, &[float]) };
        };
        let suffix = match literal.scalar {
            Scalar::I64 if literal.as_i64() == i64::MIN => return Expr::atom("int64_t(0x8000000000000000ul)"),
            Scalar::I8 | Scalar::U8 | Scalar::I16 | Scalar::U16 => return Expr::call(&name, &[Expr::number(digits)]),
            Scalar::Bool | Scalar::I32 | Scalar::F32 => "",
            Scalar::U32 => "u",
            Scalar::I64 => "l",
            Scalar::U64 => "ul",
            Scalar::F16 => "hf",
            Scalar::F64 => "lf",
        };
        Expr::number(digits + suffix)
    }

    fn construct(&mut self, w: &mut Writer, ty: TypeId, parts: &[Expr]) -> Expr {
        let name = self.name_of(w, ty);
        if parts.is_empty() { Expr::atom(name + "(0)") } else { Expr::call(&name, parts) }
    }

    /// A matrix made from one scalar has it on the diagonal alone.
    fn splat(&mut self, w: &mut Writer, ty: TypeId, scalar: Expr) -> Expr {
        match w.module.types[ty] {
            Type::Matrix { .. } => Expr::binary(BinaryOp::Add, &Expr::atom(self.name_of(w, ty) + "(0.0)"), &scalar),
            _ => Expr::call(&self.name_of(w, ty), &[scalar]),
        }
    }

    fn zero(&mut self, w: &mut Writer, ty: TypeId) -> Option<Expr> {
        match w.module.types[ty] {
            Type::Matrix { .. } => Some(Expr::atom(self.name_of(w, ty) + "(0.0)")),
            Type::Pointer { .. } => {
                self.require_scalar(Scalar::U64);
                // glslang makes invalid SPIR-V of a constant struct that holds a null pointer, so this is no constant.
                self.definitions.helper("slang_null", "uint64_t slang_null() { return 0ul; }");
                Some(Expr::atom(self.name_of(w, ty) + "(slang_null())"))
            }
            Type::Atomic(inner) => Some(Expr::atom(self.name_of(w, inner) + "(0)")),
            _ => None,
        }
    }

    fn global(&mut self, w: &mut Writer, id: GlobalId) -> Expr {
        match marks::text_of(&w.module.globals[id], marks::BUILT_IN) {
            Some(name) => Expr::atom(name),
            None if is_per_vertex(&w.module.globals[id]) => Expr::atom(w.global_name(id) + "[0]"),
            None => Expr::atom(w.global_name(id)),
        }
    }

    fn instruction(&mut self, w: &mut Writer, value: Value) -> Option<Expr> {
        let (types, function) = (&w.module.types, w.function());
        let ty = function.ty(value);
        let is_vector = |value| matches!(types[function.ty(value)], Type::Vector { .. });
        let is_bool = types.scalar_of(ty) == Some(Scalar::Bool);
        Some(match function[value].op {
            Op::Element { buffer, index } => self.contents(w, buffer).index(&w.operand(self, index)),
            Op::Deref(handle) => self.contents(w, handle),
            Op::Field { base, index } => {
                let Op::Deref(handle) = function[base].op else { return None };
                let Block::Members(names) = self.block_of(w, handle)? else { return None };
                Expr::atom(&names[index as usize])
            }
            // A local that holds the index has lost the mark.
            Op::Index { base, index } if is_non_uniform(&function[index].op) && types.contains_resource(ty) => {
                let (array, index) = (w.operand(self, base), w.operand(self, index));
                array.index(&if index.text.starts_with(NON_UNIFORM) {
                    index
                } else {
                    Expr::call(NON_UNIFORM, &[index])
                })
            }
            Op::Index { base, index } => {
                let Op::Global(global) = function[base].op else { return None };
                let (block, member) = marks::text_of(&w.module.globals[global], marks::BUILT_IN)?.split_once("[]")?;
                Expr::atom(format!("{block}[{}]{member}", w.operand(self, index)))
            }
            Op::Load(place) => return self.load(w, place),
            Op::AddressOf(_) => w.unsupported("a pointer to anything but device memory"),
            Op::Unary(UnaryOp::Not, operand) if is_bool && is_vector(value) => {
                Expr::call("not", &[w.operand(self, operand)])
            }
            Op::Binary(op, left, right) => {
                let name = match op {
                    BinaryOp::Multiply if matches!(types[ty], Type::Matrix { .. }) => "matrixCompMult",
                    _ if !is_bool || !is_vector(value) => return None,
                    BinaryOp::Equal => "equal",
                    BinaryOp::Less => "lessThan",
                    BinaryOp::LessEqual => "lessThanEqual",
                    BinaryOp::Greater => "greaterThan",
                    BinaryOp::GreaterEqual => "greaterThanEqual",
                    _ => "notEqual",
                };
                Expr::call(name, &w.operands(self, &[left, right]))
            }
            Op::Select { condition, accept, reject } if is_vector(condition) => {
                Expr::call("mix", &w.operands(self, &[reject, accept, condition]))
            }
            Op::Convert(operand) if self.name_of(w, ty) == self.name_of(w, function.ty(operand)) => {
                w.operand(self, operand)
            }
            Op::Bitcast(operand) => {
                let (from, to) = (types.scalar_of(function.ty(operand))?, types.scalar_of(ty)?);
                let (result, operand) = (self.name_of(w, ty), w.operand(self, operand));
                Expr::call(&if from.is_float() || to.is_float() { bit_function(from, to) } else { result }, &[operand])
            }
            Op::Primitive { primitive, ref arguments } => return self.primitive(w, primitive, arguments, ty),
            _ => return None,
        })
    }

    fn can_hold(&self, types: &Types, ty: TypeId) -> bool {
        !types.contains_resource(ty) && !has_unsized_array(types, ty) && ty != TypeId::STRING
    }

    fn has_compound(&self, types: &Types, op: BinaryOp, ty: TypeId) -> bool {
        op != BinaryOp::Multiply || !matches!(types[ty], Type::Matrix { .. })
    }

    fn need(&mut self, _: &mut Writer, need: Need) {
        match need {
            Need::Extension(name) => self.require(name),
            Need::Version(version) => self.version = self.version.max(version),
            Need::Helper(helper) => self.definitions.helper(helper.name, helper.text),
            _ => {}
        }
    }

    fn hint(&mut self, w: &mut Writer, statement: Value) -> Option<String> {
        let Op::Loop(shape) = w.function()[statement].op else { return None };
        let hint = match shape.unroll {
            Unroll::Unspecified => return None,
            Unroll::Never => "[[dont_unroll]]",
            Unroll::Hint(_) | Unroll::Force(_) => "[[unroll]]",
        };
        self.require("GL_EXT_control_flow_attributes");
        Some(hint.into())
    }
}

impl Glsl<'_> {
    /// A struct whose fields are the members of a block is not a value in GLSL, so it is put together from them.
    fn load(&mut self, w: &mut Writer, place: Value) -> Option<Expr> {
        let (Op::Deref(handle), ty) = (&w.function()[place].op, w.function().ty(place)) else { return None };
        let Type::Struct(id) = w.module.types[ty] else { return None };
        let parts: Vec<_> = match self.block_of(w, *handle)? {
            Block::Members(names) => names.iter().map(Expr::atom).collect(),
            Block::Instance => {
                let instance = w.operand(self, place);
                (0..w.module.types[id].fields.len() as u32)
                    .map(|index| instance.member(&w.field_name(id, index)))
                    .collect()
            }
            Block::Transparent | Block::Member(_) => return None,
        };
        Some(self.construct(w, ty, &parts))
    }

    fn primitive(&mut self, w: &mut Writer, primitive: Primitive, arguments: &[Value], ty: TypeId) -> Option<Expr> {
        let name = match primitive.kind() {
            Kind::Buffer(op) => return Some(self.buffer(w, op, arguments[0])),
            Kind::Atomic(op) => return Some(self.atomic(w, op, arguments)),
            Kind::Texture(op) => return self.texture(w, op, arguments, ty),
            Kind::Stage(StageOp::AttributeAtVertex) => {
                let (input, vertex) = (w.operand(self, arguments[0]), w.operand(self, arguments[1]));
                return Some(Expr::atom(input.text.replacen("[0]", &format!("[{vertex}]"), 1)));
            }
            Kind::Spelled if ["ddx", "ddy", "fwidth"].iter().any(|family| primitive.name().starts_with(family)) => {
                self.require_derivatives(w.module);
                return None;
            }
            Kind::Stage(StageOp::AppendVertex) => "EmitVertex",
            Kind::Stage(StageOp::DispatchMesh) => "EmitMeshTasksEXT",
            Kind::Ray(RayOp::Trace) => "traceRayEXT",
            Kind::Ray(RayOp::TraceMotion) => "traceRayMotionNV",
            Kind::Ray(RayOp::Call) => "executeCallableEXT",
            Kind::Ray(RayOp::ReportHit) => "reportIntersectionEXT",
            _ => return None,
        };
        w.spelling(self, primitive, None);
        Some(Expr::call(name, &w.operands(self, arguments)))
    }
}

/// `floatBitsToUint`, `uint16BitsToFloat16` and the rest of their family.
fn bit_function(from: Scalar, to: Scalar) -> String {
    let word = |scalar| match scalar {
        Scalar::F16 => "float16",
        _ => Scalar::name(scalar).trim_end_matches("_t"),
    };
    let (initial, rest) = word(to).split_at(1);
    format!("{}BitsTo{}{rest}", word(from), initial.to_ascii_uppercase())
}
