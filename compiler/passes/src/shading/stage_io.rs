//! Turns the inputs and outputs of entry points into globals, one for each location or built-in variable.

use rustc_hash::FxHashMap;
use slangpad_ir::{
    Attribute, BinaryOp, Builder, Decorations, Direction, FunctionId, Global, GlobalId, GlobalKind, MatrixLayout,
    Module, Op, Parameter, Primitive, Rewrite, Scalar, Semantic, Stage, Type, TypeId, Value, rewrite,
};
use slangpad_layout::{Api, Contents, Kind, ProgramLayout, Signature, TypeLayout, Variable, patch_constant_function};
use slangpad_source::{Diagnostic, Span};

use super::inversion::{invert_w, invert_y};
use super::marks;
use super::narrow_types::is_odd_matrix;
use super::retype::{replace_parameters, wrap};
use super::specialize::{Passable, specialize_arguments};
use super::split::{Node, split_globals};
use super::system_values::{BuiltIn, built_in, depth_bound};

/// Run it after `bind_parameters`, with the same layout. Entry points are left with no parameters and no result.
///
/// With `reads_columns`, each location of a column-major vertex attribute holds a column. Otherwise it holds a row.
pub fn declare_stage_io(
    module: &mut Module,
    layout: &ProgramLayout,
    passable: Passable,
    reads_columns: bool,
) -> Result<(), Diagnostic> {
    let stage = module.entry_points.first().map_or(Stage::Compute, |entry_point| entry_point.stage);
    let (nodes, distances) = Default::default();
    let mut interface =
        Interface { module, api: layout.options.api, reads_columns, stage, nodes, distances, error: None };
    for (id, variable) in layout.globals.iter() {
        let Global { name, kind, decorations, span, .. } = interface.module.globals[id].clone();
        if let (GlobalKind::Input | GlobalKind::Output, Some(variable)) = (kind, variable) {
            let node = interface.root(variable, &Site::new(name, kind, &decorations, span));
            interface.nodes.insert(id, node);
        }
    }
    for (index, own) in layout.entry_points.iter().enumerate() {
        let entry_point = &interface.module.entry_points[index];
        let id = entry_point.function;
        (interface.stage, interface.distances) = (entry_point.stage, FxHashMap::default());
        let mut patches = Patches::default();
        interface.function(id, &own.signature, &mut patches);
        if let Some((constants, signature)) =
            patch_constant_function(&interface.module.functions[id]).zip(own.patch_constants.as_ref())
        {
            interface.function(constants, signature, &mut patches);
            interface.call_once_per_patch(id, constants);
        }
    }
    let Interface { nodes, error, .. } = interface;
    error.map_or(Ok(()), Err)?;
    specialize_arguments(module, passable);
    split_globals(module, &nodes)?;
    if layout.options.invert_w && layout.options.api == Api::Vulkan {
        invert_w(module);
    }
    if layout.options.invert_y && layout.options.api == Api::Vulkan { invert_y(module) } else { Ok(()) }
}

/// The control points of a hull shader, which its patch constant function shares.
#[derive(Default)]
struct Patches {
    input: Option<GlobalId>,
    output: Option<GlobalId>,
}

/// What a declaration takes from the way down to it.
#[derive(Clone)]
struct Site {
    name: String,
    kind: GlobalKind,
    attributes: Vec<Attribute>,
    /// How many vertices or primitives there are, if the value is given for each.
    count: Option<u32>,
    per_primitive: bool,
    semantic: Option<Semantic>,
    location: u32,
    span: Span,
}

impl Site {
    fn new(name: String, kind: GlobalKind, decorations: &Decorations, span: Span) -> Self {
        let attributes = decorations.attributes.clone();
        Self { name, kind, attributes, count: None, per_primitive: false, semantic: None, location: 0, span }
    }

    fn has(&self, name: &str) -> bool {
        self.attributes.iter().any(|attribute| attribute.name == name)
    }

    fn varying(&self) -> Kind {
        if self.kind == GlobalKind::Input { Kind::VaryingInput } else { Kind::VaryingOutput }
    }
}

/// The globals that stand for one parameter.
struct Homes {
    input: Option<GlobalId>,
    output: Option<GlobalId>,
    /// The body works on the global itself, and not on a local that is copied out at the end.
    direct: bool,
    /// The global will not have the parameter's name, so a local does.
    is_built_in: bool,
}

struct Interface<'a> {
    module: &'a mut Module,
    api: Api,
    reads_columns: bool,
    stage: Stage,
    nodes: FxHashMap<GlobalId, Node>,
    /// For each built-in array, as an input or as an output: how far earlier vectors, which have one semantic index for
    /// several elements, have pushed the rest along.
    distances: FxHashMap<(&'static str, bool), u32>,
    error: Option<Diagnostic>,
}

