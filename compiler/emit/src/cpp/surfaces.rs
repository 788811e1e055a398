//! Writable textures, as CUDA surface objects. A surface holds raw bytes, so loads and stores convert between the
//! element type and the `[format]` that the texture was declared with. Without one, texels have the element type.

use slangpad_ir::primitive::{TextureOp, TextureOperands};
use slangpad_ir::{Decorations, Op, Scalar, Texture, TextureShape, Type, TypeId, Value};

use super::Cpp;
use super::operations::{Operand, part_of};
use super::textures::{Parameters, braced, components, geometry};
use super::types::Shape;
use crate::writer::{Expr, Writer, list};

/// How a texel is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Format {
    channel: Scalar,
    channels: u8,
    /// The integers stand for 0 to 1, or for -1 to 1.
    normalized: bool,
}

impl Format {
    /// Reads a GLSL format name such as `rgba8`, `rg16f` or `r32ui`. Packed formats give `None`.
    fn parse(name: &str) -> Option<Self> {
        let (letters, rest) = name.split_at(name.find(|letter: char| letter.is_ascii_digit())?);
        let suffix = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let bits: u32 = rest.strip_suffix(suffix)?.parse().ok()?;
        let (is_kind, normalized): (fn(Scalar) -> bool, _) = match suffix {
            "" => (Scalar::is_unsigned, true),
            "_snorm" => (Scalar::is_signed, true),
            "ui" => (Scalar::is_unsigned, false),
            "i" => (Scalar::is_signed, false),
            "f" => (Scalar::is_float, false),
            _ => return None,
        };
        let channel = Scalar::ALL.into_iter().find(|&scalar| scalar.bits() == bits && is_kind(scalar))?;
        matches!(letters, "r" | "rg" | "rgba").then_some(Self { channel, channels: letters.len() as u8, normalized })
    }

    /// The largest integer, which stands for 1.
    fn scale(self) -> u64 {
        self.channel.mask() >> u32::from(self.channel.is_signed())
    }

    /// The type that CUDA's surface functions move.
    fn raw(self) -> Shape {
        let scalar = match self.channel {
            Scalar::F16 | Scalar::F64 => Scalar::unsigned(self.channel.bits()),
            channel => channel,
        };
        Shape::vector(scalar, if self.channels == 1 { 0 } else { self.channels })
    }
}

impl Cpp {
    pub(super) fn surface(
        &mut self,
        w: &mut Writer,
        op: TextureOp,
        texture: Texture,
        operands: &TextureOperands<Value>,
        ty: TypeId,
    ) -> Option<Expr> {
        let element = Shape::of(&w.module.types, texture.element)?;
        let format = match declared_format(w, operands.texture) {
            Some(None | Some("unknown")) => {
                let channels = element.len.next_power_of_two();
                Some(Format { channel: element.scalar, channels, normalized: false })
            }
            Some(Some(name)) => Format::parse(name),
            None => return Some(w.unsupported("a texture variable that may hold textures of different formats")),
        };
        let size = |format: &Format| format.channel.bits() / 8 * u32::from(format.channels);
        let Some(format) = format.filter(|format| matches!(size(format), 1..=16)) else {
            return Some(w.unsupported("a writable texture of this format"));
        };
        let dimensions = match texture.shape {
            TextureShape::D1 | TextureShape::Buffer => "1D",
            TextureShape::D2 if !texture.multisample => "2D",
            TextureShape::D3 => "3D",
            _ => return Some(w.unsupported("this kind of writable texture")),
        };
        let function = format!("surf{dimensions}{}", if texture.array { "Layered" } else { "" });

        let mut parameters = Parameters::new(self, w, operands.texture);
        let at = parameters.pass(self, w, "at", operands.coordinate)?;
        let mut coordinates: Vec<_> = components(&at).into_iter().map(|(coordinate, _)| coordinate.text).collect();
        coordinates[0] += &format!(" * {}", size(&format));
        let place = format!("texture, {}, cudaBoundaryModeZero", list(coordinates));
        let raw = self.shape(w, format.raw());
        let (verb, body) = match op {
            TextureOp::Load => {
                let texel = (Expr::atom("texel"), format.raw());
                let decode = |lane| {
                    if lane < format.channels {
                        return self.decode(w, part_of(&texel, lane).0, format, element.scalar);
                    }
                    let missing = Expr::atom(if lane == 3 { "1" } else { "0" });
                    self.convert(w, (missing, Shape::scalar(Scalar::I32)), element.part())
                };
                let decoded = braced(element, list((0..element.len.max(1)).map(decode)));
                ("load", format!("{raw} texel = {function}read<{raw}>({place});\nreturn {decoded};"))
            }
            TextureOp::Store => {
                let value = components(&parameters.pass(self, w, "value", operands.value)?);
                let encode = |lane| {
                    value.get(usize::from(lane)).map_or("0".into(), |part| self.encode(w, part.clone(), format).text)
                };
                let encoded = braced(format.raw(), list((0..format.channels).map(encode)));
                ("store", format!("{raw} texel = {encoded};\n{function}write(texel, {place});"))
            }
            _ => return Some(w.unsupported("this operation on a writable texture")),
        };
        Some(parameters.call(self, w, &format!("{verb}_{}", geometry(texture)), ty, &body))
    }

