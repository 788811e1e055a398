//! Textures, as CUDA's texture and surface objects treat them: the sampler is the texture's own, coordinates are
//! normalised, filter weights have eight fractional bits, and a texel outside reads as zero.
//!
//! Every instruction has the same inputs, at the positions given here, and four outputs.

use std::array::from_fn;

use slangpad_ir::primitive::{Level, TextureOp};
use slangpad_ir::{Literal, Scalar};
use slangpad_launch::{Filter, ReportKind, Texture, TextureShape, Wrap};

use super::access::Address;
use super::{Fault, Machine};
use crate::checker::Intent;
use crate::code::Inst;
use crate::memory::{self, Memory, Segment};

/// The high word of the handle.
pub const SEGMENT: usize = 0;
/// Four words, of which the layer is the last that the texture uses.
pub const COORDINATE: usize = 1;
pub const LEVEL: usize = 5;
/// Three words.
pub const OFFSET: usize = 6;
/// Four words to store.
pub const VALUE: usize = 9;
/// In place of a value: three words for each of two gradients.
pub const GRADIENTS: usize = 9;
pub const INPUTS: usize = 15;

type Texel = [f64; 4];

/// One mip level of one layer or cube face.
#[derive(Clone, Copy)]
struct Image<'a> {
    texture: &'a Texture,
    bytes: &'a Segment,
    size: [u32; 3],
    /// The index of its first texel in the segment.
    first: u32,
}

impl Machine {
    pub(super) fn texture(&mut self, memory: &Memory, inst: &Inst, op: TextureOp, scalar: Scalar) -> Result<(), Fault> {
        self.charge(if matches!(op, TextureOp::Sample { .. }) { 32 } else { 4 });
        for lane in self.lanes.active_lanes() {
            let inputs: [u32; INPUTS] = from_fn(|input| self.lanes.get(&inst.inputs[input..=input], lane) as u32);
            let texture = memory::resource_of(inputs[SEGMENT]).and_then(|id| memory.plan.texture(id));
            let Some((texture, bytes)) = texture.zip(memory.segment(inputs[SEGMENT])) else {
                return Err(self.fault(inst.span, lane, "used a texture that is not bound"));
            };
            let texel = match op {
                TextureOp::Size => {
                    let [width, height, depth] = texture.level_size(inputs[LEVEL]);
                    [width, height, depth, texture.layers.unwrap_or(1)].map(f64::from)
                }
                TextureOp::Levels => [texture.levels.into(); 4],
                TextureOp::Sample { level, .. } => sample(texture, bytes, level, &inputs),
                TextureOp::Gather { channel, .. } => gather(texture, bytes, channel.into(), &inputs),
                _ => {
                    let Some(offset) = locate(texture, bytes, &inputs) else {
                        self.report_texel(memory, inst, lane, texture, &inputs);
                        inst.outputs.iter().for_each(|&output| self.lanes.set(&[output], lane, 0));
                        continue;
                    };
                    if op == TextureOp::Store {
                        let address = Address { segment: inputs[SEGMENT], offset, width: 0, lane, span: inst.span };
                        let value = from_fn(|at| {
                            Literal::from_bits(fetched_as(texture, scalar), inputs[VALUE + at].into()).as_f64()
                        });
                        self.write_texel(memory, texture, address, value)?;
                        continue;
                    }
                    read_texel(texture, bytes, offset)
                }
            };
            let is_query = matches!(op, TextureOp::Size | TextureOp::Levels);
            let fetched = if is_query { scalar } else { fetched_as(texture, scalar) };
            for (&output, value) in inst.outputs.iter().zip(texel) {
                self.lanes.set(&[output], lane, Literal::from_f64(fetched, value).bits & scalar.mask());
            }
        }
        Ok(())
    }

    fn write_texel(&mut self, memory: &Memory, texture: &Texture, at: Address, texel: Texel) -> Result<(), Fault> {
        let (mut bytes, size) = ([0; 16], texture.format.size());
        texture.format.encode(texel, &mut bytes);
        for (word, offset) in bytes.as_chunks().0.iter().zip((at.offset..).step_by(4)).take(size.div_ceil(4)) {
            let address = Address { offset, width: size.min(4) as u32, ..at };
            self.access(memory, address, Intent::Write, Some(&|_| u32::from_le_bytes(*word)))?;
        }
        Ok(())
    }

    fn report_texel(&mut self, memory: &Memory, inst: &Inst, lane: usize, texture: &Texture, inputs: &[u32; INPUTS]) {
        let Some(checker) = &mut self.checker else { return };
        checker.report(ReportKind::OutOfBounds, inst.span, self.batch.thread(lane), || {
            let used = axes(texture) + usize::from(texture.layers.is_some());
            let at: Vec<i32> = inputs[COORDINATE..][..used].iter().map(|&word| word as i32).collect();
            let mut size = texture.level_size(inputs[LEVEL])[..axes(texture)].to_vec();
            size.extend(texture.layers);
            let name = memory.describe(inputs[SEGMENT]);
            format!("used texel {at:?} of level {} of {name}, whose size is {size:?}", inputs[LEVEL] as i32)
        });
    }
}

