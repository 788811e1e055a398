//! Gives a value to each parameter that no `//TEST_INPUT:` line has set.

use slangpad_ir::{self as ir, Access, Attribute, BufferKind, Decorations, StructKind, Type};
use slangpad_source::Diagnostic;

use super::scene::{BOARD_SIDE, chequerboard};
use super::{Builder, Built, Cursor};
use crate::{
    Adjustable, Asset, BufferSetting, Fill, Input, InputSource, Number, Output, Pattern, ResourceKind, Sampler,
    TexelFormat,
};

const CANVAS: [u32; 2] = [512, 512];
/// The texture of the `rendering` module.
const OUTPUT_TEXTURE: &str = "outputTexture";
/// A buffer has an element for each thread, but no fewer than this, and no more bytes than that.
const LEAST_ELEMENTS: u32 = 64;
const MOST_BYTES: u32 = 16 << 20;
/// The side of a texture that is not a picture.
const TEXTURE_SIDE: u32 = 16;

impl<'a> Builder<'a> {
    pub(super) fn complete(&mut self, at: &Cursor, decorations: &Decorations) -> Built {
        let at = &self.contents(at)?;
        let types = &self.module.types;
        match self.shapes.types[at.part.ty] {
            Type::Array { element, len: None } => {
                let size = self.bound(at).map_or(0, |id| self.plan.resources[id.index()].kind.size() as u32);
                (0..(size / self.shapes.stride(element).max(1)).max(1)).try_for_each(|index| {
                    let element = self.unsized_element(at, index)?;
                    self.complete(&element, decorations)
                })
            }
            Type::Struct(id) if types[id].kind != StructKind::Existential => {
                (0..).zip(&types[id].fields).try_for_each(|(index, field)| {
                    let Some(mut member) = self.member(at, index) else { return Ok(()) };
                    if types[id].kind == StructKind::Block {
                        member.name.clone_from(&field.name);
                    }
                    self.complete(&member, &field.decorations)
                })
            }
            Type::Array { element, len: Some(len) } if self.holds_handle(element) => {
                (0..len.min(self.shapes.size(at.part.ty))).try_for_each(|index| match self.member(at, index) {
                    Some(member) => self.complete(&member, decorations),
                    None => Ok(()),
                })
            }
            _ if self.bound(at).is_some() => Ok(()),
            Type::Pointer { .. } if self.is_test => Ok(()),
            Type::Buffer { .. } if let Some(view) = playground(decorations, "VIEW_OF") => {
                self.bind_view(at, view.string(0).unwrap_or_default())
            }
            Type::Buffer { .. } | Type::Pointer { .. } => self.buffer(at, decorations),
            Type::Texture(ty) => self.texture(at, ty, decorations),
            Type::Sampler { .. } if self.plan.resources.iter().any(|resource| resource.name == at.name) => Ok(()),
            Type::Sampler { .. } => self.add(&at.name, ResourceKind::Sampler(Sampler::default())).map(drop),
            Type::Opaque(_) | Type::String => Ok(()),
            _ => self.uniform(at, decorations),
        }
    }

