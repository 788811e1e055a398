//! GLSL's functions of buffers, textures and images, and its atomic functions.

use slangpad_ir::primitive::{AtomicOp, BufferOp, Level, TextureOp, TextureOperands};
use slangpad_ir::{Access, BinaryOp, BufferKind, Op, Scalar, Texture, TextureShape, Type, TypeId, Value};
use slangpad_layout::{Memory, Rules};
use slangpad_passes::storage::Policy;

use super::Glsl;
use super::expressions::NON_UNIFORM;
use crate::shading::{
    TypeNames, atomic_scalar, has_levels, present, rank, require_constant_offset, texel, texel_scalar, texture_operands,
};
use crate::writer::{Expr, Writer};

impl Glsl<'_> {
    pub(super) fn buffer(&mut self, w: &mut Writer, op: BufferOp, buffer: Value) -> Expr {
        let (types, ty) = (&w.module.types, w.function().ty(buffer));
        match (op, &types[ty]) {
            (BufferOp::Length, &Type::Buffer { kind, .. }) => {
                let length = Expr::call("uint", &[self.contents(w, buffer).member("length()")]);
                if kind == BufferKind::ByteAddress {
                    Expr::binary(BinaryOp::Multiply, &length, &Expr::atom("4u"))
                } else {
                    length
                }
            }
            (BufferOp::Stride, &Type::Buffer { element, .. }) => {
                let rules = self.storage.contents(types, ty).unwrap_or(Rules::Std430);
                Expr::atom(format!("{}u", Memory::new(rules).stride(types, element)))
            }
            _ => w.unsupported("this operation on a buffer"),
        }
    }

    pub(super) fn atomic(&mut self, w: &mut Writer, op: AtomicOp, arguments: &[Value]) -> Expr {
        let (place, scalar) = (arguments[0], atomic_scalar(w, arguments[0]));
        let is_basic = matches!(op, AtomicOp::Load | AtomicOp::Store | AtomicOp::Exchange | AtomicOp::Add);
        self.require(match scalar {
            Scalar::I32 | Scalar::U32 => "",
            Scalar::I64 | Scalar::U64 => "GL_EXT_shader_atomic_int64",
            Scalar::F32 | Scalar::F64 if is_basic => "GL_EXT_shader_atomic_float",
            _ if scalar.is_float() && op != AtomicOp::CompareExchange => "GL_EXT_shader_atomic_float2",
            _ => return w.unsupported(format_args!("this atomic operation on `{}`", scalar.name())),
        });
        let (family, mut operands) = match &w.function()[place].op {
            Op::Primitive { arguments, .. } => {
                let mut operands = vec![w.operand(self, arguments[0]), self.integers(w, arguments[1])];
                let has_samples =
                    matches!(w.module.types[w.function().ty(arguments[0])], Type::Texture(image) if image.multisample);
                operands.extend(arguments.get(2).filter(|_| has_samples).map(|&sample| w.operand(self, sample)));
                ("imageAtomic", operands)
            }
            _ => ("atomic", vec![w.operand(self, place)]),
        };
        operands.extend(w.operands(self, &arguments[1..]));
        if matches!(op, AtomicOp::Load | AtomicOp::Store) {
            self.require("GL_KHR_memory_scope_semantics");
            operands.extend(["gl_ScopeDevice", "gl_StorageSemanticsNone", "gl_SemanticsRelaxed"].map(Expr::atom));
        }
        Expr::call(
            &if op == AtomicOp::CompareExchange { format!("{family}CompSwap") } else { format!("{family}{op:?}") },
            &operands,
        )
    }

    /// A coordinate, a level or an offset, as the signed integers that GLSL takes.
    fn integers(&mut self, w: &mut Writer, value: Value) -> Expr {
        let (types, ty, operand) = (&w.module.types, w.function().ty(value), w.operand(self, value));
        match types.scalar_of(ty) {
            Some(Scalar::I32) => operand,
            _ => Expr::call(&self.vector(Scalar::I32, types.member_count(ty).unwrap_or(1) as usize), &[operand]),
        }
    }

    pub(super) fn texture(&mut self, w: &mut Writer, op: TextureOp, arguments: &[Value], ty: TypeId) -> Option<Expr> {
        let (texture, named) = texture_operands(&w.module.types, w.function(), op, arguments)?;
        if matches!(op, TextureOp::Sample { .. } | TextureOp::Gather { .. } | TextureOp::LevelOfDetail { .. }) {
            return self.filter(w, op, texture, named, ty);
        }
        let is_image = texture.access != Access::Read;
        if !is_image && !texture.combined {
            self.require("GL_EXT_samplerless_texture_functions");
        }
        let family = if is_image { "image" } else { "texture" };
        let mut operands = vec![w.operand(self, named.texture)];
        let level = named.level.filter(|_| has_levels(texture) || texture.multisample && op != TextureOp::Size);
        operands.extend([named.coordinate, level].into_iter().flatten().map(|value| self.integers(w, value)));
        let counted = |name: &str| Expr::call("uint", &[Expr::call(name, &operands)]);
        Some(match op {
            TextureOp::Levels if has_levels(texture) => counted("textureQueryLevels"),
            TextureOp::Samples if texture.multisample => counted(&format!("{family}Samples")),
            TextureOp::Levels | TextureOp::Samples => Expr::atom("1u"),
            TextureOp::Size => {
                let size = Expr::call(&format!("{family}Size"), &operands);
                let ones = ", 1".repeat(4 - rank(texture) - usize::from(texture.array));
                let order = ["xzwy", "xywz"].get(rank(texture) - 1).filter(|_| texture.array);
                let whole = Expr::atom(format!("uvec4({size}{ones})"));
                order.map_or(whole.clone(), |order| whole.member(order))
            }
            TextureOp::Store => {
                let (types, value) = (&w.module.types, w.operand(self, named.value?));
                let (scalar, len) = texel(types, texture);
                let is_whole = len == 4 && scalar == texel_scalar(types, texture);
                let padding = if len == 1 { String::new() } else { ", 0".repeat(4 - len as usize) };
                let whole = self.vector(texel_scalar(types, texture), 4);
                operands.push(if is_whole { value } else { Expr::atom(format!("{whole}({value}{padding})")) });
                Expr::call("imageStore", &operands)
            }
            // The atomic operation that uses it takes its operands instead.
            TextureOp::Texel => Expr::default(),
            _ => {
                let offset = named.offset.map(|offset| self.integers(w, offset));
                let name = match offset {
                    Some(offset) if has_levels(texture) && w.function().constant(named.offset?).is_some() => {
                        operands.push(offset);
                        "texelFetchOffset"
                    }
                    _ => {
                        offset.into_iter().for_each(|offset| operands[1] = self.moved(texture, &operands[1], offset));
                        if is_image { "imageLoad" } else { "texelFetch" }
                    }
                };
                self.narrow(w, texture, Expr::call(name, &operands), ty)
            }
        })
    }

    fn moved(&mut self, texture: Texture, coordinate: &Expr, mut offset: Expr) -> Expr {
        if texture.array {
            offset = Expr::call(&self.vector(Scalar::I32, rank(texture) + 1), &[offset, Expr::atom("0")]);
        }
        Expr::binary(BinaryOp::Add, coordinate, &offset)
    }

    /// The operations that take a sampler.
    fn filter(
        &mut self,
        w: &mut Writer,
        op: TextureOp,
        texture: Texture,
        named: TextureOperands<Value>,
        ty: TypeId,
    ) -> Option<Expr> {
        if matches!(
            op,
            TextureOp::LevelOfDetail { .. } | TextureOp::Sample { level: Level::Implicit | Level::Bias, .. }
        ) {
            self.require_derivatives(w.module);
        }
        let mut sampler = w.operand(self, named.texture);
        if let Some(state) = named.sampler {
            let is_shadow = w.module.types[w.function().ty(state)] == Type::Sampler { comparison: true };
            let name = self.texture_name(&w.module.types, texture, "sampler", is_shadow);
            sampler = Expr::call(&name, &[sampler, w.operand(self, state)]);
            // The mark must be on what the instruction samples.
            if sampler.text.contains(NON_UNIFORM) {
                sampler = Expr::call(NON_UNIFORM, &[sampler]);
            }
        }
        let mut operands = vec![sampler, w.operand(self, named.coordinate?)];
        let offset = if named.offset.is_some() { "Offset" } else { "" };
        let level = match op {
            TextureOp::Sample { level, .. } => level,
            TextureOp::Gather { channel, compare } => {
                operands.extend(present(w, self, &[named.reference, named.offset]));
                operands.extend((channel > 0 && !compare).then(|| Expr::atom(channel.to_string())));
                return Some(self.narrow(w, texture, Expr::call(&format!("textureGather{offset}"), &operands), ty));
            }
            _ => {
                let is_clamped = op == TextureOp::LevelOfDetail { clamped: true };
                return Some(Expr::call("textureQueryLod", &operands).member(if is_clamped { "x" } else { "y" }));
            }
        };
        require_constant_offset(w, named.offset);
        if let Some(reference) = named.reference {
            // The reference is the last component of the coordinate, and never earlier than the third.
            let len = w.module.types.member_count(w.function().ty(named.coordinate?)).unwrap_or(1);
            let reference = w.operand(self, reference);
            match len {
                1 => operands[1] = Expr::atom(format!("vec3({}, 0.0, {reference})", operands[1])),
                4 => operands.push(reference),
                _ => operands[1] = Expr::atom(format!("vec{}({}, {reference})", len + 1, operands[1])),
            }
            let is_wide = texture.shape == TextureShape::Cube || texture.shape == TextureShape::D2 && texture.array;
            if is_wide && matches!(level, Level::Bias | Level::Explicit | Level::Zero) {
                self.require("GL_EXT_texture_shadow_lod");
            }
        }
        let (explicit, bias) = if level == Level::Bias { (None, named.level) } else { (named.level, None) };
        let (dx, dy) = named.gradients.unzip();
        operands.extend((level == Level::Zero).then(|| Expr::atom("0.0")));
        operands.extend(present(w, self, &[explicit, dx, dy, named.offset, named.clamp, bias]));
        let kind = match level {
            Level::Implicit | Level::Bias => "",
            Level::Explicit | Level::Zero => "Lod",
            Level::Gradient => "Grad",
        };
        let clamp = named.clamp.map_or("", |_| "ClampARB");
        self.require(named.clamp.map_or("", |_| "GL_ARB_sparse_texture_clamp"));
        let sample = Expr::call(&format!("texture{kind}{offset}{clamp}"), &operands);
        Some(if named.reference.is_some() { sample } else { self.narrow(w, texture, sample, ty) })
    }

    /// The four-vector that GLSL reads, as a `ty`.
    fn narrow(&mut self, w: &mut Writer, texture: Texture, mut texel: Expr, ty: TypeId) -> Expr {
        let types = &w.module.types;
        let len = types.member_count(ty).unwrap_or(1) as usize;
        if len < 4 {
            texel = texel.member(&"xyz"[..len]);
        }
        if types.scalar_of(ty) == Some(texel_scalar(types, texture)) {
            texel
        } else {
            Expr::call(&self.name_of(w, ty), &[texel])
        }
    }
}
