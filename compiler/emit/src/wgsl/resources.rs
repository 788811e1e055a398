//! WGSL's functions of buffers and textures, and its atomic functions.

use slangpad_ir::primitive::{AtomicOp, BufferOp, Level, TextureOp};
use slangpad_ir::{BinaryOp, BufferKind, Scalar, Texture, Type, TypeId, Value};
use slangpad_layout::{Memory, Rules};

use super::Wgsl;
use super::types::texel_scalar;
use crate::shading::{
    TypeNames, has_levels, named_global, present, rank, require_constant_offset, texel, texture_operands,
};
use crate::writer::{COMPONENTS, Expr, Writer, list};

impl Wgsl {
    pub(super) fn buffer(&mut self, w: &mut Writer, op: BufferOp, buffer: Value) -> Expr {
        let types = &w.module.types;
        match (op, &types[w.function().ty(buffer)]) {
            (BufferOp::Length, &Type::Buffer { kind, .. }) => {
                let length = Expr::call("arrayLength", &[w.operand(self, buffer).address()]);
                if kind == BufferKind::ByteAddress {
                    Expr::binary(BinaryOp::Multiply, &length, &Expr::atom("4u"))
                } else {
                    length
                }
            }
            (BufferOp::Stride, &Type::Buffer { element, .. }) => {
                Expr::atom(format!("{}u", Memory::new(Rules::Std430).stride(types, element)))
            }
            _ => w.unsupported("this operation on a buffer"),
        }
    }

    pub(super) fn atomic(&mut self, w: &mut Writer, op: AtomicOp, arguments: &[Value], is_used: bool) -> Expr {
        if !matches!(w.module.types[w.function().ty(arguments[0])], Type::Atomic(_)) {
            return w.unsupported("an atomic operation on anything but a buffer or group-shared memory");
        }
        let mut operands = vec![w.operand(self, arguments[0]).address()];
        if op != AtomicOp::CompareExchange {
            operands.extend(w.operands(self, &arguments[1..]));
            return Expr::call(&format!("atomic{op:?}"), &operands);
        }
        // WGSL's may fail though the values are equal, and must then be tried again.
        operands.extend(arguments[1..].iter().map(|&operand| w.repeatable(self, operand)));
        let (attempt, outcome) = (Expr::call("atomicCompareExchangeWeak", &operands), w.names.local("outcome"));
        w.line(format!("var {outcome} = {attempt};"));
        w.open(&format!("while (!{outcome}.exchanged && {outcome}.old_value == {})", operands[1]));
        w.line(format!("{outcome} = {attempt};"));
        w.close();
        if is_used { Expr::atom(outcome).member("old_value") } else { Expr::default() }
    }

