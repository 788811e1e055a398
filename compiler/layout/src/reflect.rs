//! Writes a program's layout in the schema of `slangc -reflection-json`.

use slangpad_ir::{
    Access, AttributeArgument, BufferKind, Decorations, Direction, EntryPoint, Field, Function, Module, Op, Scalar,
    Stage, StructKind, Texture, TextureShape, Type, TypeId, Types,
};

use crate::{
    Binding, Contents, EntryPointLayout, Json, Kind, ProgramLayout, Slot, TypeLayout, UNBOUNDED, Variable, image_format,
};

/// In the order of [`Kind`].
const KIND_NAMES: [&str; 18] = [
    "uniform",
    "constantBuffer",
    "shaderResource",
    "unorderedAccess",
    "samplerState",
    "descriptorTableSlot",
    "subElementRegisterSpace",
    "pushConstantBuffer",
    "shaderRecord",
    "specializationConstant",
    "inputAttachmentIndex",
    "varyingInput",
    "varyingOutput",
    "rayPayload",
    "hitAttributes",
    "callablePayload",
    "existentialTypeParam",
    "existentialObjectParam",
];

/// In the order of [`Scalar::ALL`].
const SCALAR_NAMES: [&str; Scalar::ALL.len()] =
    ["bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float16", "float32", "float64"];

/// `module` is the one that `layout` was made from, before any pass has changed its parameters.
pub fn reflect(module: &Module, layout: &ProgramLayout) -> Json {
    let reflector = Reflector::new(module, layout, None);
    let parameters = layout.globals.iter().filter_map(|(id, variable)| {
        let (global, variable) = (&module.globals[id], shifted(layout, variable.as_ref()?));
        Some(reflector.variable(&global.name, &global.decorations, &variable, &[]))
    });
    let entry_points = module.entry_points.iter().zip(&layout.entry_points);
    let entry_points = entry_points.map(|(entry_point, own)| reflect_entry_point(module, layout, entry_point, own));
    Json::object()
        .with("parameters", parameters.collect::<Vec<_>>())
        .with_if(!module.entry_points.is_empty(), "entryPoints", entry_points.collect::<Vec<_>>())
        .with_if(!layout.options.holds_handles(), "bindlessSpaceIndex", layout.bindless_space)
}

fn reflect_entry_point(
    module: &Module,
    layout: &ProgramLayout,
    entry_point: &EntryPoint,
    own: &EntryPointLayout,
) -> Json {
    let function = &module.functions[entry_point.function];
    let reflector = Reflector::new(module, layout, Some(entry_point.stage));
    let parameters = function.parameters.iter().zip(&own.parameters);
    let parameters: Vec<_> =
        parameters.map(|(p, variable)| reflector.variable(&p.name, &p.decorations, variable, &[])).collect();
    let result =
        own.signature.result.as_ref().map(|result| reflector.variable("", &Decorations::default(), result, &[]));

    let mut used = module.globals.table(false);
    for function in module.reachable_from(vec![entry_point.function]).into_iter().map(|id| &module.functions[id]) {
        for value in function.live_values() {
            if let Op::Global(global) = function[value].op {
                used[global] = true;
            }
        }
    }
    let bindings = layout.globals.iter().filter_map(|(id, variable)| {
        let (named, variable) =
            (Json::object().with("name", &*module.globals[id].name), shifted(layout, variable.as_ref()?));
        let format = reflector.format(&module.globals[id].decorations, &variable.layout);
        Some(
            reflector
                .with_bindings(named, &variable.bindings, &variable.layout, Some(used[id]))
                .with_some("format", format),
        )
    });
    let has_groups = matches!(entry_point.stage, Stage::Compute | Stage::Mesh | Stage::Amplification);
    let described = Json::object()
        .with("name", &*entry_point.name)
        .with("stage", entry_point.stage.name())
        .with_if(!parameters.is_empty(), "parameters", parameters)
        .with_if(runs_per_sample(&module.types, function), "usesAnySampleRateInput", true)
        .with_some("result", result)
        .with_if(has_groups, "threadGroupSize", entry_point.thread_group_size.map(Json::from).to_vec())
        .with("bindings", bindings.collect::<Vec<_>>());
    with_user_attributes(described, &function.decorations)
}

