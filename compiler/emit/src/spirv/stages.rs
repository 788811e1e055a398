//! Entry points: the execution model of each stage, and the modes that its attributes and its code call for.

use rustc_hash::FxHashMap;
use slangpad_ir::{EntryPoint, FunctionId, GlobalId, Module, Stage};
use spv::{BuiltIn, Capability, ExecutionMode, ExecutionModel, Op, StorageClass};

use super::assembly::{Id, Section, operands};
use super::generator::Generator;
use super::places::Slot;
use crate::shading::{group_size_constant, parameter_length, used_globals};

/// An execution mode and its numbers.
pub(super) type Mode = (ExecutionMode, Vec<u32>);

/// The entry point that is being translated.
pub(super) struct Shader<'a> {
    pub entry_point: &'a EntryPoint,
    pub modes: Vec<Mode>,
    /// The globals that its functions name.
    pub used: Vec<GlobalId>,
    pub functions: FxHashMap<FunctionId, Id>,
    pub globals: FxHashMap<GlobalId, Slot>,
    pub built_ins: FxHashMap<(BuiltIn, StorageClass), Id>,
    pub interface: Vec<(Id, StorageClass)>,
}

impl<'a> Shader<'a> {
    pub fn new(entry_point: &'a EntryPoint) -> Self {
        let (modes, used, functions, globals, built_ins, interface) = Default::default();
        Self { entry_point, modes, used, functions, globals, built_ins, interface }
    }
}

impl<'a> Generator<'a> {
    pub(super) fn entry_point(&mut self, entry_point: &'a EntryPoint, modes: Vec<Mode>) {
        let functions = self.module.reachable_from(vec![entry_point.function]);
        self.shader = Shader { modes, used: used_globals(self.module, &functions), ..Shader::new(entry_point) };
        self.span = self.module.functions[entry_point.function].span;
        let Some((model, capability)) = model(entry_point.stage) else {
            return self.unsupported(format_args!("the {} stage", entry_point.stage.name()));
        };
        self.require(Capability::Shader);
        self.require(capability);
        if self.has_attribute("DerivativeGroupQuad") || self.has_attribute("DerivativeGroupLinear") {
            self.require_derivatives();
        }
        self.attribute_modes();
        for id in functions {
            let translated = self.function(id);
            self.shader.functions.insert(id, translated);
        }

        let own = self.shader.functions[&entry_point.function];
        if has_groups(entry_point.stage) {
            self.group_size(own);
        }
        let keeps_name = self.settings.keep_entry_point_name || self.module.entry_points.len() > 1;
        let name = if keeps_name { &*entry_point.name } else { "main" };
        let operands = operands![model, own, name; self.shader.interface.iter().map(|variable| variable.0)];
        self.assembly.state(Section::EntryPoints, Op::EntryPoint, operands, self.span);
        for (mode, numbers) in std::mem::take(&mut self.shader.modes) {
            self.assembly.state(Section::ExecutionModes, Op::ExecutionMode, operands![own, mode; numbers], self.span);
        }
    }

    fn group_size(&mut self, own: Id) {
        let (module, entry_point) = (self.module, self.shader.entry_point);
        let constants = [0, 1, 2].map(|axis| group_size_constant(module, entry_point, axis));
        if constants == [None; 3] {
            return self.shader.modes.push((ExecutionMode::LocalSize, entry_point.thread_group_size.to_vec()));
        }
        let extent = |(constant, size): (Option<GlobalId>, u32)| match constant.map(|id| self.global(id)) {
            Some(Slot::Value(constant)) => constant,
            _ => self.u32(size),
        };
        let operands = operands![own, ExecutionMode::LocalSizeId; constants.into_iter().zip(entry_point.thread_group_size).map(extent)];
        self.assembly.state(Section::ExecutionModes, Op::ExecutionModeId, operands, self.span);
    }

    /// The attributes that ask for a mode of an extension.
    fn attribute_modes(&mut self) {
        if self.has_attribute("MaximallyReconverges") {
            self.require_extension("SPV_KHR_maximal_reconvergence");
            self.shader.modes.push((ExecutionMode::MaximallyReconvergesKHR, Vec::new()));
        }
        let fragment_modes = [
            ("QuadDerivatives", ExecutionMode::QuadDerivativesKHR, Capability::QuadControlKHR),
            ("RequireFullQuads", ExecutionMode::RequireFullQuadsKHR, Capability::QuadControlKHR),
            ("postdepthcoverage", ExecutionMode::PostDepthCoverage, Capability::SampleMaskPostDepthCoverage),
        ];
        for (attribute, mode, capability) in fragment_modes {
            if self.shader.entry_point.stage == Stage::Fragment && self.has_attribute(attribute) {
                self.require(capability);
                self.shader.modes.push((mode, Vec::new()));
            }
        }
    }

    fn has_attribute(&self, name: &str) -> bool {
        self.module.functions[self.shader.entry_point.function].decorations.has(name)
    }

