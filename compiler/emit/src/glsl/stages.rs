//! The layout declarations and the extensions that each stage of the pipeline needs.

use slangpad_ir::{EntryPoint, Module, Stage};
use slangpad_layout::{Kind, ProgramLayout};

use super::Glsl;
use crate::shading::{group_size_constant, parameter_length};

/// What glslang takes along each axis. A specialisation constant's default may be more, since the host will set it.
const LARGEST_GROUP: [u32; 3] = [1024, 1024, 64];

/// The attributes of a fragment shader, with their layout qualifiers and extensions.
const FRAGMENT_MODES: [(&str, &str, &str); 4] = [
    ("earlydepthstencil", "early_fragment_tests", ""),
    ("postdepthcoverage", "post_depth_coverage", "GL_ARB_post_depth_coverage"),
    ("QuadDerivatives", "quad_derivatives", "GL_EXT_shader_quad_control"),
    ("RequireFullQuads", "full_quads", "GL_EXT_shader_quad_control"),
];

impl Glsl<'_> {
    /// Outside a fragment shader, derivatives need the threads of a group arranged in fours.
    pub(super) fn require_derivatives(&mut self, module: &Module) {
        let Some(entry_point) = self.entry_point.filter(|entry_point| entry_point.stage != Stage::Fragment) else {
            return;
        };
        let has = |name| module.functions[entry_point.function].decorations.has(name);
        let fits_quads = entry_point.thread_group_size[..2].iter().all(|size| size % 2 == 0);
        let is_linear = has("DerivativeGroupLinear") || has("derivative_group_linearNV") || !fits_quads;
        self.require("GL_NV_compute_shader_derivatives");
        let line =
            if is_linear { "layout(derivative_group_linearNV) in;" } else { "layout(derivative_group_quadsNV) in;" };
        self.definitions.helper("derivative_group", line);
    }

    pub(super) fn require_stage(&mut self, module: &Module, entry_point: &EntryPoint) {
        let (stage, has) = (entry_point.stage, |name| module.functions[entry_point.function].decorations.has(name));
        for (_, _, extension) in FRAGMENT_MODES.iter().filter(|mode| stage == Stage::Fragment && has(mode.0)) {
            self.require(extension);
        }
        if stage.is_ray_tracing() {
            self.version = 460;
            self.require("GL_EXT_ray_tracing");
        } else if matches!(stage, Stage::Mesh | Stage::Amplification) {
            self.require("GL_EXT_mesh_shader");
        }
    }
}

/// The `layout(...) in;` and `layout(...) out;` lines. It reads the signature, so it comes before the passes.
pub(super) fn layouts(module: &Module, layout: &ProgramLayout, entry_point: &EntryPoint) -> Vec<String> {
    let function = &module.functions[entry_point.function];
    let number = |name| function.decorations.attribute(name).and_then(|attribute| attribute.int(0));
    let word = |name| function.decorations.attribute(name).and_then(|attribute| attribute.string(0));
    let count = |words: &[&str]| parameter_length(&module.types, &function.parameters, words);
    let (mut inputs, mut outputs): (Vec<String>, Vec<String>) = Default::default();
    match entry_point.stage {
        Stage::Fragment => {
            inputs.extend(
                FRAGMENT_MODES.iter().filter(|mode| function.decorations.has(mode.0)).map(|mode| mode.1.into()),
            );
        }
        Stage::Geometry => {
            let primitives = [
                ("line", "lines"),
                ("triangle", "triangles"),
                ("lineadj", "lines_adjacency"),
                ("triangleadj", "triangles_adjacency"),
            ];
            let at_global_scope = |modifier| module.globals.values().any(|global| global.decorations.has(modifier));
            let primitive =
                primitives.iter().find(|primitive| count(&[primitive.0]).is_some() || at_global_scope(primitive.0));
            inputs.push(primitive.map_or("points", |primitive| primitive.1).into());
            inputs.extend(number("instance").map(|count| format!("invocations = {count}")));
            let streams = [("LineStream", "line_strip"), ("TriangleStream", "triangle_strip")];
            let stream = streams.iter().find(|stream| count(&[stream.0]).is_some());
            outputs.push(stream.map_or("points", |stream| stream.1).into());
            outputs.push(format!("max_vertices = {}", number("maxvertexcount").unwrap_or(1)));
        }
        Stage::Hull => outputs.push(format!("vertices = {}", number("outputcontrolpoints").unwrap_or(1))),
        Stage::Domain => {
            let shapes = [("quad", "quads"), ("isoline", "isolines")];
            inputs.push(translate(word("domain"), &shapes).unwrap_or("triangles").into());
            let spacings =
                [("fractional_even", "fractional_even_spacing"), ("fractional_odd", "fractional_odd_spacing")];
            inputs.extend(translate(word("partitioning"), &spacings).map(String::from));
            let orders = [("triangle_cw", "cw"), ("triangle_ccw", "ccw"), ("point", "point_mode")];
            inputs.extend(translate(word("outputtopology"), &orders).map(String::from));
        }
        Stage::Mesh => {
            let shapes = [("point", "points"), ("line", "lines")];
            outputs.push(translate(word("outputtopology"), &shapes).unwrap_or("triangles").into());
            outputs.push(format!("max_vertices = {}", count(&["vertices", "OutputVertices"]).unwrap_or(1)));
            outputs.push(format!("max_primitives = {}", count(&["indices", "OutputIndices"]).unwrap_or(1)));
        }
        _ => {}
    }
    if matches!(entry_point.stage, Stage::Compute | Stage::Mesh | Stage::Amplification) {
        for ((index, axis), size) in ['x', 'y', 'z'].into_iter().enumerate().zip(entry_point.thread_group_size) {
            let constant = group_size_constant(module, entry_point, index);
            let id = constant.and_then(|id| layout.globals[id].as_ref()?.binding(Kind::SpecializationConstant));
            let is_default = id.is_none() || (1..=LARGEST_GROUP[index]).contains(&size);
            inputs.extend((is_default && (axis == 'x' || size != 1)).then(|| format!("local_size_{axis} = {size}")));
            inputs.extend(id.map(|id| format!("local_size_{axis}_id = {}", id.index)));
        }
    }
    let lines = [(inputs, "in"), (outputs, "out")].into_iter().filter(|(qualifiers, _)| !qualifiers.is_empty());
    lines.map(|(qualifiers, direction)| format!("layout({}) {direction};", qualifiers.join(", "))).collect()
}

fn translate(word: Option<&str>, table: &[(&str, &'static str)]) -> Option<&'static str> {
    table.iter().find(|row| word.is_some_and(|word| word.eq_ignore_ascii_case(row.0))).map(|row| row.1)
}
