//! Ray-tracing pipelines and inline ray queries. CUDA's spellings are OptiX's.

use super::row::{Effects, Kind, Row, row, spelled};
use super::spelling::{
    CUDA, GLSL, HLSL, Helper, Keys, Need, Spelling, always, by_back_end, extension, shader_model, spell,
};

/// Operations that pass data between ray-tracing stages, which GLSL keeps in globals. Operands are listed in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RayOp {
    /// `(scene, flags, instance_mask, hit_group_offset, hit_group_stride, miss_index, origin, t_min, direction, t_max,
    /// payload)`. The payload is a place.
    Trace,
    /// As `Trace`, with a `float` time before the payload.
    TraceMotion,
    /// `(index, payload)`: runs a callable shader. The payload is a place.
    Call,
    /// `(t, kind, attributes)`: whether the hit is accepted.
    ReportHit,
    /// `()`: ends an any-hit shader. GLSL writes it as a statement.
    Terminate,
    /// `(object, ..., payload)`: a hit object's operation on a payload, which is a place.
    HitObjectPayload,
    /// `(object, ..., attributes)`: a hit object's operation on attributes, which are a place if it writes them.
    HitObjectAttributes,
}

const MODEL_63: &[(Keys, Need)] = &[shader_model(63)];
const MODEL_65: &[(Keys, Need)] = &[shader_model(65)];
const PIPELINE: &[(Keys, Need)] = &[always(Need::Version(460)), extension("GL_EXT_ray_tracing")];
const MOTION: &[(Keys, Need)] =
    &[always(Need::Version(460)), extension("GL_EXT_ray_tracing"), extension("GL_NV_ray_tracing_motion_blur")];
const QUERY: &[(Keys, Need)] = &[always(Need::Version(460)), extension("GL_EXT_ray_query")];
const POSITIONS: &[(Keys, Need)] = &[always(Need::Version(460)), extension("GL_EXT_ray_tracing_position_fetch")];
const CLUSTERS: &[(Keys, Need)] = &[always(Need::Version(460)), extension("GL_NV_cluster_acceleration_structure")];
const OPTIX: &[(Keys, Need)] = &[always(Need::Header("optix.h"))];

const OWN_GLSL: Spelling = by_back_end(GLSL).needing(PIPELINE);
const OWN_OPTIX: Spelling = by_back_end(CUDA).needing(OPTIX);

const fn hlsl(template: &'static str) -> Spelling {
    spell(HLSL, template).needing(MODEL_63)
}

const fn glsl(template: &'static str) -> Spelling {
    spell(GLSL, template).needing(PIPELINE)
}

const fn optix(template: &'static str) -> Spelling {
    spell(CUDA, template).needing(OPTIX)
}

/// A value that the pipeline gives a ray-tracing stage. The row has HLSL's name for it.
macro_rules! system_value {
    ($name:literal, $glsl:literal $(, $optix:literal)?) => {
        spelled($name, Effects::Reads, &[hlsl(concat!($name, "()")), glsl($glsl) $(, optix($optix))?])
    };
}

/// A method of `RayQuery`, whose first operand is the query's place. The row has HLSL's name for it.
macro_rules! query {
    ($name:literal, $effects:ident, $arguments:literal, $glsl:expr) => {
        spelled(
            concat!("RayQuery.", $name),
            Effects::$effects,
            &[
                spell(HLSL, concat!("$0.", $name, "(", $arguments, ")")).needing(MODEL_65),
                spell(GLSL, $glsl).needing(QUERY),
            ],
        )
    };
}

/// A property of a query's candidate or committed hit. GLSL's answer goes through the function `$convert`.
macro_rules! hit {
    ($name:literal, $glsl:literal, $committed:literal) => {
        query!($name, Reads, "", concat!("rayQueryGetIntersection", $glsl, "EXT($0, ", $committed, ")"))
    };
    ($name:literal, $glsl:literal, $committed:literal, $convert:literal) => {
        query!($name, Reads, "", concat!($convert, "(rayQueryGetIntersection", $glsl, "EXT($0, ", $committed, "))"))
    };
}

const fn ray(name: &'static str, op: RayOp, spellings: &'static [Spelling]) -> Row {
    row(name, Kind::Ray(op), Effects::Writes, spellings)
}