    fn decode(&mut self, w: &mut Writer, raw: Expr, format: Format, to: Scalar) -> Expr {
        let (value, from) = match format.normalized {
            true if format.channel.is_signed() => {
                (Expr::atom(format!("fmax({raw} / {}.0f, -1.0f)", format.scale())), Scalar::F32)
            }
            true => (Expr::atom(format!("{raw} / {}.0f", format.scale())), Scalar::F32),
            false => (self.bitcast_scalar(w, raw, format.raw().scalar, format.channel), format.channel),
        };
        self.convert(w, (value, Shape::scalar(from)), Shape::scalar(to))
    }

    fn encode(&mut self, w: &mut Writer, value: Operand, format: Format) -> Expr {
        if !format.normalized {
            let channel = self.convert(w, value, Shape::scalar(format.channel));
            return self.bitcast_scalar(w, channel, format.channel, format.raw().scalar);
        }
        let value = self.convert(w, value, Shape::scalar(Scalar::F32));
        let clamped = if format.channel.is_signed() {
            format!("fmin(fmax({value}, -1.0f), 1.0f)")
        } else {
            format!("__saturatef({value})")
        };
        Expr::atom(format!("{}(__float2int_rn({clamped} * {}.0f))", self.scalar(w, format.channel), format.scale()))
    }
}

/// The format attribute of the declaration that `texture` was read from. Where that is not in sight, the one that all
/// declarations of its type agree on; `None` if they do not.
fn declared_format<'m>(w: &Writer<'m>, texture: Value) -> Option<Option<&'m str>> {
    let (module, function) = (w.module, w.function());
    let format = |decorations: &'m Decorations| {
        decorations.attribute("format").or(decorations.attribute("vk_image_format")).and_then(|format| format.string(0))
    };
    let mut source = texture;
    loop {
        source = match function[source].op {
            Op::Load(base) | Op::Index { base, .. } => base,
            Op::Global(global) => return Some(format(&module.globals[global].decorations)),
            Op::Field { base, index } => {
                match format(&module.types.fields(function.ty(base))[index as usize].decorations) {
                    Some(format) => return Some(Some(format)),
                    None => break,
                }
            }
            _ => break,
        };
    }
    let holds = |mut ty: TypeId| {
        while let Type::Array { element, .. } = module.types[ty] {
            ty = element;
        }
        ty == function.ty(texture)
    };
    let globals = module.globals.values().map(|global| (global.ty, &global.decorations));
    let fields = module.types.structs.values().flat_map(|definition| &definition.fields);
    let parameters = module.entry_points.iter().flat_map(|entry| &module.functions[entry.function].parameters);
    let mut formats = globals
        .chain(fields.map(|field| (field.ty, &field.decorations)))
        .chain(parameters.map(|parameter| (parameter.ty, &parameter.decorations)))
        .filter(|&(ty, _)| holds(ty))
        .map(|(_, decorations)| format(decorations));
    let first = formats.next().flatten();
    formats.all(|format| format == first).then_some(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_are_read_from_their_names() {
        let format = |channel, channels, normalized| Some(Format { channel, channels, normalized });
        assert_eq!(Format::parse("rgba8"), format(Scalar::U8, 4, true));
        assert_eq!(Format::parse("rg16_snorm"), format(Scalar::I16, 2, true));
        assert_eq!(Format::parse("r16f"), format(Scalar::F16, 1, false));
        assert_eq!(Format::parse("r11f_g11f_b10f"), None);
    }
}