    pub(super) fn texture(&mut self, w: &mut Writer, op: TextureOp, arguments: &[Value], ty: TypeId) -> Option<Expr> {
        let (texture, named) = texture_operands(&w.module.types, w.function(), op, arguments)?;
        let global = named_global(w.function(), named.texture);
        let is_depth = texture.shadow || global.is_some_and(|global| self.depth_textures.contains(&global));
        let mut operands = present(w, self, &[Some(named.texture), named.sampler]);
        if let Some(coordinate) = named.coordinate {
            operands.extend(self.coordinate(w, texture, coordinate));
        }
        if named.clamp.is_some() {
            return Some(w.unsupported("a lowest level for a sample"));
        }
        let level = named.level.filter(|_| has_levels(texture) || texture.multisample && op != TextureOp::Size);
        let (dx, dy) = named.gradients.unzip();
        operands.extend(present(w, self, &[named.reference, level, dx, dy]));
        let name = match op {
            TextureOp::Sample { level: Level::Implicit, compare: true } => "textureSampleCompare",
            TextureOp::Sample { level: Level::Zero, compare: true } => "textureSampleCompareLevel",
            TextureOp::Sample { level: Level::Implicit, .. } => "textureSample",
            TextureOp::Sample { level: Level::Bias, compare: false } => "textureSampleBias",
            TextureOp::Sample { level: Level::Gradient, compare: false } => "textureSampleGrad",
            TextureOp::Sample { compare: false, .. } => {
                let level = if level.is_some() { operands.pop()? } else { Expr::atom("0.0") };
                operands.push(if is_depth { Expr::call("i32", &[level]) } else { level });
                "textureSampleLevel"
            }
            TextureOp::Gather { compare: true, .. } => "textureGatherCompare",
            TextureOp::Gather { channel, .. } => {
                operands.splice(..0, (!is_depth).then(|| Expr::atom(channel.to_string())));
                "textureGather"
            }
            TextureOp::Load => {
                if let Some(offset) = named.offset {
                    operands[1] = Expr::binary(BinaryOp::Add, &operands[1], &w.operand(self, offset));
                }
                return Some(self.narrow(w, texture, is_depth, Expr::call("textureLoad", &operands), ty));
            }
            TextureOp::Store => {
                operands.push(self.widen(w, texture, named.value?));
                return Some(Expr::call("textureStore", &operands));
            }
            TextureOp::Size => {
                let mut parts = vec![Expr::call("textureDimensions", &operands)];
                parts.resize(4 - rank(texture), Expr::atom("1u"));
                parts.push(if texture.array {
                    Expr::call("textureNumLayers", &operands[..1])
                } else {
                    Expr::atom("1u")
                });
                return Some(Expr::call("vec4u", &parts));
            }
            TextureOp::Levels if has_levels(texture) => return Some(Expr::call("textureNumLevels", &operands)),
            TextureOp::Samples if texture.multisample => return Some(Expr::call("textureNumSamples", &operands)),
            TextureOp::Levels | TextureOp::Samples => return Some(Expr::atom("1u")),
            _ => return Some(w.unsupported("this operation on a texture")),
        };
        require_constant_offset(w, named.offset);
        operands.extend(present(w, self, &[named.offset]));
        let is_scalar = matches!(op, TextureOp::Sample { compare, .. } if compare || is_depth);
        Some(self.narrow(w, texture, is_scalar, Expr::call(name, &operands), ty))
    }

    /// The coordinate within a layer, and then the layer if there is one.
    fn coordinate(&mut self, w: &mut Writer, texture: Texture, coordinate: Value) -> Vec<Expr> {
        if !texture.array {
            return vec![w.operand(self, coordinate)];
        }
        let (types, ty, whole) = (&w.module.types, w.function().ty(coordinate), w.repeatable(self, coordinate));
        let last = types.member_count(ty).unwrap_or(1) as usize - 1;
        let layer = whole.member(COMPONENTS[last]);
        let is_float = types.scalar_of(ty).is_some_and(Scalar::is_float);
        vec![whole.member(&"xyz"[..last]), if is_float { Expr::atom(format!("i32(round({layer}))")) } else { layer }]
    }

    /// What WGSL reads, which is a four-vector unless it `is_scalar`, as a `ty`.
    fn narrow(&mut self, w: &mut Writer, texture: Texture, is_scalar: bool, mut texel: Expr, ty: TypeId) -> Expr {
        let types = &w.module.types;
        let len = types.member_count(ty).unwrap_or(1) as usize;
        if is_scalar && len > 1 {
            texel = Expr::atom(format!("vec4f({texel}, 0.0, 0.0, 1.0)"));
        }
        if len < 4 && !(is_scalar && len == 1) {
            texel = texel.member(&"xyz"[..len]);
        }
        if types.scalar_of(ty) == Some(texel_scalar(types, texture)) {
            texel
        } else {
            Expr::call(&self.name_of(w, ty), &[texel])
        }
    }

    /// A texel as the four-vector that WGSL writes.
    fn widen(&mut self, w: &mut Writer, texture: Texture, value: Value) -> Expr {
        let ((scalar, len), stored) = (texel(&w.module.types, texture), texel_scalar(&w.module.types, texture));
        let mut texel = w.operand(self, value);
        if scalar != stored {
            texel = Expr::call(&self.vector(w, stored, len), &[texel]);
        }
        let zeros = (len..4).map(|_| Expr::atom("0"));
        if len == 4 {
            texel
        } else {
            Expr::atom(format!("{}({})", self.vector(w, stored, 4), list([texel].into_iter().chain(zeros))))
        }
    }
}
