//! Textures and samplers in a plan, and the coding of texels.

use serde::{Deserialize, Serialize};

use crate::{Number, Scalar};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Texture {
    pub shape: TextureShape,
    /// Texels at level 0; 1 along each axis that the shape lacks.
    pub size: [u32; 3],
    /// `Some` for an array, even of one.
    pub layers: Option<u32>,
    /// Mip levels: at least 1.
    pub levels: u32,
    pub format: TexelFormat,
    /// Whether kernels may write it. CUDA then binds a surface object, and otherwise a texture object.
    pub writable: bool,
    /// How it is sampled on CUDA and the CPU, with normalised coordinates.
    pub sampler: Sampler,
    /// Repeated to fill each level: one texel, or the whole of a texture with one level. Empty is all zeros.
    #[serde(with = "serde_bytes")]
    pub data: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum TextureShape {
    D1,
    D2,
    D3,
    Cube,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TexelFormat {
    pub channel: Channel,
    /// 1, 2 or 4.
    pub channels: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Channel {
    /// How it is stored: 8, 16 or 32 bits.
    pub scalar: Scalar,
    /// Whether an integer stands for a float in 0..1, or in -1..1 where it is signed.
    pub normalized: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sampler {
    pub filter: Filter,
    pub wrap: Wrap,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Filter {
    #[default]
    Linear,
    Nearest,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
}

impl Texture {
    /// Its 2D or 1D slices: array layers times cube faces.
    pub fn slices(&self) -> u32 {
        self.layers.unwrap_or(1).saturating_mul(if self.shape == TextureShape::Cube { 6 } else { 1 })
    }

    /// The size of a mip level, in texels.
    pub fn level_size(&self, level: u32) -> [u32; 3] {
        self.size.map(|side| side.checked_shr(level).unwrap_or(0).max(1))
    }

    /// A level's texels before the first frame, tightly packed: x fastest, then y, then z or the slice.
    pub fn level_bytes(&self, level: u32) -> Vec<u8> {
        let mut bytes = vec![0; self.level_byte_size(level) as usize];
        bytes.iter_mut().zip(self.data.iter().cycle()).for_each(|(to, from)| *to = *from);
        bytes
    }

    /// The texture as a shader of 32-bit `integer`s sees it. From a format of floats, CUDA gives it their bits.
    pub(crate) fn seen_as(&mut self, integer: Scalar) {
        if self.format.channel.is_float() {
            let Texture { format, data, .. } = self;
            let wide = |scalar| TexelFormat { channel: Channel { scalar, normalized: false }, ..*format };
            // The data may be one channel that repeats.
            let texels: Vec<u8> =
                data.iter().cycle().take(data.len().next_multiple_of(format.size())).copied().collect();
            (*data, *format) = (format.convert(&texels, wide(Scalar::Float)), wide(integer));
        }
    }

    pub fn byte_size(&self) -> u64 {
        (0..self.levels).map(|level| self.level_byte_size(level)).fold(0, u64::saturating_add)
    }

    pub fn level_byte_size(&self, level: u32) -> u64 {
        let row = u64::from(self.slices()) * self.format.size() as u64;
        self.level_size(level).into_iter().map(u64::from).fold(row, u64::saturating_mul)
    }
}

impl TexelFormat {
    pub const RGBA8: Self = Self { channel: Channel { scalar: Scalar::Uint8, normalized: true }, channels: 4 };

    /// Bytes in a texel.
    pub fn size(self) -> usize {
        self.channel.scalar.size() * self.channels as usize
    }

    /// The texel at the start of `bytes`. Channels that the format lacks are 0, and alpha is 1.
    pub fn decode(self, bytes: &[u8]) -> [f64; 4] {
        let mut texel = [0.0, 0.0, 0.0, 1.0];
        let channels = bytes.chunks(self.channel.scalar.size()).take(self.channels as usize);
        texel.iter_mut().zip(channels).for_each(|(value, bytes)| *value = self.channel.decode(bytes));
        texel
    }

    /// Stores a texel at the start of `bytes`.
    pub fn encode(self, texel: [f64; 4], bytes: &mut [u8]) {
        let channels = bytes.chunks_mut(self.channel.scalar.size()).take(self.channels as usize);
        channels.zip(texel).for_each(|(bytes, value)| self.channel.encode(value, bytes));
    }

    /// The same texels in another format.
    pub(crate) fn convert(self, bytes: &[u8], format: Self) -> Vec<u8> {
        let mut converted = vec![0; bytes.len() / self.size() * format.size()];
        let texels = bytes.chunks(self.size()).zip(converted.chunks_mut(format.size()));
        texels.for_each(|(from, to)| format.encode(self.decode(from), to));
        converted
    }

    /// Reads a name in either spelling: `RGBA16Float`, `R32Uint`, `RGBA8Unorm`, or `rgba16f`, `r32ui`, `rgba8`.
    pub fn parse(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let (channels, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        let (bits, kind) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let channels = match channels {
            "r" | "d" => 1,
            "rg" => 2,
            "rgba" => 4,
            _ => return None,
        };
        let kind = kind.trim_start_matches('_');
        let scalar = match (kind, bits) {
            ("f" | "float", "16") => Scalar::Half,
            ("f" | "float", "32") => Scalar::Float,
            ("" | "unorm" | "ui" | "uint", "8") => Scalar::Uint8,
            ("" | "unorm" | "ui" | "uint", "16") => Scalar::Uint16,
            ("ui" | "uint", "32") => Scalar::Uint32,
            ("snorm" | "i" | "sint", "8") => Scalar::Int8,
            ("snorm" | "i" | "sint", "16") => Scalar::Int16,
            ("i" | "sint", "32") => Scalar::Int32,
            _ => return None,
        };
        Some(Self { channel: Channel { scalar, normalized: matches!(kind, "" | "unorm" | "snorm") }, channels })
    }
}

impl Channel {
    /// Whether a kernel sees it as a float, so that it can be filtered.
    pub fn is_float(self) -> bool {
        self.normalized || self.scalar.is_float()
    }

    /// The value that a kernel sees in the channel at the start of `bytes`.
    fn decode(self, bytes: &[u8]) -> f64 {
        let stored = self.scalar.read(bytes).to_f64();
        self.scale().map_or(stored, |(low, one)| (stored / one).max(low))
    }

    /// Stores `value` in the channel at the start of `bytes`.
    pub(crate) fn encode(self, value: f64, bytes: &mut [u8]) {
        let stored = self.scale().map_or(value, |(low, one)| (value.clamp(low, 1.0) * one).round());
        self.scalar.write(Number::Double(stored), bytes);
    }

    /// For a normalised channel: its least value, and the integer that stands for 1.
    fn scale(self) -> Option<(f64, f64)> {
        let signed = matches!(self.scalar, Scalar::Int8 | Scalar::Int16);
        let one = u64::MAX >> (64 - 8 * self.scalar.size() + usize::from(signed));
        self.normalized.then_some((if signed { -1.0 } else { 0.0 }, one as f64))
    }
}