pub(super) const ROWS: &[Row] = &[
    ray(
        "trace_ray",
        RayOp::Trace,
        &[
            spell(HLSL, "TraceRay($0, $1, $2, $3, $4, $5, slang_ray($6, $7, $8, $9), $A)")
                .needing(&[shader_model(63), always(Need::Helper(&MAKE_RAY))]),
            OWN_GLSL,
            OWN_OPTIX,
        ],
    ),
    ray("trace_motion_ray", RayOp::TraceMotion, &[by_back_end(GLSL).needing(MOTION), OWN_OPTIX]),
    ray("call_shader", RayOp::Call, &[hlsl("CallShader($*)"), OWN_GLSL, optix("optixDirectCall<void>($0, &$1)")]),
    // These two take the location of a global in place of the payload.
    ray("trace_ray_at_location", RayOp::Trace, &[OWN_GLSL]),
    ray("call_shader_at_location", RayOp::Call, &[OWN_GLSL]),
    ray("report_hit", RayOp::ReportHit, &[hlsl("ReportHit($*)"), OWN_GLSL, OWN_OPTIX]),
    ray(
        "ignore_hit",
        RayOp::Terminate,
        &[hlsl("IgnoreHit()"), glsl("ignoreIntersectionEXT"), optix("optixIgnoreIntersection()")],
    ),
    ray(
        "accept_hit_and_end_search",
        RayOp::Terminate,
        &[hlsl("AcceptHitAndEndSearch()"), glsl("terminateRayEXT"), optix("optixTerminateRay()")],
    ),
    system_value!("DispatchRaysIndex", "gl_LaunchIDEXT", "optixGetLaunchIndex()"),
    system_value!("DispatchRaysDimensions", "gl_LaunchSizeEXT", "optixGetLaunchDimensions()"),
    system_value!("WorldRayOrigin", "gl_WorldRayOriginEXT", "optixGetWorldRayOrigin()"),
    system_value!("WorldRayDirection", "gl_WorldRayDirectionEXT", "optixGetWorldRayDirection()"),
    system_value!("ObjectRayOrigin", "gl_ObjectRayOriginEXT"),
    system_value!("ObjectRayDirection", "gl_ObjectRayDirectionEXT"),
    system_value!("RayTMin", "gl_RayTminEXT", "optixGetRayTmin()"),
    system_value!("RayTCurrent", "gl_RayTmaxEXT", "optixGetRayTmax()"),
    system_value!("RayFlags", "gl_IncomingRayFlagsEXT", "optixGetRayFlags()"),
    system_value!("InstanceIndex", "uint(gl_InstanceID)", "optixGetInstanceIndex()"),
    system_value!("InstanceID", "uint(gl_InstanceCustomIndexEXT)", "optixGetInstanceId()"),
    system_value!("PrimitiveIndex", "uint(gl_PrimitiveID)", "optixGetPrimitiveIndex()"),
    system_value!("GeometryIndex", "uint(gl_GeometryIndexEXT)", "optixGetSbtGASIndex()"),
    system_value!("HitKind", "gl_HitKindEXT", "optixGetHitKind()"),
    system_value!("ObjectToWorld3x4", "transpose(gl_ObjectToWorldEXT)"),
    system_value!("ObjectToWorld4x3", "gl_ObjectToWorldEXT"),
    system_value!("WorldToObject3x4", "transpose(gl_WorldToObjectEXT)"),
    system_value!("WorldToObject4x3", "gl_WorldToObjectEXT"),
    spelled("optix_object_ray_origin", Effects::Reads, &[optix("optixGetObjectRayOrigin()")]),
    spelled("optix_object_ray_direction", Effects::Reads, &[optix("optixGetObjectRayDirection()")]),
    spelled("optix_object_to_world", Effects::Writes, &[optix("optixGetObjectToWorldTransformMatrix(&$0)")]),
    spelled("optix_world_to_object", Effects::Writes, &[optix("optixGetWorldToObjectTransformMatrix(&$0)")]),
    spelled(
        "ray_current_time",
        Effects::Reads,
        &[spell(GLSL, "gl_CurrentRayTimeNV").needing(MOTION), optix("optixGetRayTime()")],
    ),
    spelled(
        "hit_vertex_position",
        Effects::Reads,
        &[spell(GLSL, "gl_HitTriangleVertexPositionsEXT[$0]").needing(POSITIONS)],
    ),
    spelled("report_intersection", Effects::Writes, &[glsl("reportIntersectionEXT($*)")]),
    spelled(
        "hit_cluster",
        Effects::Reads,
        &[spell(GLSL, "gl_ClusterIDNV").needing(CLUSTERS), optix("optixGetClusterId()")],
    ),
    spelled("acceleration_structure_at", Effects::Pure, &[spell(GLSL, "accelerationStructureEXT($0)"), optix("$0")]),
    spelled(
        "RayQuery.CandidateClusterID",
        Effects::Reads,
        &[spell(GLSL, "rayQueryGetIntersectionClusterIdNV($0, false)").needing(CLUSTERS)],
    ),
    spelled(
        "RayQuery.CommittedClusterID",
        Effects::Reads,
        &[spell(GLSL, "rayQueryGetIntersectionClusterIdNV($0, true)").needing(CLUSTERS)],
    ),
    // The operands after the query are the scene, the flags, the instance mask, and the ray's four fields.
    spelled(
        "RayQuery.TraceRayInline",
        Effects::Writes,
        &[
            spell(HLSL, "$0.TraceRayInline($1, $2, $3, slang_ray($4, $5, $6, $7))")
                .needing(&[shader_model(65), always(Need::Helper(&MAKE_RAY))]),
            spell(GLSL, "rayQueryInitializeEXT($*)").needing(QUERY),
        ],
    ),
    query!("Proceed", Writes, "", "rayQueryProceedEXT($0)"),
    query!("Abort", Writes, "", "rayQueryTerminateEXT($0)"),
    query!("CommitNonOpaqueTriangleHit", Writes, "", "rayQueryConfirmIntersectionEXT($0)"),
    query!("CommitProceduralPrimitiveHit", Writes, "$1", "rayQueryGenerateIntersectionEXT($0, $1)"),
    query!("RayFlags", Reads, "", "rayQueryGetRayFlagsEXT($0)"),
    query!("RayTMin", Reads, "", "rayQueryGetRayTMinEXT($0)"),
    query!("WorldRayOrigin", Reads, "", "rayQueryGetWorldRayOriginEXT($0)"),
    query!("WorldRayDirection", Reads, "", "rayQueryGetWorldRayDirectionEXT($0)"),
    query!("CandidateProceduralPrimitiveNonOpaque", Reads, "", "!rayQueryGetIntersectionCandidateAABBOpaqueEXT($0)"),
    hit!("CandidateType", "Type", false),
    hit!("CommittedStatus", "Type", true),
    hit!("CandidateTriangleRayT", "T", false),
    hit!("CommittedRayT", "T", true),
    hit!("CandidateInstanceIndex", "InstanceId", false, "uint"),
    hit!("CommittedInstanceIndex", "InstanceId", true, "uint"),
    hit!("CandidateInstanceID", "InstanceCustomIndex", false, "uint"),
    hit!("CommittedInstanceID", "InstanceCustomIndex", true, "uint"),
    hit!("CandidateInstanceContributionToHitGroupIndex", "InstanceShaderBindingTableRecordOffset", false),
    hit!("CommittedInstanceContributionToHitGroupIndex", "InstanceShaderBindingTableRecordOffset", true),
    hit!("CandidateGeometryIndex", "GeometryIndex", false, "uint"),
    hit!("CommittedGeometryIndex", "GeometryIndex", true, "uint"),
    hit!("CandidatePrimitiveIndex", "PrimitiveIndex", false, "uint"),
    hit!("CommittedPrimitiveIndex", "PrimitiveIndex", true, "uint"),
    hit!("CandidateObjectRayOrigin", "ObjectRayOrigin", false),
    hit!("CommittedObjectRayOrigin", "ObjectRayOrigin", true),
    hit!("CandidateObjectRayDirection", "ObjectRayDirection", false),
    hit!("CommittedObjectRayDirection", "ObjectRayDirection", true),
    hit!("CandidateTriangleBarycentrics", "Barycentrics", false),
    hit!("CommittedTriangleBarycentrics", "Barycentrics", true),
    hit!("CandidateTriangleFrontFace", "FrontFace", false),
    hit!("CommittedTriangleFrontFace", "FrontFace", true),
    hit!("CandidateObjectToWorld3x4", "ObjectToWorld", false, "transpose"),
    hit!("CommittedObjectToWorld3x4", "ObjectToWorld", true, "transpose"),
    hit!("CandidateObjectToWorld4x3", "ObjectToWorld", false),
    hit!("CommittedObjectToWorld4x3", "ObjectToWorld", true),
    hit!("CandidateWorldToObject3x4", "WorldToObject", false, "transpose"),
    hit!("CommittedWorldToObject3x4", "WorldToObject", true, "transpose"),
    hit!("CandidateWorldToObject4x3", "WorldToObject", false),
    hit!("CommittedWorldToObject4x3", "WorldToObject", true),
    spelled(
        "RayQuery.CandidateVertexPositions",
        Effects::Writes,
        &[spell(GLSL, "rayQueryGetIntersectionTriangleVertexPositionsEXT($0, false, $1)").needing(POSITIONS)],
    ),
    spelled(
        "RayQuery.CommittedVertexPositions",
        Effects::Writes,
        &[spell(GLSL, "rayQueryGetIntersectionTriangleVertexPositionsEXT($0, true, $1)").needing(POSITIONS)],
    ),
];

const MAKE_RAY: Helper = Helper {
    name: "slang_ray",
    text: "RayDesc slang_ray(float3 origin, float tMin, float3 direction, float tMax)\n{\n    \
           RayDesc ray = { origin, tMin, direction, tMax };\n    return ray;\n}\n",
};
