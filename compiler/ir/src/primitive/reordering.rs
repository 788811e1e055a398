//! Hit objects and thread reordering, as `GL_NV_shader_invocation_reorder` has them. The first operand is the object.

use super::RayOp;
use super::row::{Effects, Kind, Row, row, spelled};
use super::spelling::{GLSL, Keys, Need, Spelling, always, extension, spell};

const REORDER: &[(Keys, Need)] = &[
    always(Need::Version(460)),
    extension("GL_EXT_ray_tracing"),
    extension("GL_NV_shader_invocation_reorder"),
    extension("GL_NV_ray_tracing_motion_blur"),
];

const fn glsl(template: &'static str) -> Spelling {
    spell(GLSL, template).needing(REORDER.split_at(3).0)
}

const fn motion(template: &'static str) -> Spelling {
    spell(GLSL, template).needing(REORDER)
}

const fn with_payload(name: &'static str, spellings: &'static [Spelling]) -> Row {
    row(name, Kind::Ray(RayOp::HitObjectPayload), Effects::Writes, spellings)
}

const fn with_attributes(name: &'static str, spellings: &'static [Spelling]) -> Row {
    row(name, Kind::Ray(RayOp::HitObjectAttributes), Effects::Writes, spellings)
}

macro_rules! property {
    ($name:literal, $template:literal) => {
        spelled(concat!("HitObject.", $name), Effects::Reads, &[glsl($template)])
    };
}

pub(super) const ROWS: &[Row] = &[
    with_payload("HitObject.TraceRay", &[glsl("hitObjectTraceRayNV($*)")]),
    with_payload("HitObject.TraceMotionRay", &[motion("hitObjectTraceRayMotionNV($*)")]),
    with_payload("HitObject.ExecuteShader", &[glsl("hitObjectExecuteShaderNV($*)")]),
    with_attributes("HitObject.RecordHit", &[glsl("hitObjectRecordHitNV($*)")]),
    with_attributes("HitObject.RecordMotionHit", &[motion("hitObjectRecordHitMotionNV($*)")]),
    with_attributes("HitObject.RecordHitWithIndex", &[glsl("hitObjectRecordHitWithIndexNV($*)")]),
    with_attributes("HitObject.RecordMotionHitWithIndex", &[motion("hitObjectRecordHitWithIndexMotionNV($*)")]),
    with_attributes("HitObject.GetAttributes", &[glsl("hitObjectGetAttributesNV($*)")]),
    spelled("HitObject.RecordMiss", Effects::Writes, &[glsl("hitObjectRecordMissNV($*)")]),
    spelled("HitObject.RecordMotionMiss", Effects::Writes, &[motion("hitObjectRecordMissMotionNV($*)")]),
    spelled("HitObject.RecordEmpty", Effects::Writes, &[glsl("hitObjectRecordEmptyNV($0)")]),
    spelled("reorder_thread", Effects::Writes, &[glsl("reorderThreadNV($*)")]),
    property!("IsHit", "hitObjectIsHitNV($0)"),
    property!("IsMiss", "hitObjectIsMissNV($0)"),
    property!("IsNop", "hitObjectIsEmptyNV($0)"),
    property!("GetInstanceIndex", "uint(hitObjectGetInstanceIdNV($0))"),
    property!("GetInstanceID", "uint(hitObjectGetInstanceCustomIndexNV($0))"),
    property!("GetGeometryIndex", "uint(hitObjectGetGeometryIndexNV($0))"),
    property!("GetPrimitiveIndex", "uint(hitObjectGetPrimitiveIndexNV($0))"),
    property!("GetHitKind", "hitObjectGetHitKindNV($0)"),
    property!("GetShaderTableIndex", "hitObjectGetShaderBindingTableRecordIndexNV($0)"),
    property!("GetRayTMin", "hitObjectGetRayTMinNV($0)"),
    property!("GetRayTCurrent", "hitObjectGetRayTMaxNV($0)"),
    property!("GetCurrentTime", "hitObjectGetCurrentTimeNV($0)"),
    property!("GetWorldRayOrigin", "hitObjectGetWorldRayOriginNV($0)"),
    property!("GetWorldRayDirection", "hitObjectGetWorldRayDirectionNV($0)"),
    property!("GetObjectRayOrigin", "hitObjectGetObjectRayOriginNV($0)"),
    property!("GetObjectRayDirection", "hitObjectGetObjectRayDirectionNV($0)"),
    property!("GetObjectToWorld", "hitObjectGetObjectToWorldNV($0)"),
    property!("GetWorldToObject", "hitObjectGetWorldToObjectNV($0)"),
];
