//! Operations of the rasteriser's stages: derivatives, interpolation, geometry streams and mesh output.

use super::row::{Effects, Kind, Row, row, spelled};
use super::spelling::{
    F32, GLSL, HLSL, Keys, METAL, Need, Spelling, WGSL, by_back_end, extension, shader_model, spell,
};

/// Operations on a stage's inputs and outputs, which GLSL keeps in globals. Operands are listed in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StageOp {
    /// `(stream, vertex)`: emits a vertex from a geometry shader.
    AppendVertex,
    /// `(x, y, z, payload)`: launches mesh shaders. The payload is a place.
    DispatchMesh,
    /// `(input, vertex)`: the value that a fragment input has at a vertex of the triangle. The input is a place.
    AttributeAtVertex,
    /// `(input)`, `(input, sample)` or `(input, offset)`: a fragment input, a place, interpolated elsewhere in the pixel.
    Interpolate,
    /// `(handle, options)`: the resource of the result type that a `uint2` descriptor handle names in the heap. The
    /// options are a `BindlessDescriptorOptions`.
    DescriptorFromHandle,
    /// `(resource)`: a `__DynamicResource` as the result type.
    ResourceAs,
}

const MESH: &[(Keys, Need)] = &[extension("GL_EXT_mesh_shader")];
const INTERLOCK: &[(Keys, Need)] = &[extension("GL_ARB_fragment_shader_interlock")];

/// GLSL and WGSL differentiate `float` alone.
macro_rules! derivative {
    ($name:literal, $glsl:literal, $wgsl:literal, $metal:literal $(, $hlsl:literal)?) => {
        spelled($name, Effects::Convergent, &[
            $(spell(HLSL, concat!($hlsl, "($0)")),)?
            spell(GLSL, concat!($glsl, "($0)")).on(F32),
            spell(WGSL, concat!($wgsl, "($0)")).on(F32),
            spell(METAL, concat!($metal, "($0)")),
        ])
        .elementwise()
    };
}

const fn stage(name: &'static str, op: StageOp, effects: Effects, spellings: &'static [Spelling]) -> Row {
    row(name, Kind::Stage(op), effects, spellings)
}

const fn interpolate(name: &'static str, spellings: &'static [Spelling]) -> Row {
    stage(name, StageOp::Interpolate, Effects::Convergent, spellings)
}

pub(super) const ROWS: &[Row] = &[
    derivative!("ddx", "dFdx", "dpdx", "dfdx", "ddx"),
    derivative!("ddy", "dFdy", "dpdy", "dfdy", "ddy"),
    derivative!("ddx_coarse", "dFdxCoarse", "dpdxCoarse", "dfdx", "ddx_coarse"),
    derivative!("ddy_coarse", "dFdyCoarse", "dpdyCoarse", "dfdy", "ddy_coarse"),
    derivative!("ddx_fine", "dFdxFine", "dpdxFine", "dfdx", "ddx_fine"),
    derivative!("ddy_fine", "dFdyFine", "dpdyFine", "dfdy", "ddy_fine"),
    derivative!("fwidth", "fwidth", "fwidth", "fwidth", "fwidth"),
    derivative!("fwidth_coarse", "fwidthCoarse", "fwidthCoarse", "fwidth"),
    derivative!("fwidth_fine", "fwidthFine", "fwidthFine", "fwidth"),
    spelled(
        "is_helper_lane",
        Effects::Convergent,
        &[
            spell(HLSL, "IsHelperLane()").needing(&[shader_model(66)]),
            spell(GLSL, "helperInvocationEXT()").needing(&[extension("GL_EXT_demote_to_helper_invocation")]),
        ],
    ),
    spelled("begin_interlock", Effects::Writes, &[spell(GLSL, "beginInvocationInterlockARB()").needing(INTERLOCK)]),
    spelled("end_interlock", Effects::Writes, &[spell(GLSL, "endInvocationInterlockARB()").needing(INTERLOCK)]),
    spelled("combine_sampler", Effects::Pure, &[spell(GLSL, "$R($*)")]),
    spelled("sample_count", Effects::Pure, &[spell(HLSL, "GetRenderTargetSampleCount()")]),
    spelled("sample_position", Effects::Pure, &[spell(HLSL, "GetRenderTargetSamplePosition($0)")]),
    spelled("texture_sample_position", Effects::Pure, &[spell(HLSL, "$0.GetSamplePosition($1)")]),
    spelled("subpass_load", Effects::Reads, &[spell(HLSL, "$0.SubpassLoad()"), spell(GLSL, "$R(subpassLoad($0))")]),
    spelled(
        "subpass_load_sample",
        Effects::Reads,
        &[spell(HLSL, "$0.SubpassLoad($1)"), spell(GLSL, "$R(subpassLoad($0, $1))")],
    ),
    interpolate(
        "interpolate_at_centroid",
        &[spell(HLSL, "EvaluateAttributeAtCentroid($0)"), spell(GLSL, "interpolateAtCentroid($0)")],
    ),
    interpolate(
        "interpolate_at_sample",
        &[spell(HLSL, "EvaluateAttributeAtSample($*)"), spell(GLSL, "interpolateAtSample($0, int($1))")],
    ),
    interpolate(
        "interpolate_snapped",
        &[spell(HLSL, "EvaluateAttributeSnapped($*)"), spell(GLSL, "interpolateAtOffset($0, vec2($1) / 16.0)")],
    ),
    interpolate(
        "interpolate_at_offset",
        &[spell(HLSL, "EvaluateAttributeSnapped($0, int2($1 * 16))"), spell(GLSL, "interpolateAtOffset($*)")],
    ),
    stage(
        "attribute_at_vertex",
        StageOp::AttributeAtVertex,
        Effects::Reads,
        &[
            spell(HLSL, "GetAttributeAtVertex($*)").needing(&[shader_model(61)]),
            by_back_end(GLSL).needing(&[extension("GL_EXT_fragment_shader_barycentric")]),
        ],
    ),
    stage("stream_append", StageOp::AppendVertex, Effects::Writes, &[spell(HLSL, "$0.Append($1)"), by_back_end(GLSL)]),
    spelled("stream_restart", Effects::Writes, &[spell(HLSL, "$0.RestartStrip()"), spell(GLSL, "EndPrimitive()")]),
    spelled(
        "set_mesh_output_counts",
        Effects::Writes,
        &[
            spell(HLSL, "SetMeshOutputCounts($*)").needing(&[shader_model(65)]),
            spell(GLSL, "SetMeshOutputsEXT($*)").needing(MESH),
        ],
    ),
    stage(
        "dispatch_mesh",
        StageOp::DispatchMesh,
        Effects::Writes,
        &[spell(HLSL, "DispatchMesh($*)").needing(&[shader_model(65)]), by_back_end(GLSL).needing(MESH)],
    ),
    stage("resource_as", StageOp::ResourceAs, Effects::Pure, &[by_back_end(GLSL)]),
    stage("descriptor_from_handle", StageOp::DescriptorFromHandle, Effects::Pure, &[by_back_end(HLSL | GLSL)]),
];
