//! HLSL's names for types, and the definitions of structs and array aliases, each made at its first use.

use slangpad_ir::primitive::{Kind, RayOp};
use slangpad_ir::{
    Access, BufferKind, Decorations, Direction, Field, FunctionId, MatrixLayout, Module, Op, OpaqueArgument, Scalar,
    Stage, StructId, Texture, TextureShape, Type, TypeId,
};

use super::Hlsl;
use crate::shading::{Definitions, TypeNames, dimensions, has_unsized_array};
use crate::writer::{Writer, list};

/// Modifiers that HLSL spells as Slang does.
const MODIFIERS: &str = "precise nointerpolation linear noperspective centroid sample \
    point line triangle lineadj triangleadj vertices indices primitives payload";

const BUILT_IN_STRUCTS: [(&str, &[&str]); 2] = [
    ("RayDesc", &["Origin", "TMin", "Direction", "TMax"]),
    ("BuiltInTriangleIntersectionAttributes", &["barycentrics"]),
];

/// From shader model 6.7 on, each field of a ray payload must say which stages use it.
const ANY_STAGE: &str = " : read(caller, anyhit, closesthit, miss) : write(caller, anyhit, closesthit, miss)";

impl TypeNames for Hlsl {
    fn definitions(&mut self) -> &mut Definitions {
        &mut self.definitions
    }

    fn spell(&mut self, w: &mut Writer, ty: TypeId) -> String {
        let types = &w.module.types;
        let mut generic = |name: &str, element| format!("{name}<{}>", self.name_of(w, element));
        match types[ty] {
            Type::Void => "void".into(),
            Type::Scalar(element) => scalar(w, element).into(),
            Type::Vector { element, len } => format!("{}{len}", scalar(w, element)),
            Type::Matrix { element, rows, columns, .. } => format!("{}{rows}x{columns}", scalar(w, element)),
            Type::Array { .. } => {
                let wish = format!("{}Array", self.name_of(w, dimensions(&w.module.types, ty).0));
                let name = w.names.ty(&wish);
                let alias = self.declarator(w, ty, &name);
                self.definitions.text.line(format!("typedef {alias};"), w.span);
                name
            }
            Type::Struct(id) => self.define_struct(w, id),
            Type::Atomic(inner) => self.name_of(w, inner),
            Type::Pointer { .. } => w.unsupported("a pointer").text,
            Type::String => w.unsupported("a string that is not a constant").text,
            Type::Buffer { kind, element, access, .. } => match kind {
                BufferKind::Append => generic("AppendStructuredBuffer", element),
                BufferKind::Consume => generic("ConsumeStructuredBuffer", element),
                BufferKind::ByteAddress => format!("{}ByteAddressBuffer", prefix(access)),
                _ => generic(&format!("{}StructuredBuffer", prefix(access)), element),
            },
            Type::ConstantBuffer { element, .. } | Type::ParameterBlock { element } => {
                generic("ConstantBuffer", element)
            }
            Type::Texture(texture) => generic(&texture_name(texture), texture.element),
            Type::Sampler { comparison } => if comparison { "SamplerComparisonState" } else { "SamplerState" }.into(),
            Type::Opaque(ref opaque) if opaque.arguments.is_empty() => opaque.name.clone(),
            Type::Opaque(ref opaque) => {
                let argument = |argument: &OpaqueArgument| match *argument {
                    OpaqueArgument::Type(ty) => self.name_of(w, ty),
                    OpaqueArgument::Int(value) => value.to_string(),
                };
                format!("{}<{}>", opaque.name, list(opaque.arguments.iter().map(argument)))
            }
        }
    }
}

impl Hlsl {
    /// A field, or a parameter of an entry point: with its modifiers, its matrix layout and its semantic.
    pub(super) fn decorated(&mut self, w: &mut Writer, ty: TypeId, name: &str, decorations: &Decorations) -> String {
        let types = &w.module.types;
        let is_by_rows = matches!(types[dimensions(types, ty).0], Type::Matrix { layout: MatrixLayout::RowMajor, .. });
        let order = if is_by_rows { "row_major " } else { "" };
        let ty = if must_be_unsigned(ty, decorations) { TypeId::U32 } else { ty };
        format!("{}{order}{}{}", modifiers(decorations), self.declarator(w, ty, name), semantic(decorations))
    }

    pub(super) fn field(&mut self, w: &mut Writer, field: &Field, name: &str) -> String {
        if has_unsized_array(&w.module.types, field.ty) {
            w.span = field.span;
            w.unsupported("a field that is an array of no size");
        }
        self.decorated(w, field.ty, name, &field.decorations)
    }