fn runs_per_sample(types: &Types, function: &Function) -> bool {
    let asks = |decorations: &Decorations| {
        decorations.has("sample") || decorations.semantic.as_ref().is_some_and(|it| it.is("SV_SampleIndex"))
    };
    let has_field = |ty| types.contains(ty, &|part| types.fields(part).iter().any(|field| asks(&field.decorations)));
    let mut inputs = function.parameters.iter().filter(|parameter| parameter.direction == Direction::In);
    inputs.any(|parameter| asks(&parameter.decorations) || has_field(parameter.ty))
}

fn shifted(layout: &ProgramLayout, variable: &Variable) -> Variable {
    let shift = |&binding: &Binding| Binding { index: Slot::new(&layout.options, binding).index, ..binding };
    Variable { bindings: variable.bindings.iter().map(shift).collect(), ..variable.clone() }
}

struct Reflector<'a> {
    types: &'a Types,
    stage: Option<Stage>,
    infers_formats: bool,
}

impl<'a> Reflector<'a> {
    fn new(module: &'a Module, layout: &ProgramLayout, stage: Option<Stage>) -> Self {
        Self { types: &module.types, stage, infers_formats: !layout.options.unknown_image_formats }
    }

    /// `after` is what comes before the variable in its constant buffer or parameter block.
    fn variable(&self, name: &str, decorations: &Decorations, variable: &Variable, after: &[Binding]) -> Json {
        let mut bindings = variable.bindings.clone();
        for binding in bindings.iter_mut().filter(|binding| binding.space.is_none()) {
            binding.index += after.iter().find(|before| before.kind == binding.kind).map_or(0, |before| before.index);
        }
        let is_varying = variable.binding(Kind::VaryingInput).or(variable.binding(Kind::VaryingOutput)).is_some();
        let stage = self.stage.filter(|_| is_varying).map(|stage| stage.name().into());
        let described = with_user_attributes(Json::object().with_if(!name.is_empty(), "name", name), decorations);
        let mut described = self.with_bindings(described.with_some("stage", stage), &bindings, &variable.layout, None);
        if let Some(semantic) = &variable.semantic {
            described = described.with("semanticName", &*semantic.name.to_ascii_uppercase());
            described = described.with_if(semantic.index > 0, "semanticIndex", semantic.index);
        }
        described
            .with_some("format", self.format(decorations, &variable.layout))
            .with("type", self.layout(&variable.layout, &[]))
    }

    /// A texture of `float` suits many formats, so it has none unless it is given one.
    fn format(&self, decorations: &Decorations, layout: &TypeLayout) -> Option<Json> {
        match (&self.types[layout.ty], &layout.contents) {
            _ if let Some(given) = decorations.attribute("format") => given.string(0).map(Json::from),
            (Type::Array { .. }, Contents::Element(element)) => self.format(decorations, element),
            (&Type::Texture(texture), _)
                if self.infers_formats && self.types.scalar_of(texture.element) != Some(Scalar::F32) =>
            {
                image_format(self.types, decorations, texture).map(Json::String)
            }
            _ => None,
        }
    }

    fn with_bindings(&self, object: Json, bindings: &[Binding], layout: &TypeLayout, used: Option<bool>) -> Json {
        let describe = |&Binding { kind, index, count, space }: &Binding| {
            let described = Json::object().with("kind", KIND_NAMES[kind as usize]);
            if kind == Kind::Uniform {
                let stride = if matches!(self.types[layout.ty], Type::Matrix { .. }) { 0 } else { layout.stride };
                return described.with("offset", index).with("size", amount(count)).with("elementStride", stride);
            }
            let used =
                used.filter(|_| kind.is_register() || matches!(kind, Kind::Space | Kind::SpecializationConstant));
            described
                .with_some("space", space.filter(|&space| space > 0).map(Json::from))
                .with("index", index)
                .with_if(count != 1, "count", amount(count))
                .with_some("used", used.map(|used| u32::from(used).into()))
        };
        match bindings {
            [] => object,
            [only] => object.with("binding", describe(only)),
            _ => object.with("bindings", bindings.iter().map(describe).collect::<Vec<_>>()),
        }
    }

