//! GLSL's names for types, and the definitions of structs and buffer references, each made at its first use.

use slangpad_ir::{Access, AddressSpace, Scalar, StructId, Texture, TextureShape, Type, TypeId, Types};
use slangpad_layout::{Memory, Rules};
use slangpad_source::Span;

use super::Glsl;
use crate::shading::{Definitions, TypeNames, dimensions, texel_scalar};
use crate::writer::Writer;

/// The prefix of the vector types of each of [`Scalar::ALL`].
const VECTOR_PREFIXES: [&str; Scalar::ALL.len()] =
    ["b", "i8", "i16", "i", "i64", "u8", "u16", "u", "u64", "f16", "", "d"];

impl TypeNames for Glsl<'_> {
    fn definitions(&mut self) -> &mut Definitions {
        &mut self.definitions
    }

    fn spell(&mut self, w: &mut Writer, ty: TypeId) -> String {
        let types = &w.module.types;
        match types[ty] {
            Type::Void => "void".into(),
            Type::Scalar(scalar) => self.vector(scalar, 1),
            Type::Vector { element, len } => self.vector(element, len.into()),
            Type::Matrix { element, rows, columns, .. } => {
                self.require_scalar(element);
                let shape = if rows == columns { rows.to_string() } else { format!("{rows}x{columns}") };
                format!("{}mat{shape}", VECTOR_PREFIXES[element as usize])
            }
            Type::Array { .. } => self.declarator(w, ty, "").replace(' ', ""),
            Type::Struct(id) => self.define_struct(w, id),
            Type::Atomic(inner) => self.name_of(w, inner),
            Type::Pointer { pointee, space: AddressSpace::Device } => {
                self.require("GL_EXT_buffer_reference");
                let (pointee, _) = dimensions(types, pointee);
                let stem = types.as_struct(pointee).map(|definition| &*definition.name);
                let name = w
                    .names
                    .ty(&format!("{}Pointer", stem.or(types.scalar_of(pointee).map(Scalar::name)).unwrap_or("Any")));
                self.definitions.text.line(format!("layout(buffer_reference) buffer {name};"), w.span);
                self.references.push(ty);
                name
            }
            Type::Pointer { .. } => w.unsupported("a pointer to anything but device memory").text,
            Type::Texture(texture) => {
                let family = match texture.access {
                    Access::Read if texture.combined => "sampler",
                    Access::Read => "texture",
                    Access::Feedback => return w.unsupported("a feedback texture").text,
                    _ => "image",
                };
                self.texture_name(types, texture, family, texture.combined && texture.shadow)
            }
            Type::Sampler { comparison } => if comparison { "samplerShadow" } else { "sampler" }.into(),
            Type::Opaque(ref opaque) if ["RaytracingAccelerationStructure", "RayQuery"].contains(&&*opaque.name) => {
                let is_query = opaque.name == "RayQuery";
                self.version = self.version.max(460);
                if is_query || !self.entry_point.is_some_and(|entry_point| entry_point.stage.is_ray_tracing()) {
                    self.require("GL_EXT_ray_query");
                }
                if is_query { "rayQueryEXT" } else { "accelerationStructureEXT" }.into()
            }
            Type::Opaque(ref opaque) if opaque.name == "HitObject" => "hitObjectNV".into(),
            Type::Opaque(ref opaque) if opaque.name.starts_with("gl_") => opaque.name.clone(),
            Type::Opaque(ref opaque) => w.unsupported(format_args!("`{}`", opaque.name)).text,
            Type::String => w.unsupported("a string that is not a constant").text,
            Type::Buffer { .. } | Type::ConstantBuffer { .. } | Type::ParameterBlock { .. } => {
                w.unsupported("a buffer that is not a shader parameter").text
            }
        }
    }
}

