//! Sampling, loading, storing and measuring textures. The texture's type gives its shape; typed buffers count as one.

use super::row::{Effects, Kind, Row, row};
use super::spelling::{C, EVERYWHERE, GLSL, HLSL, INTERPRETER, Spelling, by_back_end};

/// How a sample chooses its mip level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    /// From screen-space derivatives; level 0 where there are none.
    Implicit,
    /// As `Implicit`, plus a `float` operand.
    Bias,
    /// A `float` operand.
    Explicit,
    /// Level 0.
    Zero,
    /// From two operands, the derivatives of the coordinate along x and y.
    Gradient,
}

/// The first operand is the texture; [`TextureOp::operands`] names the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureOp {
    /// A filtered texel, or with `compare` the `float` result of a depth test against `reference`.
    Sample { level: Level, compare: bool },
    /// One channel of the four texels around the coordinate, as a 4-vector; with `compare`, their depth tests.
    Gather { channel: u8, compare: bool },
    /// The `float` mip level that a sample would use. The coordinate has no layer.
    LevelOfDetail { clamped: bool },
    /// The texel at an integer coordinate. `level` is an `int`: the mip level, the sample of a multisampled texture, or
    /// 0 for a texture that has neither.
    Load,
    /// Writes `value` at an integer coordinate. `level` is as for `Load`.
    Store,
    /// The place of the texel at an integer coordinate. Only an atomic operation uses it. `level`, if given, is as for `Load`.
    Texel,
    /// A `uint4` for the mip `level` (0 without mips): width, height, depth and layers, with 1 for those it lacks.
    Size,
    /// A `uint`: how many mip levels it has.
    Levels,
    /// A `uint`: how many samples a multisampled texture has.
    Samples,
}

/// The operands of a [`TextureOp`], by name. They are stored in the order of these fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureOperands<V> {
    pub texture: V,
    /// Absent if the texture is combined with its sampler.
    pub sampler: Option<V>,
    /// The layer of an array texture is its last component. With one component it is a scalar.
    pub coordinate: Option<V>,
    pub reference: Option<V>,
    /// The level, the bias or the sample.
    pub level: Option<V>,
    pub gradients: Option<(V, V)>,
    pub value: Option<V>,
    /// A constant number of texels to move by.
    pub offset: Option<V>,
    /// The lowest level that may be used.
    pub clamp: Option<V>,
}

impl TextureOp {
    /// Names the operands of an instruction. `combined` says that the texture carries its own sampler.
    pub fn operands<V: Copy>(self, combined: bool, operands: &[V]) -> Option<TextureOperands<V>> {
        let (filters, compares, level) = match self {
            Self::Sample { level, compare } => (true, compare, level),
            Self::Gather { compare, .. } => (true, compare, Level::Zero),
            Self::LevelOfDetail { .. } => (true, false, Level::Implicit),
            Self::Load | Self::Store | Self::Size | Self::Texel => (false, false, Level::Explicit),
            Self::Levels | Self::Samples => (false, false, Level::Zero),
        };
        let mut rest = operands.iter().copied();
        let mut take = |present: bool| if present { rest.next() } else { None };
        Some(TextureOperands {
            texture: take(true)?,
            sampler: take(filters && !combined),
            coordinate: take(!matches!(self, Self::Size | Self::Levels | Self::Samples)),
            reference: take(compares),
            level: take(matches!(level, Level::Bias | Level::Explicit)),
            gradients: take(level == Level::Gradient).zip(take(level == Level::Gradient)),
            value: take(self == Self::Store),
            offset: take(true),
            clamp: take(true),
        })
    }
}

const OWN: &[Spelling] = &[by_back_end(EVERYWHERE)];
/// CUDA's texture objects do not compare depths.
const SHADING_ONLY: &[Spelling] = &[by_back_end(!(C | INTERPRETER))];

const fn sample(name: &'static str, level: Level, compare: bool) -> Row {
    let effects = if matches!(level, Level::Implicit | Level::Bias) { Effects::Convergent } else { Effects::Reads };
    row(name, Kind::Texture(TextureOp::Sample { level, compare }), effects, if compare { SHADING_ONLY } else { OWN })
}

const fn gather(name: &'static str, channel: u8, compare: bool) -> Row {
    let spellings = if compare { SHADING_ONLY } else { OWN };
    row(name, Kind::Texture(TextureOp::Gather { channel, compare }), Effects::Reads, spellings)
}

const fn level_of_detail(name: &'static str, clamped: bool) -> Row {
    const SPELLINGS: &[Spelling] = &[by_back_end(HLSL | GLSL)];
    row(name, Kind::Texture(TextureOp::LevelOfDetail { clamped }), Effects::Convergent, SPELLINGS)
}

pub(super) const ROWS: &[Row] = &[
    sample("texture_sample", Level::Implicit, false),
    sample("texture_sample_bias", Level::Bias, false),
    sample("texture_sample_level", Level::Explicit, false),
    sample("texture_sample_gradient", Level::Gradient, false),
    sample("texture_compare", Level::Implicit, true),
    sample("texture_compare_bias", Level::Bias, true),
    sample("texture_compare_level", Level::Explicit, true),
    sample("texture_compare_zero", Level::Zero, true),
    sample("texture_compare_gradient", Level::Gradient, true),
    gather("texture_gather_red", 0, false),
    gather("texture_gather_green", 1, false),
    gather("texture_gather_blue", 2, false),
    gather("texture_gather_alpha", 3, false),
    gather("texture_gather_compare_red", 0, true),
    gather("texture_gather_compare_green", 1, true),
    gather("texture_gather_compare_blue", 2, true),
    gather("texture_gather_compare_alpha", 3, true),
    level_of_detail("texture_lod", true),
    level_of_detail("texture_lod_unclamped", false),
    row("texture_load", Kind::Texture(TextureOp::Load), Effects::Reads, OWN),
    row("texture_store", Kind::Texture(TextureOp::Store), Effects::Writes, OWN),
    row("texture_texel", Kind::Texture(TextureOp::Texel), Effects::Pure, &[by_back_end(HLSL | GLSL)]),
    row("texture_size", Kind::Texture(TextureOp::Size), Effects::Pure, OWN),
    row("texture_levels", Kind::Texture(TextureOp::Levels), Effects::Pure, OWN),
    row("texture_samples", Kind::Texture(TextureOp::Samples), Effects::Pure, SHADING_ONLY),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_combined_texture_has_no_sampler_operand() {
        let op = TextureOp::Sample { level: Level::Gradient, compare: false };
        let named = op.operands(true, &["t", "uv", "dx", "dy", "offset"]).unwrap();
        assert_eq!((named.sampler, named.coordinate), (None, Some("uv")));
        assert_eq!((named.gradients, named.offset, named.clamp), (Some(("dx", "dy")), Some("offset"), None));
    }
}
