//! Metal's names for types, and the types that lay memory out as reflection says: Metal's own layout in constant
//! buffers, and C's, with packed vectors, in device buffers.

use rustc_hash::FxHashSet;
use slangpad_ir::{
    Access, AddressSpace, Decorations, MatrixLayout, Scalar, Stage, StructId, Texture, TextureShape, Type, TypeId,
    Types,
};
use slangpad_layout::Rules;
use slangpad_passes::shading::{is_odd_matrix, marks};
use slangpad_passes::storage::{Form, Policy, STORED};

use super::Metal;
use crate::shading::{Definitions, TypeNames, dimensions, texel};
use crate::writer::Writer;

pub(super) struct Storage;

impl Policy for Storage {
    fn contents(&self, types: &Types, handle: TypeId) -> Option<Rules> {
        match types[handle] {
            Type::Buffer { .. } | Type::Pointer { space: AddressSpace::Device, .. } => Some(Rules::C),
            Type::ConstantBuffer { .. } => Some(Rules::Metal),
            _ => None,
        }
    }

    fn form(&self, types: &mut Types, ty: TypeId, rules: Rules) -> Form {
        let is_packed = |ty| rules == Rules::C && is_vector(types, ty);
        match types[ty] {
            Type::Matrix { layout: MatrixLayout::ColumnMajor, .. } => Form::Vectors { by_column: true },
            Type::Matrix { .. } if rules == Rules::C || is_odd_matrix(types, ty) => Form::Vectors { by_column: false },
            Type::Array { element, .. } if is_packed(element) => Form::Wrapped(Decorations::default()),
            Type::Struct(id) if types[id].fields.iter().any(|field| is_packed(field.ty)) => Form::Copied,
            _ => Form::Same,
        }
    }
}

pub(super) fn is_vector(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Vector { len: 2.., .. })
}

/// The structs that lie in device memory. Those that have vectors are copies that lie nowhere else.
pub(super) fn packed_structs(types: &Types) -> FxHashSet<StructId> {
    let is_device = |&handle: &TypeId| Storage.contents(types, handle) == Some(Rules::C);
    let mut pending: Vec<_> = types.all().ids().filter(is_device).filter_map(|handle| types.inner(handle)).collect();
    let mut structs = FxHashSet::default();
    while let Some(ty) = pending.pop() {
        if let Type::Struct(id) = types[dimensions(types, ty).0]
            && types[id].decorations.has(STORED)
            && structs.insert(id)
        {
            pending.extend(types[id].fields.iter().map(|field| field.ty));
        }
    }
    structs
}

impl TypeNames for Metal {
    fn definitions(&mut self) -> &mut Definitions {
        &mut self.definitions
    }

    fn spell(&mut self, w: &mut Writer, ty: TypeId) -> String {
        match w.module.types[ty] {
            Type::Void => "void".into(),
            Type::Scalar(scalar) => vector(w, scalar, 1),
            Type::Vector { element, len } => vector(w, element, len.into()),
            Type::Matrix { element, rows, columns, .. } => format!("{}{rows}x{columns}", vector(w, element, 1)),
            // An unsized array ends its buffer, and is indexed past its one element.
            Type::Array { element, len } => format!("array<{}, {}>", self.name_of(w, element), len.unwrap_or(1)),
            Type::Struct(id) => self.define_struct(w, ty, id),
            Type::Atomic(inner) => self.name_of(w, inner),
            Type::Pointer { pointee, space: AddressSpace::Device } => format!("device {}*", self.packed(w, pointee)),
            Type::Pointer { pointee, space } => format!("{} {}*", space_name(space), self.name_of(w, pointee)),
            Type::Buffer { element, access, .. } => {
                format!("{}device {}*", if access == Access::Read { "const " } else { "" }, self.packed(w, element))
            }
            Type::ConstantBuffer { element, .. } => format!("constant {}*", self.name_of(w, element)),
            Type::Texture(texture) => texture_name(w, texture, texture.shadow),
            Type::Sampler { .. } => "sampler".into(),
            Type::Opaque(ref opaque) => w.unsupported(format_args!("`{}`", opaque.name)).text,
            _ => w.unsupported("a value of this type").text,
        }
    }
}

impl Metal {
    /// The name of a type in device memory.
    fn packed(&mut self, w: &mut Writer, ty: TypeId) -> String {
        let name = self.name_of(w, ty);
        if is_vector(&w.module.types, ty) { format!("packed_{name}") } else { name }
    }