/// What the hardware moves where the program says `scalar`. It never converts between floats and integers, so a
/// program that disagrees with the texture's format sees the other's bits.
fn fetched_as(texture: &Texture, scalar: Scalar) -> Scalar {
    use slangpad_launch::Scalar::{Int8, Int16, Int32};
    match texture.format.channel {
        channel if channel.is_float() && scalar.is_float() => scalar,
        channel if channel.is_float() => Scalar::F32,
        channel if matches!(channel.scalar, Int8 | Int16 | Int32) => Scalar::I32,
        _ => Scalar::U32,
    }
}

/// The axes of one layer or cube face.
fn axes(texture: &Texture) -> usize {
    match texture.shape {
        TextureShape::D1 => 1,
        TextureShape::D2 | TextureShape::Cube => 2,
        TextureShape::D3 => 3,
    }
}

/// The byte offset of the texel at an integer coordinate.
fn locate(texture: &Texture, bytes: &Segment, inputs: &[u32; INPUTS]) -> Option<u32> {
    let axes = axes(texture);
    let at =
        from_fn(|axis| if axis < axes { inputs[COORDINATE + axis].wrapping_add(inputs[OFFSET + axis]) } else { 0 });
    let (level, slice) = (inputs[LEVEL], inputs[COORDINATE + axes]);
    let image =
        (level < texture.levels && slice < texture.slices()).then(|| Image::new(texture, bytes, level, slice))?;
    at.iter().zip(image.size).all(|(&at, side)| at < side).then(|| image.offset(at))
}

fn read_texel(texture: &Texture, bytes: &Segment, offset: u32) -> Texel {
    let (mut words, size) = ([[0; 4]; 4], texture.format.size() as u32);
    for (word, offset) in words.iter_mut().zip((offset..offset + size).step_by(4)) {
        *word = bytes.load(offset, size.min(4)).unwrap_or(0).to_le_bytes();
    }
    texture.format.decode(words.as_flattened())
}

impl<'a> Image<'a> {
    fn new(texture: &'a Texture, bytes: &'a Segment, level: u32, slice: u32) -> Self {
        let texels = |level| texture.level_size(level).into_iter().product::<u32>();
        let first = (0..level).map(texels).sum::<u32>() * texture.slices() + texels(level) * slice;
        Self { texture, bytes, size: texture.level_size(level), first }
    }

    fn offset(self, [x, y, z]: [u32; 3]) -> u32 {
        (self.first + (z * self.size[1] + y) * self.size[0] + x) * self.texture.format.size() as u32
    }

    /// The texel at a coordinate that may lie outside.
    fn wrapped(self, at: [i64; 3]) -> Texel {
        let repeats = self.texture.sampler.wrap == Wrap::Repeat && self.texture.shape != TextureShape::Cube;
        let wrap = |at: i64, side: i64| if repeats { at.rem_euclid(side) } else { at.clamp(0, side - 1) };
        let at = from_fn(|axis| wrap(at[axis], self.size[axis].into()) as u32);
        read_texel(self.texture, self.bytes, self.offset(at))
    }

    /// The first of the texels around a point, and the weight of the second along each axis.
    fn footprint(self, point: [f64; 3], inputs: &[u32; INPUTS], linear: bool) -> ([i64; 3], [f64; 3]) {
        let (mut corner, mut weights) = ([0; 3], [0.0; 3]);
        for axis in 0..axes(self.texture) {
            let at = point[axis] * f64::from(self.size[axis]) + f64::from(inputs[OFFSET + axis] as i32);
            let at = if linear { quantize(at - 0.5) } else { at.floor() };
            (corner[axis], weights[axis]) = (i64::from(at.floor() as i32), at - at.floor());
        }
        (corner, weights)
    }

    fn filtered(self, point: [f64; 3], inputs: &[u32; INPUTS], linear: bool) -> Texel {
        let (corner, weights) = self.footprint(point, inputs, linear);
        let mut sum = [0.0; 4];
        for neighbour in 0..1 << axes(self.texture) {
            let far = |axis: usize| neighbour >> axis & 1 == 1;
            let weight: f64 = (0..3).map(|axis| if far(axis) { weights[axis] } else { 1.0 - weights[axis] }).product();
            if weight > 0.0 {
                let texel = self.wrapped(from_fn(|axis| corner[axis] + i64::from(far(axis))));
                sum = from_fn(|channel| sum[channel] + weight * texel[channel]);
            }
        }
        sum
    }
}

fn quantize(value: f64) -> f64 {
    (value * 256.0).round() / 256.0
}

fn real(word: u32) -> f64 {
    f32::from_bits(word).into()
}

