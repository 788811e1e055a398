//! Pairs vertex shaders with fragment shaders, and decides what each pair draws.

use slangpad_ir::{Decorations, Function, GlobalKind, Semantic, Stage, Type, TypeId, Types};
use slangpad_layout::{Api, Contents, Kind, Options, ProgramLayout, TypeLayout, Variable};
use slangpad_source::{Diagnostic, Span};

use super::defaults::playground;
use super::{Builder, Built};
use crate::{
    Blend, Draw, Feed, Geometry, Mesh, ResourceKind, Sampler, Scalar, StageInput, TexelFormat, Texture, TextureShape,
    limits,
};

const BLENDS: [(&str, Blend); 3] = [("opaque", Blend::Opaque), ("alpha", Blend::Alpha), ("add", Blend::Add)];

/// A scalar or a vector that a stage takes or gives at a location.
#[derive(Clone)]
struct Varying {
    name: String,
    semantic: Option<Semantic>,
    location: u32,
    ty: TypeId,
    /// Its components. A row of a matrix has the matrix as its type.
    width: u32,
    span: Span,
}

impl Builder<'_> {
    /// Each fragment shader draws once, in the order of the source, with the last vertex shader before it.
    pub(super) fn draws(&mut self) -> Built {
        let module = self.module;
        let layout = ProgramLayout::new(module, &Options { api: Api::WebGpu, ..Options::default() });
        let span = |shader: usize| module.functions[module.entry_points[shader].function].span;
        let (vertices, fragments) = (self.in_source_order(Stage::Vertex), self.in_source_order(Stage::Fragment));
        if let ([vertex, ..], []) = (&vertices[..], &fragments[..]) {
            self.span = span(*vertex);
            return Err(self.error("this vertex shader has no fragment shader to draw with".into()));
        }
        for fragment in fragments {
            let vertex = vertices.iter().rfind(|&&vertex| span(vertex) < span(fragment)).or(vertices.first());
            let draw = self.draw(&layout, vertex.copied(), fragment)?;
            self.plan.draws.push(draw);
        }
        let picture = Texture {
            shape: TextureShape::D2,
            size: self.canvas([1.0; 2]),
            layers: None,
            levels: 1,
            format: TexelFormat::RGBA8,
            writable: true,
            sampler: Sampler::default(),
            data: Vec::new(),
        };
        self.check_sides("the picture", &picture)?;
        self.plan.image = Some(self.add("the picture", ResourceKind::Texture(picture))?);
        Ok(())
    }

    fn draw(&mut self, layout: &ProgramLayout, vertex: Option<usize>, fragment: usize) -> Built<Draw> {
        let module = self.module;
        let function = |shader: usize| &module.functions[module.entry_points[shader].function];
        self.span = function(fragment).span;
        let blend = self.choice(&function(fragment).decorations, "BLEND", &BLENDS)?.unwrap_or(Blend::Opaque);
        let taken = self.varyings(layout, fragment, Kind::VaryingInput);
        let Some(vertex) = vertex else {
            let inputs = taken.iter().map(|input| self.stage_input(input, Feed::Uv)).collect();
            let geometry = Geometry::Mesh(Mesh::Screen);
            return Ok(Draw { vertex, fragment, geometry, instances: 1, inputs, blend });
        };
        self.check_link(&self.varyings(layout, vertex, Kind::VaryingOutput), &taken)?;

        let Function { decorations, span, .. } = function(vertex);
        self.span = *span;
        let inputs = self.varyings(layout, vertex, Kind::VaryingInput);
        let inputs: Vec<_> = inputs.iter().map(|input| self.stage_input(input, Feed::Position)).collect();
        let count = |name| playground(decorations, name).map(|attribute| self.count(attribute, 0)).transpose();
        let (vertices, instances) = (count("VERTICES")?, count("INSTANCES")?.unwrap_or(1));
        if u64::from(vertices.unwrap_or(1)) * u64::from(instances) > limits::VERTICES || instances > limits::INSTANCES {
            let message = format!("a draw may have {} vertices, and {} instances", limits::VERTICES, limits::INSTANCES);
            return Err(Diagnostic::limit(self.span, message));
        }
        let geometry = match (self.choice(decorations, "MESH", &Mesh::NAMES)?, vertices) {
            (None, _) if inputs.is_empty() => Geometry::Vertices(vertices.unwrap_or(3)),
            (_, Some(_)) => {
                return Err(self.error("`VERTICES` is for a shader that has no mesh, and only system values".into()));
            }
            (Some(mesh), _) => Geometry::Mesh(mesh),
            _ if self.projects() => Geometry::Mesh(Mesh::Torus),
            _ if inputs.iter().any(|input| input.feed == Feed::Color) => Geometry::Mesh(Mesh::Triangle),
            _ => Geometry::Mesh(Mesh::Screen),
        };
        Ok(Draw { vertex: Some(vertex), fragment, geometry, instances, inputs, blend })
    }

    /// What the string of `[playground::NAME]` picks from `choices`, if that attribute is there.
    fn choice<T: Copy>(&self, decorations: &Decorations, name: &str, choices: &[(&str, T)]) -> Built<Option<T>> {
        let Some(attribute) = playground(decorations, name) else { return Ok(None) };
        let chosen = choices.iter().find(|(name, _)| attribute.string(0) == Some(name));
        chosen.map(|&(_, choice)| Some(choice)).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| format!("\"{name}\"")).collect();
            let error = self.error(format!("`{name}` takes one of {}", names.join(", ")));
            Diagnostic { span: attribute.span.or(self.span), ..error }
        })
    }

    /// An input that says nothing of itself gets `first` at location 0. Meshes have no integers.
    fn stage_input(&self, input: &Varying, first: Feed) -> StageInput {
        let types = &self.module.types;
        let scalar = types.scalar_of(input.ty).map_or(Scalar::Float, Scalar::from);
        let named = input.semantic.as_ref().and_then(|semantic| Feed::named(&semantic.name));
        // Direct3D has only `TEXCOORD` for most things, so there the variable's name says more.
        let feed = named.filter(|&feed| feed != Feed::Uv).or(Feed::named(&input.name)).or(named);
        let feed = feed.or((input.location == 0).then_some(first)).filter(|_| scalar.is_float());
        StageInput { location: input.location, scalar, width: input.width, feed: feed.unwrap_or(Feed::Zero) }
    }

    /// WebGPU joins the stages by location, which must not cross what the semantics say.
    fn check_link(&mut self, given: &[Varying], taken: &[Varying]) -> Built {
        for input in taken {
            let is_named_alike = |output: &&Varying| match (&output.semantic, &input.semantic) {
                (Some(theirs), Some(ours)) => theirs.is(&ours.name) && theirs.index == ours.index,
                _ => false,
            };
            let there = given.iter().find(|output| output.location == input.location);
            let fault = match (there, given.iter().find(is_named_alike)) {
                (_, Some(output)) if output.location != input.location => {
                    format!("the vertex shader gives its semantic at location {}", output.location)
                }
                (None, _) => "the vertex shader gives nothing there".into(),
                (Some(output), _) if output.ty != input.ty => {
                    format!("the vertex shader gives a `{}` there", self.module.types.spell(output.ty))
                }
                _ => continue,
            };
            self.span = input.span.or(self.span);
            let error = self.error(format!("`{}` is at location {}, but {fault}", input.name, input.location));
            return Err(error.help("declare the same values in the same order in both, as one struct does"));
        }
        Ok(())
    }

    /// The inputs or the outputs of an entry point, those that GLSL declares as globals included.
    fn varyings(&self, layout: &ProgramLayout, shader: usize, kind: Kind) -> Vec<Varying> {
        let (module, signature) = (self.module, &layout.entry_points[shader].signature);
        let function = &module.functions[module.entry_points[shader].function];
        let mut walk = Walk { types: &module.types, kind, found: Vec::new() };
        for (parameter, variable) in function.parameters.iter().zip(&signature.parameters) {
            variable.iter().for_each(|variable| walk.variable(&parameter.name, parameter.span, variable, 0));
        }
        signature.result.iter().for_each(|variable| walk.variable(&function.name, function.span, variable, 0));
        for (id, global) in module.globals.iter() {
            if let (GlobalKind::Input | GlobalKind::Output, Some(variable)) = (global.kind, &layout.globals[id]) {
                walk.variable(&global.name, global.span, variable, 0);
            }
        }
        walk.found
    }
}