    fn define_struct(&mut self, w: &mut Writer, ty: TypeId, id: StructId) -> String {
        let (module, definition, name) = (w.module, &w.module.types[id], w.struct_name(id));
        // Named before its fields, which may point back to it.
        self.definitions.type_names.insert(ty, name.clone());
        if definition.fields.iter().any(|field| matches!(module.types[field.ty], Type::Pointer { .. })) {
            self.definitions.text.line(format!("struct {name};"), definition.span);
        }
        let is_packed = self.packed_structs.contains(&id);
        let field_type = |ty| if is_packed { self.packed(w, ty) } else { self.name_of(w, ty) };
        let field_types: Vec<_> = definition.fields.iter().map(|field| field.ty).map(field_type).collect();
        let output_of =
            module.entry_points.iter().find(|entry_point| module.functions[entry_point.function].result == ty);
        let mut fields = Vec::new();
        for ((index, field), field_type) in (0..).zip(&definition.fields).zip(field_types) {
            if field.decorations.pack_offset.is_some() {
                w.span = field.span;
                w.unsupported("`packoffset`");
            }
            let attribute = output_of.map(|entry_point| stage_attribute(entry_point.stage, false, &field.decorations));
            fields.push((
                format!("{field_type} {}{};", w.field_name(id, index), attribute.unwrap_or_default()),
                field.span,
            ));
        }
        self.definitions.braced(&format!("struct {name}"), fields, ";", definition.span);
        name
    }
}

/// The name of a vector, or of the scalar if `len` is 1.
pub(super) fn vector(w: &mut Writer, scalar: Scalar, len: u32) -> String {
    let name = match scalar {
        Scalar::I8 => "char",
        Scalar::U8 => "uchar",
        Scalar::I16 => "short",
        Scalar::U16 => "ushort",
        Scalar::I64 => "long",
        Scalar::U64 => "ulong",
        Scalar::F64 => return w.unsupported("`double`").text,
        _ => scalar.name(),
    };
    if len > 1 { format!("{name}{len}") } else { name.into() }
}

pub(super) fn space_name(space: AddressSpace) -> &'static str {
    match space {
        AddressSpace::Device => "device",
        AddressSpace::GroupShared => "threadgroup",
        AddressSpace::Thread => "thread",
    }
}

pub(super) fn texture_name(w: &mut Writer, texture: Texture, is_depth: bool) -> String {
    let shape = match texture.shape {
        TextureShape::D1 if !is_depth => "1d",
        TextureShape::D2 => "2d",
        TextureShape::D3 if !is_depth => "3d",
        TextureShape::Cube => "cube",
        TextureShape::Buffer => "_buffer",
        _ => return w.unsupported("a texture of this shape").text,
    };
    let access = match texture.access {
        Access::Read => "",
        Access::Write => ", access::write",
        _ => ", access::read_write",
    };
    format!(
        "{}{shape}{}{}<{}{access}>",
        if is_depth { "depth" } else { "texture" },
        if texture.multisample { "_ms" } else { "" },
        if texture.array { "_array" } else { "" },
        vector(w, if is_depth { Scalar::F32 } else { texel(&w.module.types, texture).0 }, 1),
    )
}

/// The attribute of a stage input or output, after a space.
pub(super) fn stage_attribute(stage: Stage, is_input: bool, decorations: &Decorations) -> String {
    if let Some(name) = decorations.attribute(marks::BUILT_IN).and_then(|built_in| built_in.string(0)) {
        return format!(" [[{name}]]");
    }
    let location = decorations.attribute(marks::LOCATION).and_then(|location| location.int(0)).unwrap_or(0);
    let sampling = ["sample", "centroid"].into_iter().find(|word| decorations.has(word));
    let perspective = if decorations.has("noperspective") { "no_perspective" } else { "perspective" };
    match (stage, is_input) {
        (Stage::Vertex, true) => format!(" [[attribute({location})]]"),
        (Stage::Fragment, false) => format!(" [[color({location})]]"),
        (_, true) if decorations.has("nointerpolation") => format!(" [[user(locn{location}), flat]]"),
        (_, true) if sampling.is_some() || decorations.has("noperspective") => {
            format!(" [[user(locn{location}), {}_{perspective}]]", sampling.unwrap_or("center"))
        }
        _ => format!(" [[user(locn{location})]]"),
    }
}
