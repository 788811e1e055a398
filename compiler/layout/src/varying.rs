//! Locations of stage inputs and outputs, and of ray-tracing payloads.

use std::rc::Rc;

use slangpad_ir::{
    AttributeArgument, Decorations, Direction, Function, FunctionId, MatrixLayout, Parameter, Semantic, Stage, Type,
    TypeId, Types,
};
use slangpad_source::{Diagnostic, Span};

use crate::allocate::Allocator;
use crate::{Api, Binding, Contents, Kind, TypeLayout, Variable, is_uniform};

/// The stage inputs and outputs of a function.
#[derive(Clone, Debug)]
pub struct Signature {
    /// `None` for a uniform parameter.
    pub parameters: Vec<Option<Variable>>,
    pub result: Option<Variable>,
}

/// The function that a hull shader's `[patchconstantfunc]` names.
pub fn patch_constant_function(function: &Function) -> Option<FunctionId> {
    match function.decorations.attribute("patchconstantfunc")?.arguments.first()? {
        AttributeArgument::Function(id) => Some(*id),
        _ => None,
    }
}

/// Numbers the varying parameters of one entry point, in order.
pub(crate) struct Varyings<'a> {
    types: &'a Types,
    api: Api,
    /// `None` for the inputs and outputs at global scope.
    stage: Option<Stage>,
    /// What the parameters so far consume.
    taken: Allocator,
    /// The indices of the `SV_Target` semantics so far.
    pub render_targets: Vec<u32>,
    pub diagnostics: Vec<Diagnostic>,
}

/// The ways in which a parameter of this stage travels.
fn kinds(types: &Types, stage: Stage, parameter: &Parameter) -> &'static [Kind] {
    let is_output = matches!(&types[parameter.ty], Type::Opaque(opaque) if !opaque.name.ends_with("Patch"));
    match parameter.direction {
        _ if is_output => &[Kind::VaryingOutput],
        _ if parameter.decorations.has("payload") && stage == Stage::Mesh => &[Kind::VaryingInput],
        Direction::In if stage.is_ray_tracing() => &[Kind::HitAttributes],
        _ if stage == Stage::Callable => &[Kind::CallablePayload],
        _ if stage.is_ray_tracing() => &[Kind::RayPayload],
        Direction::In | Direction::Ref => &[Kind::VaryingInput],
        Direction::Out => &[Kind::VaryingOutput],
        Direction::InOut => &[Kind::VaryingInput, Kind::VaryingOutput],
    }
}

impl<'a> Varyings<'a> {
    pub fn new(types: &'a Types, api: Api) -> Self {
        Self {
            types,
            api,
            stage: None,
            taken: Allocator::default(),
            render_targets: Vec::new(),
            diagnostics: Vec::new(),
        }
    }

    pub fn signature(&mut self, stage: Stage, function: &Function) -> Signature {
        let types = self.types;
        self.stage = Some(stage);
        let mut parameters = vec![None; function.parameters.len()];
        // Those with a location come first, and the rest fill the gaps. Control points come before patch constants, so
        // that a hull and a domain shader agree.
        let mut order: Vec<_> = function.parameters.iter().enumerate().collect();
        order.sort_by_cached_key(|(_, parameter)| {
            usize::from(stage == Stage::Domain && !types.is_resource(parameter.ty))
        });
        order.sort_by_cached_key(|(_, parameter)| usize::from(self.location(&parameter.decorations).is_none()));
        for (index, parameter) in order.into_iter().filter(|(_, parameter)| !is_uniform(types, stage, parameter)) {
            parameters[index] = Some(self.place(parameter.ty, &parameter.decorations, kinds(types, stage, parameter)));
        }
        let has_result = function.result != TypeId::VOID;
        let result = has_result.then(|| self.place(function.result, &function.decorations, &[Kind::VaryingOutput]));
        Signature { parameters, result }
    }

    /// Places the next input or output.
    pub fn place(&mut self, ty: TypeId, decorations: &Decorations, kinds: &[Kind]) -> Variable {
        let mut variable = self.variable(ty, decorations, kinds, &mut None);
        let is_indices = decorations.has("indices")
            || matches!(&self.types[ty], Type::Opaque(opaque) if opaque.name == "OutputIndices");
        if is_indices && self.api != Api::Direct3D {
            variable.bindings.clear();
        }
        let location = self.location(decorations);
        for binding in &mut variable.bindings {
            match location {
                Some(index) => {
                    binding.index = index;
                    self.taken.claim(*binding);
                }
                None => *binding = self.taken.allocate(binding.kind, binding.count),
            }
        }
        variable
    }

