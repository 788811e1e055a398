//! The methods of Metal's textures.

use slangpad_ir::primitive::{Level, TextureOp, TextureOperands};
use slangpad_ir::{Access, BinaryOp, Scalar, Texture, TextureShape, TypeId, Value};

use super::Metal;
use super::types::vector;
use crate::shading::{has_levels, named_global, present, rank, texel, texture_operands};
use crate::writer::{COMPONENTS, Expr, Writer, list};

impl Metal {
    pub(super) fn texture(&mut self, w: &mut Writer, op: TextureOp, arguments: &[Value], ty: TypeId) -> Option<Expr> {
        let (texture, named) = texture_operands(&w.module.types, w.function(), op, arguments)?;
        let global = named_global(w.function(), named.texture);
        let is_depth = texture.shadow || global.is_some_and(|global| self.depth_textures.contains(&global));
        let object = w.operand(self, named.texture);
        let call = |method: &str, operands: &[Expr]| Expr::call(&object.member(method).text, operands);
        // A texture of one dimension has one level, which cannot be named.
        let has_levels = has_levels(texture) && texture.shape != TextureShape::D1;
        let mut operands = present(w, self, &[named.sampler]);
        let method = match op {
            TextureOp::Sample { level, compare } => {
                operands.extend(self.coordinate(w, texture, &named)?);
                operands.extend(present(w, self, &[named.reference]));
                if has_levels {
                    operands.extend(self.level_options(w, texture, level, &named));
                    operands.extend(present(w, self, &[named.offset]));
                }
                if compare { "sample_compare" } else { "sample" }
            }
            TextureOp::Gather { channel, compare } => {
                operands.extend(self.coordinate(w, texture, &named)?);
                operands.extend(present(w, self, &[named.reference, named.offset]));
                if !is_depth {
                    let needs_offset = named.offset.is_none() && texture.shape != TextureShape::Cube;
                    operands.extend(needs_offset.then(|| Expr::atom("int2(0)")));
                    operands.push(Expr::atom(format!("component::{}", COMPONENTS[usize::from(channel)])));
                }
                return Some(call(if compare { "gather_compare" } else { "gather" }, &operands));
            }
            TextureOp::Load => {
                operands.extend(self.coordinate(w, texture, &named)?);
                let level = named.level.filter(|_| has_levels || texture.multisample);
                operands.extend(present(w, self, &[level]).into_iter().map(|level| Expr::call("uint", &[level])));
                "read"
            }
            TextureOp::Store => {
                let ((scalar, len), value) = (texel(&w.module.types, texture), w.operand(self, named.value?));
                let padded = list([value.text.as_str(), "0", "0", "0"].into_iter().take(5 - len as usize));
                operands.push(if len == 4 { value } else { Expr::atom(format!("{}({padded})", vector(w, scalar, 4))) });
                operands.extend(self.coordinate(w, texture, &named)?);
                return Some(call("write", &operands));
            }
            TextureOp::Size => {
                let level: Vec<_> =
                    named.level.filter(|_| has_levels).map(|level| w.repeatable(self, level)).into_iter().collect();
                let sides = ["get_width", "get_height", "get_depth"].into_iter().take(rank(texture));
                let mut parts: Vec<_> = sides.map(|side| call(side, &level)).collect();
                parts.resize(3, Expr::atom("1u"));
                parts.push(if texture.array { call("get_array_size", &[]) } else { Expr::atom("1u") });
                return Some(Expr::call("uint4", &parts));
            }
            TextureOp::Levels if has_levels && texture.access == Access::Read => {
                return Some(call("get_num_mip_levels", &[]));
            }
            TextureOp::Samples if texture.multisample => return Some(call("get_num_samples", &[])),
            TextureOp::Levels | TextureOp::Samples => return Some(Expr::atom("1u")),
            _ => return Some(w.unsupported("this operation on a texture")),
        };
        let (read, len) = (call(method, &operands), w.module.types.member_count(ty).unwrap_or(1) as usize);
        let whole = match is_depth {
            true if len == 1 => return Some(read),
            true => Expr::atom(format!("float4({read}, 0, 0, 1)")),
            false => read,
        };
        Some(if len < 4 { whole.member(&"xyz"[..len]) } else { whole })
    }

    /// The coordinate within a layer, and then the layer if there is one. Integer coordinates are unsigned.
    fn coordinate(&mut self, w: &mut Writer, texture: Texture, named: &TextureOperands<Value>) -> Option<Vec<Expr>> {
        let (types, coordinate) = (&w.module.types, named.coordinate?);
        let ty = w.function().ty(coordinate);
        let len = types.member_count(ty).unwrap_or(1) as usize - usize::from(texture.array);
        let is_float = types.scalar_of(ty).is_some_and(Scalar::is_float);
        let (mut within, layer) = if texture.array {
            let whole = w.repeatable(self, coordinate);
            (whole.member(&"xyz"[..len]), Some(whole.member(COMPONENTS[len])))
        } else {
            (w.operand(self, coordinate), None)
        };
        if !is_float {
            let unsigned = vector(w, Scalar::U32, len as u32);
            within = Expr::call(&unsigned, &[within]);
            if let Some(offset) = named.offset {
                within = Expr::binary(BinaryOp::Add, &within, &Expr::call(&unsigned, &[w.operand(self, offset)]));
            }
        }
        let layer =
            layer.map(|layer| Expr::call("uint", &[if is_float { Expr::call("rint", &[layer]) } else { layer }]));
        Some([within].into_iter().chain(layer).collect())
    }

    /// How a sample chooses its level.
    fn level_options(
        &mut self,
        w: &mut Writer,
        texture: Texture,
        level: Level,
        named: &TextureOperands<Value>,
    ) -> Vec<Expr> {
        let (dx, dy) = named.gradients.unzip();
        let operands = present(w, self, &[named.level, dx, dy]);
        let option = match (level, texture.shape) {
            (Level::Implicit, _) => None,
            (Level::Zero, _) => Some(Expr::atom("level(0)")),
            (Level::Explicit, _) => Some(Expr::call("level", &operands)),
            (Level::Bias, _) => Some(Expr::call("bias", &operands)),
            (Level::Gradient, TextureShape::Cube) => Some(Expr::call("gradientcube", &operands)),
            (Level::Gradient, _) => Some(Expr::call(&format!("gradient{}d", rank(texture)), &operands)),
        };
        let clamp = named.clamp.map(|clamp| Expr::call("min_lod_clamp", &[w.operand(self, clamp)]));
        option.into_iter().chain(clamp).collect()
    }
}