    /// Outside a fragment shader, the threads of a group must be arranged in fours.
    pub(super) fn require_derivatives(&mut self) {
        let entry_point = self.shader.entry_point;
        let [x, y, z] = entry_point.thread_group_size.map(u128::from);
        let (mode, capability) = match entry_point.stage {
            Stage::Fragment => return,
            stage if !has_groups(stage) => {
                return self.unsupported(format_args!("derivatives in the {} stage", stage.name()));
            }
            _ if x % 2 == 0 && y % 2 == 0 && !self.has_attribute("DerivativeGroupLinear") => {
                (ExecutionMode::DerivativeGroupQuadsKHR, Capability::ComputeDerivativeGroupQuadsKHR)
            }
            _ if x * y * z % 4 == 0 && !self.has_attribute("DerivativeGroupQuad") => {
                (ExecutionMode::DerivativeGroupLinearKHR, Capability::ComputeDerivativeGroupLinearKHR)
            }
            _ => return self.unsupported("derivatives in a thread group that does not divide into quads"),
        };
        self.require(capability);
        self.shader.modes.push((mode, Vec::new()));
    }
}

fn has_groups(stage: Stage) -> bool {
    matches!(stage, Stage::Compute | Stage::Mesh | Stage::Amplification)
}

fn model(stage: Stage) -> Option<(ExecutionModel, Capability)> {
    use ExecutionModel::*;
    Some(match stage {
        Stage::Compute => (GLCompute, Capability::Shader),
        Stage::Vertex => (Vertex, Capability::Shader),
        Stage::Fragment => (Fragment, Capability::Shader),
        Stage::Geometry => (Geometry, Capability::Geometry),
        Stage::Hull => (TessellationControl, Capability::Tessellation),
        Stage::Domain => (TessellationEvaluation, Capability::Tessellation),
        Stage::Mesh => (MeshEXT, Capability::MeshShadingEXT),
        Stage::Amplification => (TaskEXT, Capability::MeshShadingEXT),
        Stage::RayGeneration => (RayGenerationKHR, Capability::RayTracingKHR),
        Stage::Intersection => (IntersectionKHR, Capability::RayTracingKHR),
        Stage::AnyHit => (AnyHitKHR, Capability::RayTracingKHR),
        Stage::ClosestHit => (ClosestHitKHR, Capability::RayTracingKHR),
        Stage::Miss => (MissKHR, Capability::RayTracingKHR),
        Stage::Callable => (CallableKHR, Capability::RayTracingKHR),
        _ => return None,
    })
}

/// The modes that an entry point declares. It reads the signature, so it comes before the passes.
pub(super) fn modes(module: &Module, entry_point: &EntryPoint) -> Vec<Mode> {
    use ExecutionMode::*;
    let function = &module.functions[entry_point.function];
    let attribute = |name| function.decorations.attribute(name);
    let number = |name| attribute(name).and_then(|it| it.int(0)).unwrap_or(1) as u32;
    let word = |name, table: &[(&str, ExecutionMode)]| {
        let given = attribute(name)?.string(0)?;
        table.iter().find(|row| given.eq_ignore_ascii_case(row.0)).map(|row| row.1)
    };
    let count = |words: &[&str]| parameter_length(&module.types, &function.parameters, words);
    let declared = |table: &[(&str, ExecutionMode)]| {
        table
            .iter()
            .find(|row| {
                count(&[row.0]).is_some() || module.globals.values().any(|global| global.decorations.has(row.0))
            })
            .map(|row| row.1)
    };

    let (mut flags, mut counts) = (Vec::new(), Vec::new());
    match entry_point.stage {
        Stage::Fragment => flags.extend([
            Some(OriginUpperLeft),
            attribute("earlydepthstencil").or(attribute("postdepthcoverage")).map(|_| EarlyFragmentTests),
        ]),
        Stage::Geometry => {
            let inputs = [
                ("line", InputLines),
                ("triangle", Triangles),
                ("lineadj", InputLinesAdjacency),
                ("triangleadj", InputTrianglesAdjacency),
            ];
            let outputs = [("LineStream", OutputLineStrip), ("TriangleStream", OutputTriangleStrip)];
            flags.extend([declared(&inputs).or(Some(InputPoints)), declared(&outputs).or(Some(OutputPoints))]);
            counts.extend([(Invocations, number("instance")), (OutputVertices, number("maxvertexcount"))]);
        }
        Stage::Hull | Stage::Domain => {
            let spacings = [
                ("integer", SpacingEqual),
                ("pow2", SpacingEqual),
                ("fractional_even", SpacingFractionalEven),
                ("fractional_odd", SpacingFractionalOdd),
            ];
            let orders = [("triangle_cw", VertexOrderCw), ("triangle_ccw", VertexOrderCcw), ("point", PointMode)];
            let domain = word("domain", &[("tri", Triangles), ("quad", Quads), ("isoline", Isolines)]);
            flags.extend([domain, word("partitioning", &spacings), word("outputtopology", &orders)]);
            counts.extend((entry_point.stage == Stage::Hull).then(|| (OutputVertices, number("outputcontrolpoints"))));
        }
        Stage::Mesh => {
            let topology = word("outputtopology", &[("point", OutputPoints), ("line", OutputLinesEXT)]);
            flags.push(topology.or(Some(OutputTrianglesEXT)));
            counts.push((OutputVertices, count(&["vertices", "OutputVertices"]).unwrap_or(1)));
            counts.push((
                OutputPrimitivesEXT,
                count(&["indices", "OutputIndices", "primitives", "OutputPrimitives"]).unwrap_or(1),
            ));
        }
        _ => {}
    }
    let flags = flags.into_iter().flatten().map(|flag| (flag, Vec::new()));
    flags.chain(counts.into_iter().map(|(mode, count)| (mode, vec![count]))).collect()
}