struct Walk<'a> {
    types: &'a Types,
    kind: Kind,
    found: Vec<Varying>,
}

impl Walk<'_> {
    fn variable(&mut self, name: &str, span: Span, variable: &Variable, base: u32) {
        let Variable { layout, semantic, .. } = variable;
        let location = base.saturating_add(variable.index(self.kind));
        self.members(
            Varying { name: name.into(), semantic: semantic.clone(), location, ty: layout.ty, width: 1, span },
            layout,
        );
    }

    fn members(&mut self, whole: Varying, layout: &TypeLayout) {
        let (types, size) = (self.types, layout.size(self.kind).min(limits::LOCATIONS));
        let nth = |index: u32, ty| {
            let semantic = whole.semantic.clone().map(|it| Semantic { index: it.index.saturating_add(index), ..it });
            Varying { semantic, location: whole.location.saturating_add(index), ty, ..whole.clone() }
        };
        match (&layout.contents, &types[layout.ty]) {
            _ if size == 0 => {}
            (Contents::Fields(variables), _) => {
                for (field, variable) in types.fields(layout.ty).iter().zip(variables) {
                    self.variable(&field.name, field.span, variable, whole.location);
                }
            }
            (Contents::Element(element), _) => {
                let starts = (0..size).step_by(element.size(self.kind).max(1) as usize);
                starts.for_each(|start| self.members(nth(start, element.ty), element));
            }
            (_, &Type::Matrix { columns, .. }) => {
                self.found.extend((0..size).map(|index| Varying { width: columns.into(), ..nth(index, layout.ty) }));
            }
            _ => self.found.push(Varying { width: types.member_count(layout.ty).unwrap_or(1), ..whole }),
        }
    }
}