impl Glsl<'_> {
    /// The name of a vector, or of the scalar if `len` is 1.
    pub(super) fn vector(&mut self, scalar: Scalar, len: usize) -> String {
        self.require_scalar(scalar);
        match scalar {
            _ if len > 1 => format!("{}vec{len}", VECTOR_PREFIXES[scalar as usize]),
            Scalar::F16 => "float16_t".into(),
            _ => scalar.name().into(),
        }
    }

    pub(super) fn require_scalar(&mut self, scalar: Scalar) {
        self.require(match scalar {
            Scalar::I8 | Scalar::U8 => "GL_EXT_shader_explicit_arithmetic_types_int8",
            Scalar::I16 | Scalar::U16 => "GL_EXT_shader_explicit_arithmetic_types_int16",
            Scalar::I64 | Scalar::U64 => "GL_EXT_shader_explicit_arithmetic_types_int64",
            Scalar::F16 => "GL_EXT_shader_explicit_arithmetic_types_float16",
            _ => "",
        });
    }

    /// `family` is `texture`, `sampler` or `image`.
    pub(super) fn texture_name(&mut self, types: &Types, texture: Texture, family: &str, shadow: bool) -> String {
        let scalar = texel_scalar(types, texture);
        if scalar.bits() == 64 {
            self.require_scalar(scalar);
            self.require("GL_EXT_shader_image_int64");
        }
        let (family, shape) = match texture.shape {
            TextureShape::D1 => (family, "1D"),
            TextureShape::D2 => (family, "2D"),
            TextureShape::D3 => (family, "3D"),
            TextureShape::Cube => (family, "Cube"),
            TextureShape::Buffer => (family, "Buffer"),
            TextureShape::Subpass => ("subpassInput", ""),
        };
        let suffixes = [(texture.multisample, "MS"), (texture.array, "Array"), (shadow, "Shadow")];
        let suffixes: String = suffixes.iter().filter(|suffix| suffix.0).map(|suffix| suffix.1).collect();
        [VECTOR_PREFIXES[scalar as usize], family, shape, &suffixes].concat()
    }

    /// The declarations of the fields of a struct, under their own names or under `names`.
    pub(super) fn fields(&mut self, w: &mut Writer, id: StructId, names: Option<&[String]>) -> Vec<(String, Span)> {
        let fields = &w.module.types[id].fields;
        for field in fields {
            self.name_of(w, dimensions(&w.module.types, field.ty).0);
        }
        let declare = |(index, field): (usize, &slangpad_ir::Field)| {
            let name = names.map_or_else(|| w.field_name(id, index as u32), |names| names[index].clone());
            let precise = if field.decorations.has("precise") { "precise " } else { "" };
            (format!("{precise}{};", self.declarator(w, field.ty, &name)), field.span)
        };
        fields.iter().enumerate().map(declare).collect()
    }

    fn define_struct(&mut self, w: &mut Writer, id: StructId) -> String {
        let definition = &w.module.types[id];
        let (mut fields, name) = (self.fields(w, id, None), w.struct_name(id));
        fields.extend(fields.is_empty().then(|| ("int unused;".into(), definition.span)));
        self.definitions.braced(&format!("struct {name}"), fields, ";", definition.span);
        name
    }

    /// Gives each pointer type its block. They come last, since a struct may point to itself.
    pub(super) fn define_references(&mut self, w: &mut Writer) {
        let types = &w.module.types;
        while let Some(pointer) = self.references.pop() {
            let pointee = types.inner(pointer).filter(|&pointee| pointee != TypeId::VOID).unwrap_or(TypeId::U32);
            let members = match types[pointee] {
                Type::Struct(id) if crate::shading::has_unsized_array(types, pointee) => self.fields(w, id, None),
                _ => vec![(self.declarator(w, pointee, "value") + ";", w.span)],
            };
            let align = Memory::new(Rules::Natural).of(types, pointee).align;
            let (packing, name) = (self.packing(types, Rules::Natural, pointee), self.name_of(w, pointer));
            let head = format!("layout(buffer_reference, {packing}, buffer_reference_align = {align}) buffer {name}");
            self.definitions.braced(&head, members, ";", w.span);
        }
    }
}
