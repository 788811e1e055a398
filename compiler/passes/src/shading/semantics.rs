//! Gives every stage input and output the semantic that HLSL demands, where the source relies on locations instead.

use slangpad_ir::{Decorations, GlobalKind, Module, Semantic, Stage, Type, TypeId, Types};
use slangpad_layout::{Contents, Kind, ProgramLayout, TypeLayout, Variable, patch_constant_function};
use slangpad_source::Span;

/// Semantics that only Slang has, and Direct3D's nearest.
const RENAMED: [(&str, &str); 3] =
    [("SV_VulkanVertexID", "SV_VertexID"), ("SV_VulkanInstanceID", "SV_InstanceID"), ("SV_PointSize", "PSIZE")];

/// Run it after `bind_parameters`, with the same layout. The new semantics are numbered by location, so that stages that
/// would match in Vulkan match here.
pub fn complete_semantics(module: &mut Module, layout: &ProgramLayout) {
    let Module { types, functions, entry_points, globals, .. } = module;
    for (id, variable) in layout.globals.iter() {
        if let (GlobalKind::Input | GlobalKind::Output, Some(variable), Some(first)) =
            (globals[id].kind, variable, entry_points.first())
        {
            complete(types, first.stage, &mut globals[id].decorations, variable, 0);
        }
    }
    for (entry_point, own) in
        entry_points.iter().zip(&layout.entry_points).filter(|(entry, _)| !entry.stage.is_ray_tracing())
    {
        let constants = patch_constant_function(&functions[entry_point.function]).zip(own.patch_constants.as_ref());
        for (id, signature) in [(entry_point.function, &own.signature)].into_iter().chain(constants) {
            let function = &mut functions[id];
            let parameters = function.parameters.iter_mut().map(|parameter| &mut parameter.decorations);
            let parameters = parameters.zip(signature.parameters.iter().flatten());
            for (decorations, variable) in
                parameters.chain([&mut function.decorations].into_iter().zip(&signature.result))
            {
                let is_indices =
                    matches!(&types[variable.layout.ty], Type::Opaque(opaque) if opaque.name == "OutputIndices");
                if !is_indices && !decorations.has("indices") && !decorations.has("payload") {
                    complete(types, entry_point.stage, decorations, variable, 0);
                }
            }
        }
    }
}

fn complete(types: &mut Types, stage: Stage, decorations: &mut Decorations, variable: &Variable, base: u32) {
    // Direct3D 9 called a render target `COLOR`, and Vulkan takes any name.
    let is_target = stage == Stage::Fragment && variable.binding(Kind::VaryingOutput).is_some();
    if let Some(semantic) = decorations.semantic.as_mut().filter(|semantic| semantic.is_system_value() || !is_target) {
        if let Some((_, name)) = RENAMED.iter().find(|(old, _)| semantic.is(old)) {
            semantic.name = (*name).into();
        }
        return;
    }
    let Some(binding) = variable.bindings.first() else { return fields(types, stage, &variable.layout, base) };
    let index = base + binding.index;
    // HLSL ignores the semantic of a patch, a stream or a mesh output of structs.
    let holds_struct = types.inner(variable.layout.ty).is_some_and(|element| types.as_struct(element).is_some());
    if has_semantic(types, variable.layout.ty) || types.is_resource(variable.layout.ty) && holds_struct {
        return fields(types, stage, &variable.layout, index);
    }
    let name = if is_target && binding.kind == Kind::VaryingOutput { "SV_Target" } else { "LOCATION" };
    decorations.semantic = Some(Semantic { name: name.into(), index, span: Span::default() });
}

fn fields(types: &mut Types, stage: Stage, layout: &TypeLayout, base: u32) {
    match (&layout.contents, types[layout.ty].clone()) {
        (Contents::Element(element), _) => fields(types, stage, element, base),
        (Contents::Fields(variables), Type::Struct(id)) => {
            for (index, variable) in variables.iter().enumerate() {
                let mut decorations = std::mem::take(&mut types[id].fields[index].decorations);
                complete(types, stage, &mut decorations, variable, base);
                types[id].fields[index].decorations = decorations;
            }
        }
        _ => {}
    }
}

fn has_semantic(types: &Types, ty: TypeId) -> bool {
    types.contains(ty, &|part| types.fields(part).iter().any(|field| field.decorations.semantic.is_some()))
}