/// The layer or cube face that a sample falls in, and the point there.
fn project(texture: &Texture, inputs: &[u32; INPUTS]) -> (u32, [f64; 3]) {
    let coordinate: [f64; 4] = from_fn(|axis| real(inputs[COORDINATE + axis]));
    let layer = |axis: usize| (coordinate[axis].round_ties_even() as u32).min(texture.layers.unwrap_or(1) - 1);
    let [x, y, z, _] = coordinate;
    if texture.shape != TextureShape::Cube {
        return (layer(axes(texture)), [x, y, z]);
    }
    let (face, major, s, t) = match () {
        () if z.abs() >= x.abs().max(y.abs()) => (4, z, x * z.signum(), -y),
        () if y.abs() >= x.abs() => (2, y, x, z * y.signum()),
        () => (0, x, -z * x.signum(), -y),
    };
    let onto_face = |along: f64| if major == 0.0 { 0.5 } else { (along / major.abs() + 1.0) / 2.0 };
    (layer(3) * 6 + face + u32::from(major < 0.0), [onto_face(s), onto_face(t), 0.0])
}

fn sample(texture: &Texture, bytes: &Segment, level: Level, inputs: &[u32; INPUTS]) -> Texel {
    let length = |first: usize| {
        let along = |axis: usize| real(inputs[first + axis]) * f64::from(texture.size[axis]);
        (0..axes(texture)).map(|axis| along(axis) * along(axis)).sum::<f64>().sqrt()
    };
    let level = match level {
        Level::Explicit | Level::Bias => real(inputs[LEVEL]),
        Level::Gradient => libm::log2(length(GRADIENTS).max(length(GRADIENTS + 3))),
        Level::Implicit | Level::Zero => 0.0,
    };
    let linear = texture.sampler.filter == Filter::Linear && texture.format.channel.is_float();
    let level = if level > 0.0 { level.min((texture.levels - 1).into()) } else { 0.0 };
    let level = if linear { quantize(level) } else { level.round() };
    let (slice, point) = project(texture, inputs);
    let at = |level: f64| Image::new(texture, bytes, level as u32, slice).filtered(point, inputs, linear);
    let fine = at(level.floor());
    if level.fract() == 0.0 {
        return fine;
    }
    let coarse = at(level.ceil());
    from_fn(|channel| fine[channel] + (coarse[channel] - fine[channel]) * level.fract())
}

fn gather(texture: &Texture, bytes: &Segment, channel: usize, inputs: &[u32; INPUTS]) -> Texel {
    let (slice, point) = project(texture, inputs);
    let image = Image::new(texture, bytes, 0, slice);
    let ([x, y, z], _) = image.footprint(point, inputs, true);
    [[x, y + 1], [x + 1, y + 1], [x + 1, y], [x, y]].map(|[x, y]| image.wrapped([x, y, z])[channel % 4])
}

#[cfg(test)]
mod tests {
    use slangpad_launch::{Sampler, TexelFormat};

    use super::*;

    /// A texture whose texels count up from 0 through all its slices and levels.
    fn counting(shape: TextureShape, size: [u32; 3], levels: u32) -> (Texture, Segment) {
        let (format, sampler) = (TexelFormat::parse("r32f").unwrap(), Sampler::default());
        let texture = Texture { shape, size, layers: None, levels, format, writable: false, sampler, data: Vec::new() };
        let bytes: Vec<u8> = (0..texture.byte_size() / 4).flat_map(|texel| (texel as f32).to_le_bytes()).collect();
        (texture, Segment::new(&bytes))
    }

    fn inputs(point: [f32; 3], level: f32) -> [u32; INPUTS] {
        let mut inputs = [0; INPUTS];
        inputs[COORDINATE..][..3].copy_from_slice(&point.map(f32::to_bits));
        inputs[LEVEL] = level.to_bits();
        inputs
    }

    #[test]
    fn sampling_blends_neighbours_and_levels() {
        let (texture, bytes) = counting(TextureShape::D2, [2, 2, 1], 2);
        let at = |x, y, level| sample(&texture, &bytes, Level::Explicit, &inputs([x, y, 0.0], level))[0];
        assert_eq!([at(0.75, 0.25, 0.0), at(0.5, 0.5, 0.0), at(0.125, 0.25, 0.0)], [1.0, 1.5, 0.25]);
        assert_eq!([at(0.25, 0.25, 0.5), at(0.25, 0.25, 9.0), at(-1.25, 3.75, f32::NAN)], [2.0, 4.0, 3.0]);
        assert_eq!(gather(&texture, &bytes, 0, &inputs([0.5, 0.5, 0.0], 0.0)), [2.0, 3.0, 1.0, 0.0]);
    }

    #[test]
    fn a_direction_picks_its_cube_face() {
        let (texture, bytes) = counting(TextureShape::Cube, [1, 1, 1], 1);
        for face in 0..6 {
            let mut direction = [0.3; 3];
            direction[face / 2] = if face % 2 == 0 { 1.0 } else { -1.0 };
            assert_eq!(sample(&texture, &bytes, Level::Zero, &inputs(direction, 0.0))[0], face as f64);
        }
    }
}
