//! The built-in variables of GLSL, WGSL and Metal that stand for each system-value semantic.

use slangpad_ir::Scalar::{Bool, F32, I32, U32};
use slangpad_ir::{Scalar, Semantic, Stage};
use slangpad_layout::Api;

#[derive(Clone, Copy)]
pub(super) struct BuiltIn {
    pub name: &'static str,
    /// Empty if none is needed.
    pub extension: &'static str,
    pub scalar: Scalar,
    /// 1 for a scalar; 0 for an array of scalars, which may be longer than the program's.
    pub len: u8,
}

const DRAW: &str = "GL_ARB_shader_draw_parameters";
const LAYERS: &str = "GL_ARB_shader_viewport_layer_array";
const SUBGROUP: &str = "GL_KHR_shader_subgroup_basic";
const RATE: &str = "GL_EXT_fragment_shading_rate";

type Row = (&'static str, &'static str, Scalar, u8, &'static str);

/// Direct3D counts vertices and instances from the start of the draw, and Vulkan from the start of the buffer.
const GLSL: &[Row] = &[
    ("SV_DispatchThreadID", "gl_GlobalInvocationID", U32, 3, ""),
    ("SV_GroupThreadID", "gl_LocalInvocationID", U32, 3, ""),
    ("SV_GroupID", "gl_WorkGroupID", U32, 3, ""),
    ("SV_GroupIndex", "gl_LocalInvocationIndex", U32, 1, ""),
    ("SV_Position", "gl_Position", F32, 4, ""),
    ("SV_PointSize", "gl_PointSize", F32, 1, ""),
    ("SV_PointCoord", "gl_PointCoord", F32, 2, ""),
    ("SV_ClipDistance", "gl_ClipDistance", F32, 0, ""),
    ("SV_CullDistance", "gl_CullDistance", F32, 0, ""),
    ("SV_VertexID", "(gl_VertexIndex - gl_BaseVertexARB)", I32, 1, DRAW),
    ("SV_InstanceID", "(gl_InstanceIndex - gl_BaseInstanceARB)", I32, 1, DRAW),
    ("SV_VulkanVertexID", "gl_VertexIndex", I32, 1, ""),
    ("SV_VulkanInstanceID", "gl_InstanceIndex", I32, 1, ""),
    ("SV_StartVertexLocation", "gl_BaseVertexARB", I32, 1, DRAW),
    ("SV_StartInstanceLocation", "gl_BaseInstanceARB", I32, 1, DRAW),
    ("SV_DrawIndex", "gl_DrawIDARB", I32, 1, DRAW),
    ("SV_ViewID", "gl_ViewIndex", I32, 1, "GL_EXT_multiview"),
    ("SV_DeviceIndex", "gl_DeviceIndex", I32, 1, "GL_EXT_device_group"),
    ("SV_PrimitiveID", "gl_PrimitiveID", I32, 1, ""),
    ("SV_RenderTargetArrayIndex", "gl_Layer", I32, 1, LAYERS),
    ("SV_ViewportArrayIndex", "gl_ViewportIndex", I32, 1, LAYERS),
    ("SV_GSInstanceID", "gl_InvocationID", I32, 1, ""),
    ("SV_OutputControlPointID", "gl_InvocationID", I32, 1, ""),
    ("SV_DomainLocation", "gl_TessCoord", F32, 3, ""),
    ("SV_TessFactor", "gl_TessLevelOuter", F32, 0, ""),
    ("SV_InsideTessFactor", "gl_TessLevelInner", F32, 0, ""),
    ("SV_IsFrontFace", "gl_FrontFacing", Bool, 1, ""),
    ("SV_SampleIndex", "gl_SampleID", I32, 1, ""),
    ("SV_VulkanSamplePosition", "gl_SamplePosition", F32, 2, ""),
    ("SV_Coverage", "gl_SampleMask[0]", I32, 1, ""),
    ("SV_InnerCoverage", "gl_FragFullyCoveredNV", Bool, 1, "GL_NV_conservative_raster_underestimation"),
    ("SV_Depth", "gl_FragDepth", F32, 1, ""),
    ("SV_DepthGreaterEqual", "gl_FragDepth", F32, 1, ""),
    ("SV_DepthLessEqual", "gl_FragDepth", F32, 1, ""),
    ("SV_StencilRef", "gl_FragStencilRefARB", I32, 1, "GL_ARB_shader_stencil_export"),
    ("SV_Barycentrics", "gl_BaryCoordEXT", F32, 3, "GL_EXT_fragment_shader_barycentric"),
    ("SV_ShadingRate", "gl_PrimitiveShadingRateEXT", I32, 1, RATE),
    ("SV_FragSize", "gl_FragSizeEXT", I32, 2, "GL_EXT_fragment_invocation_density"),
    ("SV_FragInvocationCount", "gl_FragInvocationCountEXT", I32, 1, "GL_EXT_fragment_invocation_density"),
    ("SV_CullPrimitive", "gl_CullPrimitiveEXT", Bool, 1, "GL_EXT_mesh_shader"),
    ("SV_WaveLaneIndex", "gl_SubgroupInvocationID", U32, 1, SUBGROUP),
    ("SV_WaveLaneCount", "gl_SubgroupSize", U32, 1, SUBGROUP),
    ("SV_WaveIndex", "gl_SubgroupID", U32, 1, SUBGROUP),
    ("NV_X_Right", "gl_PositionPerViewNV[1]", F32, 4, "GL_NVX_multiview_per_view_attributes"),
    ("NV_Viewport_Mask", "gl_ViewportMaskPerViewNV", I32, 0, "GL_NVX_multiview_per_view_attributes"),
];

const WGSL: &[Row] = &[
    ("SV_DispatchThreadID", "global_invocation_id", U32, 3, ""),
    ("SV_GroupThreadID", "local_invocation_id", U32, 3, ""),
    ("SV_GroupID", "workgroup_id", U32, 3, ""),
    ("SV_GroupIndex", "local_invocation_index", U32, 1, ""),
    ("SV_Position", "position", F32, 4, ""),
    ("SV_VertexID", "vertex_index", U32, 1, ""),
    ("SV_InstanceID", "instance_index", U32, 1, ""),
    ("SV_VulkanVertexID", "vertex_index", U32, 1, ""),
    ("SV_VulkanInstanceID", "instance_index", U32, 1, ""),
    ("SV_IsFrontFace", "front_facing", Bool, 1, ""),
    ("SV_SampleIndex", "sample_index", U32, 1, ""),
    ("SV_Coverage", "sample_mask", U32, 1, ""),
    ("SV_Depth", "frag_depth", F32, 1, ""),
    ("SV_DepthGreaterEqual", "frag_depth", F32, 1, ""),
    ("SV_DepthLessEqual", "frag_depth", F32, 1, ""),
    ("SV_PrimitiveID", "primitive_index", U32, 1, "primitive_index"),
    ("SV_WaveLaneIndex", "subgroup_invocation_id", U32, 1, "subgroups"),
    ("SV_WaveLaneCount", "subgroup_size", U32, 1, "subgroups"),
    ("SV_WaveIndex", "subgroup_id", U32, 1, "subgroups"),
];

const METAL: &[Row] = &[
    ("SV_DispatchThreadID", "thread_position_in_grid", U32, 3, ""),
    ("SV_GroupThreadID", "thread_position_in_threadgroup", U32, 3, ""),
    ("SV_GroupID", "threadgroup_position_in_grid", U32, 3, ""),
    ("SV_GroupIndex", "thread_index_in_threadgroup", U32, 1, ""),
    ("SV_Position", "position", F32, 4, ""),
    ("SV_PointSize", "point_size", F32, 1, ""),
    ("SV_PointCoord", "point_coord", F32, 2, ""),
    ("SV_VertexID", "vertex_id", U32, 1, ""),
    ("SV_InstanceID", "instance_id", U32, 1, ""),
    ("SV_VulkanVertexID", "vertex_id", U32, 1, ""),
    ("SV_VulkanInstanceID", "instance_id", U32, 1, ""),
    ("SV_StartVertexLocation", "base_vertex", U32, 1, ""),
    ("SV_StartInstanceLocation", "base_instance", U32, 1, ""),
    ("SV_PrimitiveID", "primitive_id", U32, 1, ""),
    ("SV_RenderTargetArrayIndex", "render_target_array_index", U32, 1, ""),
    ("SV_ViewportArrayIndex", "viewport_array_index", U32, 1, ""),
    ("SV_IsFrontFace", "front_facing", Bool, 1, ""),
    ("SV_SampleIndex", "sample_id", U32, 1, ""),
    ("SV_Coverage", "sample_mask", U32, 1, ""),
    ("SV_Barycentrics", "barycentric_coord", F32, 3, ""),
    ("SV_Depth", "depth(any)", F32, 1, ""),
    ("SV_DepthGreaterEqual", "depth(greater)", F32, 1, ""),
    ("SV_DepthLessEqual", "depth(less)", F32, 1, ""),
    ("SV_StencilRef", "stencil", U32, 1, ""),
    ("SV_WaveLaneIndex", "thread_index_in_simdgroup", U32, 1, ""),
    ("SV_WaveLaneCount", "threads_per_simdgroup", U32, 1, ""),
    ("SV_WaveIndex", "simdgroup_index_in_threadgroup", U32, 1, ""),
];

pub(super) fn built_in(
    api: Api,
    stage: Stage,
    is_input: bool,
    is_linear: bool,
    semantic: &Semantic,
) -> Option<BuiltIn> {
    let rows = match api {
        Api::WebGpu => WGSL,
        Api::Metal => METAL,
        _ => GLSL,
    };
    let &(_, name, scalar, len, extension) = rows.iter().find(|row| semantic.is(row.0))?;
    let name = match (name, stage) {
        ("gl_Position", Stage::Fragment) => "gl_FragCoord",
        ("gl_PrimitiveID", Stage::Geometry) if is_input => "gl_PrimitiveIDIn",
        ("gl_SampleMask[0]", _) if is_input => "gl_SampleMaskIn[0]",
        ("gl_PrimitiveShadingRateEXT", _) if is_input => "gl_ShadingRateEXT",
        ("gl_BaryCoordEXT", _) if is_linear => "gl_BaryCoordNoPerspEXT",
        _ => name,
    };
    let is_core = extension == LAYERS && !matches!(stage, Stage::Vertex | Stage::Domain);
    Some(BuiltIn { name, extension: if is_core { "" } else { extension }, scalar, len })
}

/// GLSL's qualifier for a promise to move the depth only one way, which keeps the early depth test.
pub(super) fn depth_bound(semantic: &Semantic) -> Option<&'static str> {
    let bounds = [("SV_DepthGreaterEqual", "depth_greater"), ("SV_DepthLessEqual", "depth_less")];
    bounds.into_iter().find(|bound| semantic.is(bound.0)).map(|bound| bound.1)
}