    fn layout(&self, layout: &TypeLayout, after: &[Binding]) -> Json {
        let described = match &layout.contents {
            Contents::None => self.plain_type(layout.ty),
            Contents::Fields(variables) => {
                let is_tuple =
                    self.types.as_struct(layout.ty).is_some_and(|definition| definition.kind == StructKind::Tuple);
                let name = |field: &'a Field| match &field.name {
                    _ if is_tuple => "",
                    _ if field.decorations.has("base") => "$base",
                    name => name,
                };
                let fields = self.types.fields(layout.ty).iter().zip(variables);
                let fields = fields.map(|(field, variable)| {
                    // `slangc` repeats the offset of a field's first space as its `space`.
                    let (mut variable, skipped) = (variable.clone(), after.iter().find(|it| it.kind == Kind::Space));
                    for binding in variable.bindings.iter_mut().filter(|binding| binding.kind == Kind::Space) {
                        binding.space = Some(binding.index);
                        binding.index += skipped.map_or(0, |skipped| skipped.index);
                    }
                    self.variable(name(field), &field.decorations, &variable, after)
                });
                self.head(layout.ty).with("fields", fields.collect::<Vec<_>>())
            }
            Contents::Element(element) => {
                let is_array = matches!(self.types[layout.ty], Type::Array { .. });
                self.head(layout.ty).with(self.element_key(layout.ty), self.layout(element, &[])).with_if(
                    is_array && layout.stride > 0,
                    "uniformStride",
                    layout.stride,
                )
            }
            Contents::Group { container, element } => {
                let contents = Json::object().with("type", self.layout(&element.layout, &[]));
                self.head(layout.ty)
                    .with("elementType", self.layout(&element.layout, &element.bindings))
                    .with("containerVarLayout", self.with_bindings(Json::object(), container, layout, None))
                    .with("elementVarLayout", self.with_bindings(contents, &element.bindings, &element.layout, None))
            }
        };
        let sizes = layout.sizes.iter().map(|&(kind, count)| {
            let size = Json::object().with("kind", KIND_NAMES[kind as usize]).with("value", amount(count));
            size.with_if(kind == Kind::Uniform, "alignment", layout.align)
        });
        described.with("sizes", sizes.collect::<Vec<_>>())
    }

    /// A type whose parts have no layout to report.
    fn plain_type(&self, ty: TypeId) -> Json {
        let element = match self.types[ty] {
            Type::Atomic(inner) => return self.plain_type(inner),
            Type::Vector { element, .. } | Type::Matrix { element, .. } => Some(TypeId::scalar(element)),
            Type::Texture(texture) => Some(texture.element),
            _ => None,
        };
        self.head(ty).with_some(self.element_key(ty), element.map(|element| self.plain_type(element)))
    }

    fn element_key(&self, ty: TypeId) -> &'static str {
        if matches!(self.types[ty], Type::Buffer { .. } | Type::Texture(_)) { "resultType" } else { "elementType" }
    }

    /// The members that say what a type is, without those that describe its parts.
    fn head(&self, ty: TypeId) -> Json {
        let kind = |kind: &str| Json::object().with("kind", kind);
        let resource = |shape: &str| kind("resource").with("baseShape", shape);
        match &self.types[ty] {
            Type::Void | Type::String | Type::Atomic(_) => kind("None"),
            &Type::Scalar(scalar) => kind("scalar").with("scalarType", SCALAR_NAMES[scalar as usize]),
            &Type::Vector { len, .. } => kind("vector").with("elementCount", u32::from(len)),
            &Type::Matrix { rows, columns, .. } => {
                kind("matrix").with("rowCount", u32::from(rows)).with("columnCount", u32::from(columns))
            }
            Type::Array { len, .. } => kind("array").with("elementCount", len.unwrap_or(0)),
            &Type::Struct(id) => {
                let definition = &self.types[id];
                let described = kind(if definition.kind == StructKind::Existential { "Interface" } else { "struct" });
                let described = described.with_if(definition.kind != StructKind::Block, "name", &*definition.name);
                with_user_attributes(described, &definition.decorations)
            }
            &Type::Pointer { pointee, .. } => {
                let name = self.types.as_struct(pointee).map(|definition| &*definition.name);
                let name = match self.types[pointee] {
                    Type::Vector { .. } => Some("vector"),
                    Type::Matrix { .. } => Some("matrix"),
                    _ => name.or(self.types.scalar_of(pointee).map(Scalar::name)),
                };
                kind("pointer").with_some("valueType", name.map(Json::from))
            }
            &Type::Buffer { kind: buffer, access, .. } => match buffer {
                BufferKind::Structured => with_access(resource("structuredBuffer"), access),
                BufferKind::Append => resource("structuredBuffer").with("access", "append"),
                BufferKind::Consume => resource("structuredBuffer").with("access", "consume"),
                BufferKind::ByteAddress => with_access(resource("byteAddressBuffer"), access),
                BufferKind::Storage => kind("shaderStorageBuffer"),
            },
            Type::ConstantBuffer { .. } => kind("constantBuffer"),
            Type::ParameterBlock { .. } => kind("parameterBlock"),
            &Type::Texture(Texture { shape, access, array, multisample, combined, .. }) => {
                let described = resource(match shape {
                    TextureShape::D1 => "texture1D",
                    TextureShape::D2 => "texture2D",
                    TextureShape::D3 => "texture3D",
                    TextureShape::Cube => "textureCube",
                    TextureShape::Buffer => "textureBuffer",
                    TextureShape::Subpass => "subpassInput",
                });
                let described = described.with_if(array, "array", true).with_if(multisample, "multisample", true);
                let described = described.with_if(access == Access::Feedback, "feedback", true);
                with_access(described.with_if(combined, "combined", true), access)
            }
            Type::Sampler { .. } => kind("samplerState"),
            Type::Opaque(opaque) if opaque.name == "RaytracingAccelerationStructure" => {
                resource("accelerationStructure")
            }
            Type::Opaque(opaque) if opaque.name == "__DynamicResource" => kind("DynamicResource"),
            Type::Opaque(opaque) if opaque.name.ends_with("Stream") => kind("outputStream"),
            Type::Opaque(opaque) if opaque.name.ends_with("Patch") => kind("struct").with("name", &*opaque.name),
            Type::Opaque(opaque) if opaque.element().is_some() => kind("meshOutput"),
            Type::Opaque(opaque) => kind("struct").with("name", &*opaque.name),
        }
    }
}

fn amount(count: u32) -> Json {
    if count == UNBOUNDED { "unbounded".into() } else { count.into() }
}

fn with_access(object: Json, access: Access) -> Json {
    let name = match access {
        Access::Read => return object,
        Access::ReadWrite => "readWrite",
        Access::Write => "write",
        Access::RasterizerOrdered => "rasterOrdered",
        Access::Feedback => "feedback",
    };
    object.with("access", name)
}

fn with_user_attributes(object: Json, decorations: &Decorations) -> Json {
    let describe = |argument: &AttributeArgument| match argument {
        AttributeArgument::Int(value) => Json::Int(*value),
        AttributeArgument::Float(value) => Json::Float(*value),
        AttributeArgument::String(value) => Json::String(value.clone()),
        AttributeArgument::Type(_) | AttributeArgument::Function(_) => "invalid value".into(),
    };
    let mut attributes = Vec::new();
    for attribute in decorations.attributes.iter().filter(|attribute| attribute.user_defined) {
        let arguments: Vec<_> = attribute.arguments.iter().map(describe).collect();
        attributes.push(Json::object().with("name", &*attribute.name).with("arguments", arguments));
    }
    object.with_if(!attributes.is_empty(), "userAttribs", attributes)
}
