//! WGSL's names for types, and the definitions of structs, each made at its first use.

use slangpad_ir::{Access, Decorations, Field, Scalar, StructId, Texture, TextureShape, Type, TypeId, Types};
use slangpad_layout::{Memory, Rules};
use slangpad_passes::shading::marks;
use slangpad_source::Span;

use super::Wgsl;
use super::storage::is_underaligned;
use crate::shading::{Definitions, TypeNames};
use crate::writer::Writer;

impl TypeNames for Wgsl {
    fn definitions(&mut self) -> &mut Definitions {
        &mut self.definitions
    }

    fn spell(&mut self, w: &mut Writer, ty: TypeId) -> String {
        match w.module.types[ty] {
            Type::Scalar(scalar) => self.vector(w, scalar, 1),
            Type::Vector { element, len } => self.vector(w, element, len.into()),
            Type::Matrix { element, rows, columns, .. } => self.shaped(w, element, &format!("mat{rows}x{columns}")),
            Type::Array { element, len: Some(len) } => format!("array<{}, {len}>", self.name_of(w, element)),
            Type::Array { element, len: None } => format!("array<{}>", self.name_of(w, element)),
            Type::Struct(id) => self.define_struct(w, ty, id),
            Type::Atomic(inner) => format!("atomic<{}>", self.name_of(w, inner)),
            Type::Texture(texture) => self.texture_name(w, texture, texture.shadow, None),
            Type::Sampler { comparison } => if comparison { "sampler_comparison" } else { "sampler" }.into(),
            Type::Pointer { .. } => w.unsupported("a pointer").text,
            Type::Opaque(ref opaque) => w.unsupported(format_args!("`{}`", opaque.name)).text,
            _ => w.unsupported("a value of this type").text,
        }
    }
}

impl Wgsl {
    /// The name of a vector, or of the scalar if `len` is 1.
    pub(super) fn vector(&mut self, w: &mut Writer, scalar: Scalar, len: u32) -> String {
        self.shaped(w, scalar, &if len > 1 { format!("vec{len}") } else { String::new() })
    }

    fn shaped(&mut self, w: &mut Writer, scalar: Scalar, shape: &str) -> String {
        let (name, letter) = match scalar {
            Scalar::Bool => ("bool", ""),
            Scalar::I32 => ("i32", "i"),
            Scalar::U32 => ("u32", "u"),
            Scalar::F32 => ("f32", "f"),
            Scalar::F16 => {
                self.enable("f16");
                ("f16", "h")
            }
            // Native implementations have these three, and browsers do not.
            Scalar::I64 => ("i64", ""),
            Scalar::U64 => ("u64", ""),
            Scalar::F64 => ("f64", ""),
            _ => return w.unsupported(format_args!("`{}`", scalar.name())).text,
        };
        match (shape, letter) {
            ("", _) => name.into(),
            (_, "") => format!("{shape}<{name}>"),
            _ => format!("{shape}{letter}"),
        }
    }

    /// `format` is as GLSL names it.
    pub(super) fn texture_name(
        &mut self,
        w: &mut Writer,
        texture: Texture,
        is_depth: bool,
        format: Option<&str>,
    ) -> String {
        let shape = match (texture.shape, texture.array, texture.multisample) {
            (TextureShape::D1, false, false) => "1d",
            (TextureShape::D2, false, false) => "2d",
            (TextureShape::D2, true, false) => "2d_array",
            (TextureShape::D2, false, true) if texture.access == Access::Read => "multisampled_2d",
            (TextureShape::D3, ..) => "3d",
            (TextureShape::Cube, false, _) => "cube",
            (TextureShape::Cube, true, _) => "cube_array",
            _ => return w.unsupported("a texture of this shape").text,
        };
        let scalar = texel_scalar(&w.module.types, texture);
        let fallback =
            ["rgba32i", "rgba32ui", "rgba32f"][usize::from(scalar.is_unsigned()) + 2 * usize::from(scalar.is_float())];
        let format = storage_format(format.unwrap_or(fallback));
        match texture.access {
            Access::Read if is_depth => format!("texture_depth_{shape}"),
            Access::Read => format!("texture_{shape}<{}>", self.vector(w, scalar, 1)),
            Access::Write => format!("texture_storage_{shape}<{format}, write>"),
            _ => format!("texture_storage_{shape}<{format}, read_write>"),
        }
    }