impl Interface<'_> {
    fn function(&mut self, id: FunctionId, signature: &Signature, patches: &mut Patches) {
        let parameters = self.module.functions[id].parameters.clone();
        let varyings = parameters.iter().zip(signature.parameters.iter().flatten());
        let homes: Vec<_> =
            varyings.map(|(parameter, variable)| self.parameter(parameter, variable, patches)).collect();
        let function = &self.module.functions[id];
        let name = if self.module.types.as_struct(function.result).is_some() { "out" } else { "result" };
        let mut site = Site::new(name.into(), GlobalKind::Output, &function.decorations, function.span);
        let points = function.decorations.attribute("outputcontrolpoints").and_then(|points| points.int(0));
        site.count = points.map(|points| points as u32).filter(|_| self.stage == Stage::Hull);
        let result = signature.result.as_ref().map(|variable| self.whole(variable, &site));
        let point = site.count.map(|_| self.invocation());
        patches.output = patches.output.or(result);

        let Module { types, functions, globals, .. } = &mut *self.module;
        let (function, mut copies) = (&mut functions[id], Vec::new());
        let place = |b: &mut Builder, global: GlobalId| b.global(global, globals[global].ty);
        replace_parameters(types, function, Vec::new(), &mut |b, old| {
            let (Parameter { name, ty, direction, .. }, homes) = (&parameters[old], &homes[old]);
            // A hull shader's result is an array, and its patch constant function takes that as a patch.
            let is_patch = b.types.is_resource(*ty);
            let input = homes.input.map(|input| if is_patch { b.global(input, *ty) } else { place(b, input) });
            match (input, homes.output) {
                (Some(global), None) if *direction != Direction::In => global,
                (Some(input), None) => {
                    let loaded = b.load(input);
                    b.function[loaded].name =
                        b.types.scalar_of(*ty).filter(|_| homes.is_built_in).map(|_| name.clone());
                    loaded
                }
                (None, Some(output)) if homes.direct => {
                    let output = place(b, output);
                    if *direction == Direction::In { b.load(output) } else { output }
                }
                (input, output) => {
                    let initial = input.map(|input| b.load(input));
                    let local = b.variable(name, *ty, initial);
                    copies.extend(output.map(|output| (output, local)));
                    local
                }
            }
        });
        if !function.ends_in_exit(function.body) && function.result == TypeId::VOID {
            Builder::new(types, function).statement(Op::Return(None));
        }
        function.result = TypeId::VOID;
        rewrite(types, function, &mut |b, value| {
            let Op::Return(returned) = b.function[value].op else { return Rewrite::Keep };
            for &(output, local) in &copies {
                let (output, loaded) = (place(b, output), b.load(local));
                b.store(output, loaded);
            }
            if let Some((output, returned)) = result.zip(returned) {
                let mut output = place(b, output);
                if let Some(point) = point {
                    let point = read(b, point);
                    output = b.index(output, point);
                }
                b.store(output, returned);
            }
            b.function[value].op = Op::Return(None);
            Rewrite::Keep
        });
    }

    fn parameter(&mut self, parameter: &Parameter, variable: &Variable, patches: &mut Patches) -> Homes {
        let Parameter { name, ty, direction, decorations, span, .. } = parameter;
        let payload = match self.stage {
            Stage::Mesh if decorations.has("payload") => Some("taskPayloadSharedEXT"),
            _ if !self.stage.is_ray_tracing() => None,
            _ if *direction == Direction::In => Some("hitAttributeEXT"),
            Stage::Callable => Some("callableDataInEXT"),
            _ => Some("rayPayloadInEXT"),
        };
        if let Some(qualifier) = payload {
            let mut global = Global { span: *span, ..Global::new(name, *ty, GlobalKind::Static) };
            global.decorations.attributes.push(marks::text(marks::QUALIFIER, &[qualifier]));
            return Homes {
                input: Some(self.module.globals.push(global)),
                output: None,
                direct: true,
                is_built_in: false,
            };
        }

        let mut site = Site::new(name.clone(), GlobalKind::Input, decorations, *span);
        let object = match &self.module.types[*ty] {
            Type::Opaque(opaque) => opaque.name.clone(),
            _ => String::new(),
        };
        site.per_primitive = object == "OutputPrimitives" || decorations.has("primitives");
        if object == "OutputIndices" {
            site.attributes.push(Attribute::new("indices", Vec::new()));
        }
        let input = match &*object {
            "InputPatch" => Some(*patches.input.get_or_insert_with(|| self.whole(variable, &site))),
            "OutputPatch" => Some(patches.output.unwrap_or_else(|| self.whole(variable, &site))),
            "" if *direction != Direction::Out => Some(self.whole(variable, &site)),
            _ => None,
        };
        site.kind = GlobalKind::Output;
        let output = (input.is_none() || *direction == Direction::InOut).then(|| self.whole(variable, &site));
        let is_one_place =
            |output| matches!(self.nodes[&output], Node::Leaf(leaf) if self.module.globals[leaf].ty == *ty);
        Homes {
            input,
            output,
            direct: matches!(self.stage, Stage::Mesh | Stage::Geometry) || output.is_some_and(is_one_place),
            is_built_in: variable.bindings.is_empty(),
        }
    }

    /// A global for all of a parameter, which is split later.
    fn whole(&mut self, variable: &Variable, site: &Site) -> GlobalId {
        let (mut ty, mut node) = (variable.layout.ty, self.root(variable, site));
        if let Some(count) = site.count {
            (ty, node) = (self.module.types.array(ty, count), Node::Array(Box::new(node)));
        }
        let id = self.module.globals.push(Global::new(&site.name, ty, site.kind));
        self.nodes.insert(id, node);
        id
    }

    fn root(&mut self, variable: &Variable, site: &Site) -> Node {
        let mut site =
            Site { location: variable.index(site.varying()), semantic: variable.semantic.clone(), ..site.clone() };
        let has_vertices = matches!(self.stage, Stage::Geometry | Stage::Mesh);
        let (count, element) = match (&self.module.types[variable.layout.ty], &variable.layout.contents) {
            (Type::Opaque(opaque), Contents::Element(element)) => {
                (opaque.count().map(|count| count as u32), &**element)
            }
            (&Type::Array { len, .. }, Contents::Element(element)) if has_vertices => (len, &**element),
            _ => (None, &*variable.layout),
        };
        site.count = site.count.or(count);
        if site.per_primitive || site.has("perprimitiveEXT") {
            site.attributes.push(marks::text(marks::QUALIFIER, &["perprimitiveEXT"]));
        } else if site.count.is_none()
            && self.stage == if site.kind == GlobalKind::Input { Stage::Domain } else { Stage::Hull }
        {
            site.attributes.push(marks::text(marks::QUALIFIER, &["patch"]));
        }
        let node = self.node(element, &site);
        if count.is_some() { Node::Array(Box::new(node)) } else { node }
    }

    fn node(&mut self, layout: &TypeLayout, site: &Site) -> Node {
        let (ty, kind) = (layout.ty, site.varying());
        let reads_columns = self.reads_columns && self.stage == Stage::Vertex && kind == Kind::VaryingInput;
        let types = &mut self.module.types;
        let nth = |index: u32, size: u32| Site {
            name: format!("{}_{index}", site.name),
            location: site.location + index * size,
            ..site.clone()
        };
        match &layout.contents {
            Contents::Fields(variables) => {
                let mut members = Vec::new();
                for (field, variable) in types.fields(ty).to_vec().into_iter().zip(variables) {
                    let site = Site {
                        name: format!("{}_{}", site.name, field.name),
                        attributes: [field.decorations.attributes, site.attributes.clone()].concat(),
                        semantic: variable.semantic.clone(),
                        location: site.location + variable.index(kind),
                        span: field.span,
                        ..site.clone()
                    };
                    members.push(self.node(&variable.layout, &site));
                }
                Node::Members(members)
            }
            _ if site.has("indices") => {
                let len = types.member_count(ty).unwrap_or(1).clamp(1, 3) as u8;
                let names =
                    ["gl_PrimitivePointIndicesEXT", "gl_PrimitiveLineIndicesEXT", "gl_PrimitiveTriangleIndicesEXT"];
                let known = BuiltIn { name: names[usize::from(len - 1)], extension: "", scalar: Scalar::U32, len };
                self.built_in_leaf(known, known.name, site)
            }
            _ if layout.size(kind) == 0 && types.member_count(ty) != Some(0) => self.system_value(ty, site),
            Contents::Element(element)
                if matches!(self.api, Api::WebGpu | Api::Metal) || types.scalar_of(element.ty).is_none() =>
            {
                let len = types.member_count(ty).unwrap_or(0);
                Node::Members((0..len).map(|index| self.node(element, &nth(index, element.size(kind)))).collect())
            }
            _ => match types[ty] {
                Type::Matrix { element, rows, columns, .. }
                    if matches!(self.api, Api::WebGpu | Api::Metal) || is_odd_matrix(types, ty) =>
                {
                    let row = types.vector(element, columns);
                    Node::Members((0..rows).map(|index| self.located(row, &nth(index.into(), 1))).collect())
                }
                // Each row of what is declared gets a location, and there may be only enough for the columns.
                Type::Matrix { element, rows, columns, layout: MatrixLayout::ColumnMajor }
                    if rows > columns || reads_columns =>
                {
                    let ty = types.intern(Type::Matrix {
                        element,
                        rows: columns,
                        columns: rows,
                        layout: MatrixLayout::RowMajor,
                    });
                    self.located(ty, site)
                }
                _ => self.located(ty, site),
            },
        }
    }

    fn located(&mut self, mut ty: TypeId, site: &Site) -> Node {
        if self.module.types.scalar_of(ty) == Some(Scalar::Bool) {
            ty = self.module.types.with_scalar(ty, Scalar::U32);
        }
        Node::Leaf(self.declare(ty, marks::number(marks::LOCATION, site.location), site))
    }

    fn system_value(&mut self, ty: TypeId, site: &Site) -> Node {
        let (is_input, is_linear) = (site.kind == GlobalKind::Input, site.has("noperspective"));
        let semantic = site.semantic.as_ref();
        let Some(known) = semantic.and_then(|semantic| built_in(self.api, self.stage, is_input, is_linear, semantic))
        else {
            let name = semantic.map_or("", |semantic| &semantic.name);
            self.error.get_or_insert(Diagnostic::unsupported(site.span, format_args!("`{name}` on this target")));
            return Node::Data;
        };
        let block = match self.stage {
            _ if site.count.is_none() => "",
            _ if is_input => "gl_in[].",
            Stage::Mesh if site.per_primitive => "gl_MeshPrimitivesEXT[].",
            Stage::Mesh => "gl_MeshVerticesEXT[].",
            _ => "gl_out[].",
        };
        if known.len > 0 {
            let mut site = site.clone();
            site.attributes.extend(semantic.and_then(depth_bound).map(|bound| marks::text(marks::QUALIFIER, &[bound])));
            return self.built_in_leaf(known, &format!("{block}{}", known.name), &site);
        }
        let count = self.module.types.member_count(ty);
        let shift = self.distances.entry((known.name, is_input)).or_default();
        let first = semantic.map_or(0, |semantic| semantic.index).saturating_add(*shift);
        let elements = first..first.saturating_add(count.unwrap_or(1));
        if let Type::Vector { len, .. } = self.module.types[ty] {
            *shift += u32::from(len) - 1;
        }
        let leaf = |index| self.built_in_leaf(known, &format!("{block}{}[{index}]", known.name), site);
        let mut leaves: Vec<_> = elements.map(leaf).collect();
        if count.is_some() { Node::Members(leaves) } else { leaves.remove(0) }
    }

    fn built_in_leaf(&mut self, known: BuiltIn, name: &str, site: &Site) -> Node {
        let ty = if known.len > 1 {
            self.module.types.vector(known.scalar, known.len)
        } else {
            TypeId::scalar(known.scalar)
        };
        Node::Leaf(self.declare(ty, marks::text(marks::BUILT_IN, &[name, known.extension]), site))
    }

    fn declare(&mut self, ty: TypeId, mark: Attribute, site: &Site) -> GlobalId {
        let ty = site.count.map_or(ty, |count| self.module.types.array(ty, count));
        let mut global = Global { span: site.span, ..Global::new(&site.name, ty, site.kind) };
        global.decorations.attributes = [site.attributes.clone(), vec![mark]].concat();
        self.module.globals.push(global)
    }

    fn invocation(&mut self) -> GlobalId {
        let site = Site::new("point".into(), GlobalKind::Input, &Decorations::default(), Span::default());
        self.declare(TypeId::I32, marks::text(marks::BUILT_IN, &["gl_InvocationID", ""]), &site)
    }

    /// Makes the entry point run `points`, wait for the other control points, and have the first run `constants`.
    fn call_once_per_patch(&mut self, entry_point: FunctionId, constants: FunctionId) {
        let point = self.invocation();
        wrap(self.module, entry_point, &mut |b, points| {
            b.call(points, Vec::new(), TypeId::VOID);
            if let Some(barrier) = Primitive::from_name("group_barrier") {
                b.primitive(barrier, Vec::new(), TypeId::VOID);
            }
            let (point, first) = (read(b, point), b.i32(0));
            let is_first = b.binary(BinaryOp::Equal, point, first);
            b.if_else(is_first, |b| _ = b.call(constants, Vec::new(), TypeId::VOID), |_| {});
        });
    }
}

fn read(b: &mut Builder, invocation: GlobalId) -> Value {
    let place = b.global(invocation, TypeId::I32);
    b.load(place)
}
