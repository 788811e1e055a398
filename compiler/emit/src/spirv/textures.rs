//! Image types, and the instructions that sample, read, write and measure them.

use slangpad_ir::primitive::{Level, TextureOp, TextureOperands};
use slangpad_ir::{Access, Global, Scalar, Texture, TextureShape, Type, TypeId, Value};
use slangpad_layout::image_format;
use slangpad_passes::shading::marks;
use spv::{Capability, Dim, ImageFormat, ImageOperands, Op, StorageClass};

use super::assembly::{Id, Operand, operands};
use super::generator::Generator;
use super::operators::by_kind;
use super::places::{Place, Slot};
use super::types::Layout;
use crate::shading::{has_levels, rank, texel, texel_scalar, texture_operands};

const OPERAND_NAMES: &[&str] = &["Bias", "Lod", "Grad", "ConstOffset", "Offset", "ConstOffsets", "Sample", "MinLod"];

/// The optional operands of an image instruction. They must be added in the order of their bits.
#[derive(Default)]
struct Extras {
    mask: u32,
    ids: Vec<Id>,
}

impl Extras {
    fn add(&mut self, kind: ImageOperands, id: Id) {
        self.mask |= kind.bits();
        self.ids.push(id);
    }

    fn after(self, mut operands: Vec<Operand>) -> Vec<Operand> {
        if self.mask != 0 {
            operands.extend(operands![Operand::Mask(self.mask, OPERAND_NAMES); self.ids]);
        }
        operands
    }
}