    /// `inherited` is the semantic of an enclosing variable, which overrides those inside it and counts on through them.
    fn variable(
        &mut self,
        ty: TypeId,
        decorations: &Decorations,
        kinds: &[Kind],
        inherited: &mut Option<Semantic>,
    ) -> Variable {
        let mut own = decorations.semantic.clone();
        let running = if inherited.is_some() { inherited } else { &mut own };
        let semantic = running.clone();
        let layout = self.layout(ty, kinds, running);
        let bindings = layout.sizes.iter().map(|&(kind, count)| Binding::new(kind, 0, count)).collect();
        Variable { bindings, layout: Rc::new(layout), semantic }
    }

    fn layout(&mut self, ty: TypeId, kinds: &[Kind], semantic: &mut Option<Semantic>) -> TypeLayout {
        let types = self.types;
        let mut whole = TypeLayout::new(ty);
        match (&types[ty], types.inner(ty)) {
            (&Type::Struct(id), _) => {
                let mut fields = Vec::new();
                let mut placed: [Option<Span>; 2] = [None; 2];
                for field in &types[id].fields {
                    let mut variable = self.variable(field.ty, &field.decorations, kinds, semantic);
                    let location = self.location(&field.decorations);
                    if !variable.bindings.is_empty() {
                        placed[usize::from(location.is_some())].get_or_insert(field.span);
                    }
                    number(&mut variable, location, &mut whole);
                    fields.push(variable);
                }
                if let [Some(implicit), Some(explicit)] = placed {
                    let message = "this field has no `[vk::location]`, though another field of the struct has one";
                    self.diagnostics.push(Diagnostic::error(39023, implicit, message).note(explicit, "this one does"));
                }
                whole.contents = Contents::Fields(fields);
            }
            (Type::Array { .. } | Type::Opaque(_), Some(element)) => {
                let first = semantic.as_ref().map_or(0, |semantic| semantic.index);
                let (element, len) = (self.layout(element, kinds, semantic), types.member_count(ty).unwrap_or(1));
                for &(kind, count) in &element.sizes {
                    whole.take(kind, count.saturating_mul(len));
                }
                if let Some(semantic) = semantic {
                    semantic.index = first.saturating_add((semantic.index - first).saturating_mul(len));
                }
                whole.contents = Contents::Element(Rc::new(element));
            }
            (leaf, _) => {
                let slots = match *leaf {
                    Type::Void => 0,
                    Type::Matrix { rows, layout: MatrixLayout::RowMajor, .. } => rows.into(),
                    Type::Matrix { rows, .. } if matches!(self.api, Api::WebGpu | Api::Metal) => rows.into(),
                    Type::Matrix { columns, .. } => columns.into(),
                    _ => 1,
                };
                let built_in = semantic
                    .as_ref()
                    .is_some_and(|semantic| is_built_in(semantic) && !self.is_passed_on(semantic, kinds));
                for &kind in kinds.iter().filter(|_| !built_in) {
                    whole.take(kind, slots);
                }
                if let Some(semantic) = semantic {
                    self.render_targets.extend(semantic.is("SV_Target").then_some(semantic.index));
                    semantic.index = semantic.index.saturating_add(slots);
                }
            }
        }
        whole
    }

    /// Outside Direct3D, only a vertex shader is told its vertex and its instance. It passes them on like any value.
    fn is_passed_on(&self, semantic: &Semantic, kinds: &[Kind]) -> bool {
        let is_given = self.stage.is_none_or(|stage| stage == Stage::Vertex) && kinds.contains(&Kind::VaryingInput);
        (semantic.is("SV_InstanceID") || semantic.is("SV_VertexID")) && !is_given && self.api != Api::Direct3D
    }

    fn location(&self, decorations: &Decorations) -> Option<u32> {
        let location = decorations.attribute("vk_location")?.int(0)?;
        u32::try_from(location).ok().filter(|_| self.api != Api::Direct3D)
    }
}

/// Whether the pipeline carries this value without a location.
fn is_built_in(semantic: &Semantic) -> bool {
    let is_vendors = semantic.name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("NV_"));
    is_vendors || semantic.is_system_value() && !semantic.is("SV_Target")
}

/// Starts a field at `location`, or else after all that `whole` holds so far.
fn number(variable: &mut Variable, location: Option<u32>, whole: &mut TypeLayout) {
    for binding in &mut variable.bindings {
        let end = whole.size(binding.kind);
        binding.index = location.unwrap_or(end);
        whole.take(binding.kind, binding.index.saturating_add(binding.count).saturating_sub(end));
    }
}