    fn define_struct(&mut self, w: &mut Writer, id: StructId) -> String {
        let definition = &w.module.types[id];
        if BUILT_IN_STRUCTS.iter().any(|&(name, fields)| {
            definition.name == name && definition.fields.iter().map(|field| &field.name).eq(fields)
        }) {
            return definition.name.clone();
        }
        for field in &definition.fields {
            self.name_of(w, dimensions(&w.module.types, field.ty).0);
        }
        let name = w.struct_name(id);
        let is_payload = self.payloads.contains(&id);
        let declare = |(index, field): (u32, &Field)| {
            let name = w.field_name(id, index);
            let inherits = matches!(w.module.types[field.ty], Type::Struct(inner) if self.payloads.contains(&inner));
            let stages = if is_payload && !inherits { ANY_STAGE } else { "" };
            (format!("{}{stages};", self.field(w, field, &name)), field.span)
        };
        let fields = (0..).zip(&definition.fields).map(declare).collect();
        let attribute = if is_payload { "[raypayload] " } else { "" };
        self.definitions.braced(&format!("struct {attribute}{name}"), fields, ";", definition.span);
        name
    }
}

fn scalar(w: &mut Writer, scalar: Scalar) -> &'static str {
    if scalar.bits() == 8 {
        w.unsupported("an 8-bit integer");
    }
    scalar.name()
}

fn prefix(access: Access) -> &'static str {
    match access {
        Access::Read => "",
        Access::ReadWrite | Access::Write => "RW",
        Access::RasterizerOrdered => "RasterizerOrdered",
        Access::Feedback => "Feedback",
    }
}

fn texture_name(texture: Texture) -> String {
    let shape = match texture.shape {
        TextureShape::D1 => "Texture1D",
        TextureShape::D2 => "Texture2D",
        TextureShape::D3 => "Texture3D",
        TextureShape::Cube => "TextureCube",
        TextureShape::Buffer => "Buffer",
        TextureShape::Subpass => "SubpassInput",
    };
    let (samples, array) = (if texture.multisample { "MS" } else { "" }, if texture.array { "Array" } else { "" });
    [prefix(texture.access), shape, samples, array].concat()
}

/// Whether an `int` stands for a system value that DXC takes only as a `uint`. It is converted where it is read.
pub(super) fn must_be_unsigned(ty: TypeId, decorations: &Decorations) -> bool {
    let takes_int = ["SV_Target", "SV_DispatchThreadID", "SV_GroupID", "SV_GroupThreadID", "SV_GroupIndex"];
    let semantic = decorations.semantic.as_ref().filter(|_| ty == TypeId::I32);
    semantic.is_some_and(|semantic| semantic.is_system_value() && !takes_int.iter().any(|name| semantic.is(name)))
}

/// Each is followed by a space.
pub(super) fn modifiers(decorations: &Decorations) -> String {
    let own = MODIFIERS.split_ascii_whitespace().filter(|_| !decorations.attributes.is_empty());
    let mut text: String = own.filter(|word| decorations.has(word)).flat_map(|word| [word, " "]).collect();
    if decorations.has("pervertex") {
        text += "nointerpolation ";
    }
    text
}

pub(super) fn semantic(decorations: &Decorations) -> String {
    match &decorations.semantic {
        Some(semantic) if semantic.index > 0 => format!(" : {}{}", semantic.name, semantic.index),
        Some(semantic) => format!(" : {}", semantic.name),
        None => String::new(),
    }
}

/// The structs that rays carry.
pub(super) fn ray_payloads(module: &Module, functions: &[FunctionId]) -> Vec<StructId> {
    let mut carried = Vec::new();
    for entry_point in &module.entry_points {
        if matches!(entry_point.stage, Stage::AnyHit | Stage::ClosestHit | Stage::Miss) {
            let parameters = module.functions[entry_point.function].parameters.iter();
            carried.extend(
                parameters.filter(|parameter| parameter.direction != Direction::In).map(|parameter| parameter.ty),
            );
        }
    }
    for function in functions.iter().map(|&id| &module.functions[id]) {
        function.walk(function.body, &mut |_, inst| {
            if let Op::Primitive { primitive, arguments } = &inst.op
                && primitive.kind() == Kind::Ray(RayOp::Trace)
            {
                carried.extend(arguments.last().map(|&payload| function.ty(payload)));
            }
        });
    }
    carried.into_iter().filter_map(|ty| if let Type::Struct(id) = module.types[ty] { Some(id) } else { None }).collect()
}