    fn define_struct(&mut self, w: &mut Writer, ty: TypeId, id: StructId) -> String {
        let (types, definition) = (&w.module.types, &w.module.types[id]);
        let field_types: Vec<_> = definition.fields.iter().map(|field| self.name_of(w, field.ty)).collect();
        let name = w.struct_name(id);
        let is_uniform = self.uniform_structs.contains(&id);
        let blend_source =
            |field: &Field| field.decorations.attribute("vk_index").and_then(|it| it.int(0)).unwrap_or(0);
        let has_two_sources = definition.fields.iter().any(|field| blend_source(field) > 0);
        let mut fields = Vec::new();
        for ((index, field), field_type) in (0..).zip(&definition.fields).zip(field_types) {
            let mut attributes = self.stage_attributes(types, field.ty, &field.decorations);
            if has_two_sources && field.decorations.has(marks::LOCATION) {
                self.enable("dual_source_blending");
                attributes += &format!("@blend_src({}) ", blend_source(field));
            }
            // The first field aligns the struct itself, which not every implementation passes on to what holds it.
            let is_aggregate = matches!(types[field.ty], Type::Struct(_) | Type::Array { .. });
            let is_loose =
                || index == 0 && is_underaligned(types, ty) || is_aggregate && is_underaligned(types, field.ty);
            let align = if is_uniform && is_loose() { "@align(16) " } else { "" };
            let line = format!("{align}{attributes}{}: {field_type},", w.field_name(id, index));
            fields.push((line, field.span));
        }
        if definition.fields.iter().any(|field| field.decorations.pack_offset.is_some()) {
            fields = in_place(w, ty, fields);
        }
        fields.extend(fields.is_empty().then(|| ("unused: i32,".into(), definition.span)));
        self.definitions.braced(&format!("struct {name}"), fields, "", definition.span);
        name
    }

    /// The attributes of a stage input or output, each followed by a space. Anything else has none.
    pub(super) fn stage_attributes(&mut self, types: &Types, ty: TypeId, decorations: &Decorations) -> String {
        if let Some(built_in) = decorations.attribute(marks::BUILT_IN) {
            self.enable(built_in.string(1).unwrap_or_default());
            return format!("@builtin({}) ", built_in.string(0).unwrap_or_default());
        }
        let number = |name| decorations.attribute(name).and_then(|attribute| attribute.int(0));
        let Some(location) = number(marks::LOCATION) else { return String::new() };
        let mut text = format!("@location({location}) ");
        let kind = if decorations.has("noperspective") { "linear" } else { "perspective" };
        if decorations.has("nointerpolation") || !types.scalar_of(ty).is_some_and(Scalar::is_float) {
            text += "@interpolate(flat) ";
        } else if let Some(sampling) = ["sample", "centroid"].into_iter().find(|word| decorations.has(word)) {
            text += &format!("@interpolate({kind}, {sampling}) ");
        } else if kind == "linear" {
            text += "@interpolate(linear) ";
        }
        text
    }
}

/// Orders and pads the fields of a uniform block so that each is at its `packoffset`.
fn in_place(w: &mut Writer, ty: TypeId, lines: Vec<(String, Span)>) -> Vec<(String, Span)> {
    let (types, mut memory) = (&w.module.types, Memory::new(Rules::Std140));
    let offsets = memory.of(types, ty).offsets.clone();
    let mut fields: Vec<_> = offsets.into_iter().zip(types.fields(ty)).zip(lines).collect();
    fields.sort_by_cached_key(|((offset, _), _)| *offset as usize);
    let (mut placed, mut end) = (Vec::new(), 0);
    for ((offset, field), line) in fields {
        let footprint = memory.of(types, field.ty);
        if offset < end || offset % footprint.align != 0 || end % 4 != 0 {
            w.span = field.span;
            w.unsupported("this `packoffset`");
        } else if offset > end {
            placed.push((format!("@size({}) padding_at_{end}: u32,", offset - end), field.span));
        }
        placed.push(line);
        end = offset.saturating_add(footprint.size);
    }
    placed
}

/// The component type of the four-vectors that WGSL reads from a texture and writes to it.
pub(super) fn texel_scalar(types: &Types, texture: Texture) -> Scalar {
    match crate::shading::texel_scalar(types, texture) {
        Scalar::I64 => Scalar::I32,
        Scalar::U64 => Scalar::U32,
        scalar => scalar,
    }
}

/// WebGPU's name for a format that has this name in GLSL.
fn storage_format(format: &str) -> String {
    match format {
        "r11f_g11f_b10f" => return "rg11b10ufloat".into(),
        "rgb10_a2" => return "rgb10a2unorm".into(),
        "rgb10_a2ui" => return "rgb10a2uint".into(),
        _ => {}
    }
    let suffixes = [("_snorm", "snorm"), ("ui", "uint"), ("i", "sint"), ("f", "float"), ("", "unorm")];
    suffixes.iter().find_map(|(old, new)| Some(format!("{}{new}", format.strip_suffix(old)?))).unwrap_or_default()
}