impl Generator<'_> {
    pub(super) fn image_format(&mut self, global: &Global, texture: Texture) -> ImageFormat {
        use ImageFormat::*;
        let is_given = global.decorations.has("format");
        let name = image_format(&self.module.types, &global.decorations, texture);
        // As in `slangc`'s SPIR-V, an image of any format may be bound where the texels are plain `float`, and
        // in a heap.
        let is_open = name.as_ref().is_some_and(|name| name.ends_with("32f"))
            || global.decorations.has(marks::HEAP)
            || self.storage.0.unknown_image_formats;
        let Some(name) = name.filter(|_| is_given || !is_open) else { return Unknown };
        // A format whose numbers are of another kind than the texel's is left to the image that is bound.
        let scalar = texel_scalar(&self.module.types, texture);
        let kind = if name.ends_with("ui") {
            Scalar::U32
        } else if name.ends_with('i') {
            Scalar::I32
        } else {
            Scalar::F32
        };
        let fits = by_kind(scalar, [Scalar::F32, Scalar::I32, Scalar::U32, Scalar::U32]) == kind
            && name.contains("64") == (scalar.bits() == 64);
        let name = name.replace('_', "");
        let mut formats = (0..).map_while(ImageFormat::from_u32);
        let format =
            formats.find(|format| fits && format!("{format:?}").eq_ignore_ascii_case(&name)).unwrap_or(Unknown);
        let always_there = [
            Unknown, Rgba32f, Rgba16f, R32f, Rgba8, Rgba8Snorm, Rgba32i, Rgba16i, Rgba8i, R32i, Rgba32ui, Rgba16ui,
            Rgba8ui, R32ui, R64i, R64ui,
        ];
        if !always_there.contains(&format) {
            self.require(Capability::StorageImageExtendedFormats);
        }
        format
    }

    pub(super) fn image_type(&mut self, texture: Texture, layout: Layout) -> Id {
        use Capability::*;
        let (scalar, is_storage) = (texel_scalar(&self.module.types, texture), texture.access != Access::Read);
        let (dim, capabilities) = match texture.shape {
            TextureShape::D1 => (Dim::Dim1D, [Sampled1D, Image1D]),
            TextureShape::D2 if texture.multisample => (Dim::Dim2D, [Shader, StorageImageMultisample]),
            TextureShape::D2 => (Dim::Dim2D, [Shader; 2]),
            TextureShape::D3 => (Dim::Dim3D, [Shader; 2]),
            TextureShape::Cube if texture.array => (Dim::DimCube, [SampledCubeArray, ImageCubeArray]),
            TextureShape::Cube => (Dim::DimCube, [Shader; 2]),
            TextureShape::Buffer => (Dim::DimBuffer, [SampledBuffer, ImageBuffer]),
            TextureShape::Subpass => (Dim::DimSubpassData, [InputAttachment; 2]),
        };
        self.require(capabilities[usize::from(is_storage)]);
        if is_storage && texture.multisample && texture.array {
            self.require(ImageMSArray);
        }
        if scalar.bits() == 64 {
            self.require(Int64ImageEXT);
        }
        let format = if let Layout::Image(format) = layout { format } else { ImageFormat::Unknown };
        let usage = if is_storage || texture.shape == TextureShape::Subpass { 2 } else { 1 };
        let [depth, array, multisample] = [texture.shadow, texture.array, texture.multisample].map(u32::from);
        let component = self.numeric(scalar, 1);
        self.declare_type(Op::TypeImage, operands![component, dim, depth, array, multisample, usage, format])
    }

    /// The image without a sampler, and its format.
    fn image(&mut self, handle: Value, texture: Texture) -> (Id, Layout) {
        if let Slot::Combined(alone, _) = self.slot(handle) {
            return (self.value(alone), Layout::Plain);
        }
        let (place, loaded) = (self.place(handle), self.value(handle));
        if !texture.combined {
            return (loaded, place.layout);
        }
        let ty = self.image_type(texture, place.layout);
        let image = self.compute(Op::Image, ty, operands![loaded]);
        (self.mark_non_uniform(image, place.non_uniform), place.layout)
    }

    fn sampled_image(&mut self, named: &TextureOperands<Value>) -> Id {
        let (texture, sampler) = match (self.slot(named.texture), named.sampler) {
            (Slot::Combined(texture, sampler), _) => (texture, sampler),
            (_, Some(sampler)) => (named.texture, sampler),
            _ => return self.value(named.texture),
        };
        let [image, state] = [texture, sampler].map(|handle| self.value(handle));
        let image_type = self.plain(self.ty(texture));
        let ty = self.declare_type(Op::TypeSampledImage, operands![image_type]);
        let sampled = self.compute(Op::SampledImage, ty, operands![image, state]);
        let varies = [texture, sampler].into_iter().any(|handle| self.place(handle).non_uniform);
        self.mark_non_uniform(sampled, varies)
    }

    pub(super) fn texture(&mut self, op: TextureOp, arguments: &[Value], ty: TypeId) -> Option<Slot> {
        let Some((texture, named)) = texture_operands(&self.module.types, self.body.function, op, arguments) else {
            return self.unsupported("this operation on a texture");
        };
        let id = match op {
            TextureOp::Sample { level, .. } => self.sample(level, texture, &named, ty)?,
            TextureOp::Gather { channel, .. } => self.gather(channel, texture, &named, ty)?,
            TextureOp::LevelOfDetail { clamped } => {
                self.require(Capability::ImageQuery);
                self.require_derivatives();
                let (coordinate, pair) = (self.value_as(named.coordinate?, Scalar::F32), self.numeric(Scalar::F32, 2));
                let (image, result) = (self.sampled_image(&named), self.plain(ty));
                let levels = self.compute(Op::ImageQueryLod, pair, operands![image, coordinate]);
                self.compute(Op::CompositeExtract, result, operands![levels, u32::from(!clamped)])
            }
            TextureOp::Load => self.read(texture, &named, ty)?,
            TextureOp::Store => return self.write(texture, &named).and(None),
            TextureOp::Texel => {
                let (image, coordinate, sample) = (
                    self.pointer_to(named.texture),
                    self.value(named.coordinate?),
                    named.level.filter(|_| texture.multisample),
                );
                let sample = match sample {
                    Some(sample) => self.value(sample),
                    None => self.u32(0),
                };
                let place = self.place(named.texture);
                if !matches!(
                    place.layout,
                    Layout::Image(
                        ImageFormat::R32f
                            | ImageFormat::R32i
                            | ImageFormat::R32ui
                            | ImageFormat::R64i
                            | ImageFormat::R64ui
                    )
                ) {
                    return self.unsupported(
                        "an atomic operation on a texture whose format is not one channel of 32 or 64 bits",
                    );
                }
                let component = self.plain(ty);
                let pointer = self.pointer_type(StorageClass::Image, component);
                let texel = self.compute(Op::ImageTexelPointer, pointer, operands![image, coordinate, sample]);
                return Some(Slot::Place(Place::new(
                    self.mark_non_uniform(texel, place.non_uniform),
                    StorageClass::Image,
                )));
            }
            TextureOp::Size => self.size(texture, &named),
            TextureOp::Levels if has_levels(texture) => self.query(Op::ImageQueryLevels, texture, &named, 1, None),
            TextureOp::Samples if texture.multisample => self.query(Op::ImageQuerySamples, texture, &named, 1, None),
            TextureOp::Levels | TextureOp::Samples => self.u32(1),
        };
        Some(Slot::Value(id))
    }

    fn sample(&mut self, level: Level, texture: Texture, named: &TextureOperands<Value>, ty: TypeId) -> Option<Id> {
        let [coordinate, reference, given, clamp] = [named.coordinate, named.reference, named.level, named.clamp]
            .map(|operand| operand.map(|operand| self.value_as(operand, Scalar::F32)));
        let is_implicit = matches!(level, Level::Implicit | Level::Bias);
        if is_implicit {
            self.require_derivatives();
        }
        let mut extras = Extras::default();
        match named.gradients {
            Some((x, y)) => [x, y].into_iter().for_each(|it| extras.add(ImageOperands::GRAD, self.value(it))),
            None if is_implicit => given.into_iter().for_each(|bias| extras.add(ImageOperands::BIAS, bias)),
            None => extras.add(ImageOperands::LOD, given.unwrap_or_else(|| self.number((Scalar::F32, 1), 0.0))),
        }
        if let Some(offset) = named.offset.map(|offset| self.value(offset)) {
            if !self.constants.contains(&offset) {
                return self.unsupported("sampling with an offset that is not constant");
            }
            extras.add(ImageOperands::CONST_OFFSET, offset);
        }
        if let Some(clamp) = clamp {
            self.require(Capability::MinLod);
            extras.add(ImageOperands::MIN_LOD, clamp);
        }
        let (op, len) = match (reference, is_implicit) {
            (None, true) => (Op::ImageSampleImplicitLod, 4),
            (None, false) => (Op::ImageSampleExplicitLod, 4),
            (Some(_), true) => (Op::ImageSampleDrefImplicitLod, 1),
            (Some(_), false) => (Op::ImageSampleDrefExplicitLod, 1),
        };
        let operands = operands![self.sampled_image(named), coordinate?; reference];
        Some(self.texel(op, extras.after(operands), texture, len, ty))
    }

    fn gather(&mut self, channel: u8, texture: Texture, named: &TextureOperands<Value>, ty: TypeId) -> Option<Id> {
        let mut extras = Extras::default();
        match named.offset.map(|offset| self.value(offset)) {
            Some(offset) if self.constants.contains(&offset) => extras.add(ImageOperands::CONST_OFFSET, offset),
            Some(offset) => {
                self.require(Capability::ImageGatherExtended);
                extras.add(ImageOperands::OFFSET, offset);
            }
            None => {}
        }
        let (op, last) = match named.reference {
            Some(_) if channel > 0 => return self.unsupported("comparing any channel but the first"),
            Some(reference) => (Op::ImageDrefGather, self.value_as(reference, Scalar::F32)),
            None => (Op::ImageGather, self.u32(channel.into())),
        };
        let coordinate = self.value_as(named.coordinate?, Scalar::F32);
        let operands = operands![self.sampled_image(named), coordinate, last];
        Some(self.texel(op, extras.after(operands), texture, 4, ty))
    }

    /// Runs an instruction that gives `len` components of the image's type, and narrows them to a `ty`.
    fn texel(&mut self, op: Op, operands: Vec<Operand>, texture: Texture, len: u32, ty: TypeId) -> Id {
        let (scalar, (wanted, kept)) = (texel_scalar(&self.module.types, texture), self.shape(ty));
        if self.scalar_of(ty).is_none() || matches!(self.module.types[ty], Type::Matrix { .. }) {
            return self.unsupported("a texel that is not a scalar or a vector");
        }
        let (whole, narrow) = (self.numeric(scalar, len), self.numeric(scalar, kept));
        let mut texel = self.compute(op, whole, operands);
        if kept < len {
            texel = match kept {
                1 => self.compute(Op::CompositeExtract, narrow, operands![texel, 0]),
                _ => self.compute(Op::VectorShuffle, narrow, operands![texel, texel; 0..kept]),
            };
        }
        self.convert(texel, (scalar, kept), wanted)
    }

    /// The operands that name one texel: the image and the coordinate, then the level or the sample.
    fn address(
        &mut self,
        texture: Texture,
        named: &TextureOperands<Value>,
        formatless: Capability,
    ) -> Option<(Vec<Operand>, Extras)> {
        let mut coordinate = self.value_as(named.coordinate?, Scalar::I32);
        if let Some(offset) = named.offset {
            let (mut offset, len) = (self.value_as(offset, Scalar::I32), self.shape(self.ty(named.coordinate?)).1);
            let ty = self.numeric(Scalar::I32, len);
            if texture.array {
                let layer = self.number((Scalar::I32, 1), 0.0);
                offset = self.composite(ty, vec![offset, layer], false);
            }
            coordinate = self.compute(Op::IAdd, ty, operands![coordinate, offset]);
        }
        let mut extras = Extras::default();
        if let Some(level) = named.level.filter(|_| has_levels(texture) || texture.multisample) {
            extras.add(if texture.multisample { ImageOperands::SAMPLE } else { ImageOperands::LOD }, self.value(level));
        }
        let (image, layout) = self.image(named.texture, texture);
        if layout == Layout::Image(ImageFormat::Unknown) {
            self.require(formatless);
        }
        Some((operands![image, coordinate], extras))
    }

    fn read(&mut self, texture: Texture, named: &TextureOperands<Value>, ty: TypeId) -> Option<Id> {
        let (operands, extras) = self.address(texture, named, Capability::StorageImageReadWithoutFormat)?;
        let op = if texture.access == Access::Read { Op::ImageFetch } else { Op::ImageRead };
        Some(self.texel(op, extras.after(operands), texture, 4, ty))
    }

    fn write(&mut self, texture: Texture, named: &TextureOperands<Value>) -> Option<()> {
        let (mut operands, extras) = self.address(texture, named, Capability::StorageImageWriteWithoutFormat)?;
        let (scalar, len) = (texel_scalar(&self.module.types, texture), texel(&self.module.types, texture).1);
        let mut value = self.value_as(named.value?, scalar);
        if len < 4 {
            let (zero, whole) = (self.number((scalar, 1), 0.0), self.numeric(scalar, 4));
            value = self.composite(whole, [value].into_iter().chain((len..4).map(|_| zero)).collect(), false);
        }
        operands.push(value.into());
        self.perform(Op::ImageWrite, extras.after(operands));
        Some(())
    }

    /// `arguments` are the input attachment and, if it is multisampled, the sample.
    pub(super) fn read_subpass(&mut self, arguments: &[Value], ty: TypeId) -> Id {
        let Type::Texture(texture) = self.module.types[self.ty(arguments[0])] else {
            return self.unsupported("this input attachment");
        };
        let mut extras = Extras::default();
        arguments[1..].iter().for_each(|&sample| extras.add(ImageOperands::SAMPLE, self.value(sample)));
        let operands = operands![self.value(arguments[0]), self.number((Scalar::I32, 2), 0.0)];
        self.texel(Op::ImageRead, extras.after(operands), texture, 4, ty)
    }

    fn query(&mut self, op: Op, texture: Texture, named: &TextureOperands<Value>, len: u32, level: Option<Id>) -> Id {
        self.require(Capability::ImageQuery);
        let (image, ty) = (self.image(named.texture, texture).0, self.numeric(Scalar::U32, len));
        self.compute(op, ty, operands![image; level])
    }

    /// Width, height, depth and layers.
    fn size(&mut self, texture: Texture, named: &TextureOperands<Value>) -> Id {
        let (rank, level) =
            (rank(texture) as u32, named.level.filter(|_| has_levels(texture)).map(|it| self.value(it)));
        let len = rank + u32::from(texture.array);
        let op = if level.is_some() { Op::ImageQuerySizeLod } else { Op::ImageQuerySize };
        let (size, one, ty) = (self.query(op, texture, named, len, level), self.u32(1), self.numeric(Scalar::U32, 4));
        let padded = self.composite(ty, [size].into_iter().chain((len..4).map(|_| one)).collect(), false);
        if !texture.array {
            return padded;
        }
        let lanes = (0..3).map(|axis| if axis < rank { axis } else { 3 }).chain([rank]);
        self.compute(Op::VectorShuffle, ty, operands![padded, padded; lanes])
    }
}