    fn buffer(&mut self, at: &Cursor, decorations: &Decorations) -> Built {
        let element = self.shapes.element(self.element_type(at));
        let stride = self.shapes.stride(self.element_type(at)).max(1);
        let (kind, access) = match self.shapes.types[at.part.ty] {
            Type::Buffer { kind, access, .. } => (kind, access),
            _ => (BufferKind::Structured, Access::ReadWrite),
        };
        let mut data = Vec::new();
        let BufferSetting { count, pattern } = if let Some(zeros) = playground(decorations, "ZEROS") {
            BufferSetting { count: self.count(zeros, 0)?, pattern: Pattern::Zeros }
        } else if let Some(random) = playground(decorations, "RAND") {
            let seed = self.plan.resources.len() as u32;
            BufferSetting { count: self.count(random, 0)?, pattern: Pattern::Random { seed } }
        } else if let Some(file) = playground(decorations, "DATA") {
            data = self.asset(file, false).map(|asset| asset.bytes.clone()).unwrap_or_default();
            BufferSetting { count: data.len().div_ceil(stride as usize) as u32, pattern: Pattern::Zeros }
        } else {
            let count = self.default_threads().max(LEAST_ELEMENTS).min((MOST_BYTES / stride).max(1));
            let default = BufferSetting { count, pattern: Pattern::Zeros };
            let setting = self.settings.buffers.get(&at.name).copied().unwrap_or(default);
            self.plan.adjustable.push(Adjustable::Buffer { name: at.name.clone(), element: element.clone(), setting });
            setting
        };
        let is_chosen = !data.is_empty() || pattern != Pattern::Zeros;
        self.plan.forged_handles |= is_chosen && self.holds_handle(self.element_type(at));
        let counter = if kind == BufferKind::Consume { count } else { 0 };
        let id = self.bind_buffer(at, u64::from(count) * u64::from(stride), counter)?;
        let fill = (pattern != Pattern::Zeros).then(|| Fill { pattern, element: element.clone() });
        self.edit(id, |buffer| (buffer.data, buffer.fill) = (data, fill));
        if access != Access::Read && !self.is_test {
            self.plan.outputs.push(Output { buffer: id, element, shown: None });
        }
        Ok(())
    }

    fn texture(&mut self, at: &Cursor, ty: ir::Texture, decorations: &Decorations) -> Built {
        let is_picture = ty.shape == ir::TextureShape::D2 && !ty.array && ty.access != Access::Read && !self.is_test;
        let takes_colors =
            ty.access == Access::Read && self.module.types.scalar_of(ty.element).is_some_and(ir::Scalar::is_float);
        let mut pixels = None;
        let size = if let Some(black) = playground(decorations, "BLACK") {
            [self.count(black, 0)?, self.count(black, 1)?, 1]
        } else if let Some(black) = playground(decorations, "BLACK_3D") {
            [self.count(black, 0)?, self.count(black, 1)?, self.count(black, 2)?]
        } else if let Some(image) = playground(decorations, "URL") {
            let (asset, blank) = (self.asset(image, true), [1, 1]);
            let [width, height] = asset.and_then(|asset| asset.size).unwrap_or(blank);
            if asset.is_some_and(|asset| asset.bytes.len() as u64 / 4 != u64::from(width) * u64::from(height)) {
                return Err(self.error(format!("the image for `{}` is not {width} by {height} RGBA pixels", at.name)));
            }
            pixels = Some(asset.map(|asset| asset.bytes.clone()).unwrap_or_default());
            [width, height, 1]
        } else if let Some(screen) = playground(decorations, "BLACK_SCREEN") {
            self.canvas([0, 1].map(|axis| screen.float(axis).unwrap_or(1.0)))
        } else if is_picture {
            self.canvas([1.0; 2])
        } else if self.is_drawing && takes_colors && matches!(ty.shape, ir::TextureShape::D2 | ir::TextureShape::Cube) {
            pixels = Some(chequerboard());
            [BOARD_SIDE, BOARD_SIDE, 1]
        } else {
            [TEXTURE_SIDE; 3]
        };
        let mut texture = self.blank_texture(ty, decorations, size)?;
        match pixels {
            Some(pixels) if texture.writable => texture.data = TexelFormat::RGBA8.convert(&pixels, texture.format),
            Some(pixels) => (texture.format, texture.data) = (TexelFormat::RGBA8, pixels),
            None => {}
        }
        let is_shown = is_picture && texture.format.channel.is_float();
        let id = self.bind_texture(at, texture)?;
        if is_shown && (self.plan.image.is_none() || at.name == OUTPUT_TEXTURE) {
            self.plan.image = Some(id);
        }
        Ok(())
    }

    fn uniform(&mut self, at: &Cursor, decorations: &Decorations) -> Built {
        let (name, element) = (at.name.clone(), self.shapes.element(at.part.ty));
        let is_guessed = self.is_drawing && !self.is_test;
        let source = input_source(decorations);
        if let Some(source) = source.or_else(|| is_guessed.then(|| self.implied_input(at, &element))?) {
            if element.scalar.is_none() {
                return Err(self.error(format!("`{name}` must be a scalar or a vector to take this input")));
            }
            self.plan.inputs.push(Input {
                name,
                source,
                buffer: at.buffer,
                offset: at.part.offset,
                columns: element.columns,
            });
        } else if !self.is_test && element.stride == self.shapes.stride(at.part.ty) {
            if is_guessed {
                self.write_visible_default(at, &element);
            }
            for (column, &value) in element.columns.iter().zip(self.settings.uniforms.get(&name).into_iter().flatten())
            {
                self.write(at.buffer, at.part.offset + column.offset, column.scalar, Number::Double(value));
            }
            let data = self.plan.buffer(at.buffer).and_then(|buffer| buffer.data.get(at.part.offset as usize..));
            let bytes = |offset: u32| data.and_then(|data| data.get(offset as usize..)).unwrap_or_default();
            let values =
                element.columns.iter().map(|column| column.scalar.read(bytes(column.offset)).to_f64()).collect();
            self.plan.adjustable.push(Adjustable::Uniform { name, element, values });
        }
        Ok(())
    }

    /// The size of the canvas, scaled.
    pub(super) fn canvas(&mut self, scale: [f64; 2]) -> [u32; 3] {
        let canvas = self.settings.canvas.unwrap_or(CANVAS);
        self.offer(Adjustable::Canvas(canvas));
        let [width, height] = [0, 1].map(|axis| ((f64::from(canvas[axis]) * scale[axis]) as u32).max(1));
        [width, height, 1]
    }

    fn asset(&mut self, attribute: &Attribute, image: bool) -> Option<&'a Asset> {
        let url = attribute.string(0).unwrap_or_default();
        let asset = self.settings.assets.get(url);
        self.offer(Adjustable::Asset { url: url.into(), image, supplied: asset.is_some() });
        asset
    }

    pub(super) fn offer(&mut self, adjustable: Adjustable) {
        if !self.plan.adjustable.contains(&adjustable) {
            self.plan.adjustable.push(adjustable);
        }
    }

    /// An argument of an attribute that counts something.
    pub(super) fn count(&self, attribute: &Attribute, index: usize) -> Built<u32> {
        attribute.int(index).and_then(|count| u32::try_from(count).ok()).ok_or_else(|| Diagnostic {
            span: attribute.span.or(self.span),
            ..self.error(format!("argument {} must be a whole number that is not negative", index + 1))
        })
    }
}

/// The attribute `[playground::NAME]`.
pub(super) fn playground<'d>(decorations: &'d Decorations, name: &str) -> Option<&'d Attribute> {
    decorations.attributes.iter().find(|attribute| attribute.name.strip_prefix("playground_") == Some(name))
}

fn input_source(decorations: &Decorations) -> Option<InputSource> {
    decorations.attributes.iter().find_map(|attribute| {
        let float = |index| attribute.float(index).unwrap_or(0.0) as f32;
        Some(match attribute.name.strip_prefix("playground_")? {
            "TIME" => InputSource::Time,
            "FRAME_ID" => InputSource::FrameIndex,
            "MOUSE_POSITION" => InputSource::Mouse,
            "KEY" => InputSource::Key(attribute.string(0)?.into()),
            "SLIDER" => InputSource::Slider { default: float(0), min: float(1), max: float(2) },
            "COLOR_PICK" => InputSource::Color { default: [0, 1, 2].map(float) },
            _ => return None,
        })
    })
}
