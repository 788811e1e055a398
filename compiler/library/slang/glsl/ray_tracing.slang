// GLSL's ray queries, and its ray-tracing pipelines.

typealias accelerationStructureEXT = RaytracingAccelerationStructure;
typealias rayQueryEXT = RayQuery<RAY_FLAG_NONE>;

#for NAME; VALUE
# RayFlagsNone; RAY_FLAG_NONE
# RayFlagsOpaque; RAY_FLAG_FORCE_OPAQUE
# RayFlagsNoOpaque; RAY_FLAG_FORCE_NON_OPAQUE
# RayFlagsTerminateOnFirstHit; RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH
# RayFlagsSkipClosestHitShader; RAY_FLAG_SKIP_CLOSEST_HIT_SHADER
# RayFlagsCullBackFacingTriangles; RAY_FLAG_CULL_BACK_FACING_TRIANGLES
# RayFlagsCullFrontFacingTriangles; RAY_FLAG_CULL_FRONT_FACING_TRIANGLES
# RayFlagsCullOpaque; RAY_FLAG_CULL_OPAQUE
# RayFlagsCullNoOpaque; RAY_FLAG_CULL_NON_OPAQUE
# HitKindFrontFacingTriangle; HIT_KIND_TRIANGLE_FRONT_FACE
# HitKindBackFacingTriangle; HIT_KIND_TRIANGLE_BACK_FACE
# RayQueryCommittedIntersectionNone; COMMITTED_NOTHING
# RayQueryCommittedIntersectionTriangle; COMMITTED_TRIANGLE_HIT
# RayQueryCommittedIntersectionGenerated; COMMITTED_PROCEDURAL_PRIMITIVE_HIT
# RayQueryCandidateIntersectionTriangle; CANDIDATE_NON_OPAQUE_TRIANGLE
# RayQueryCandidateIntersectionAABB; CANDIDATE_PROCEDURAL_PRIMITIVE
static const uint gl_${NAME}EXT = $VALUE;
#end

#for TYPE; GLSL; PARAMETERS; VALUE
# void; Initialize; , accelerationStructureEXT scene, uint flags, uint mask, float3 origin, float tMin, float3 direction, float tMax; query.__start(scene, flags, mask, origin, tMin, direction, tMax)
# bool; Proceed; ; query.Proceed()
# void; Terminate; ; query.Abort()
# void; ConfirmIntersection; ; query.CommitNonOpaqueTriangleHit()
# void; GenerateIntersection; , float t; query.CommitProceduralPrimitiveHit(t)
# uint; GetRayFlags; ; query.RayFlags()
# float; GetRayTMin; ; query.RayTMin()
# float3; GetWorldRayOrigin; ; query.WorldRayOrigin()
# float3; GetWorldRayDirection; ; query.WorldRayDirection()
# bool; GetIntersectionCandidateAABBOpaque; ; !query.CandidateProceduralPrimitiveNonOpaque()
# uint; GetIntersectionType; , bool committed; committed ? query.CommittedStatus() : query.CandidateType()
# float; GetIntersectionT; , bool committed; committed ? query.CommittedRayT() : query.CandidateTriangleRayT()
[ForceInline] $TYPE rayQuery${GLSL}EXT(inout rayQueryEXT query$PARAMETERS) { return $VALUE; }
#end

#for TYPE; GLSL; SLANG
# int; InstanceId; InstanceIndex
# int; InstanceCustomIndex; InstanceID
# uint; InstanceShaderBindingTableRecordOffset; InstanceContributionToHitGroupIndex
# int; GeometryIndex; GeometryIndex
# int; PrimitiveIndex; PrimitiveIndex
# float2; Barycentrics; TriangleBarycentrics
# bool; FrontFace; TriangleFrontFace
# float3; ObjectRayOrigin; ObjectRayOrigin
# float3; ObjectRayDirection; ObjectRayDirection
# float4x3; ObjectToWorld; ObjectToWorld4x3
# float4x3; WorldToObject; WorldToObject4x3
[ForceInline] $TYPE rayQueryGetIntersection${GLSL}EXT(inout rayQueryEXT query, bool committed)
{
    return $TYPE(committed ? query.Committed$SLANG() : query.Candidate$SLANG());
}
#end

[__primitive("trace_ray_at_location")]
void traceRayEXT(accelerationStructureEXT scene, uint flags, uint mask, uint groupOffset, uint groupStride, uint missIndex,
    float3 origin, float tMin, float3 direction, float tMax, constexpr int payloadLocation);
[__primitive("call_shader_at_location")] void executeCallableEXT(uint index, constexpr int dataLocation);
[__primitive("report_intersection")] bool reportIntersectionEXT(float t, uint kind);
property void ignoreIntersectionEXT { [ForceInline] get { IgnoreHit(); } }
property void terminateRayEXT { [ForceInline] get { AcceptHitAndEndSearch(); } }

typealias hitObjectNV = HitObject;

#for TYPE; GLSL; SLANG
# bool; IsHit; IsHit
# bool; IsMiss; IsMiss
# bool; IsEmpty; IsNop
# float; GetRayTMin; GetRayTMin
# float; GetRayTMax; GetRayTCurrent
# float3; GetWorldRayOrigin; GetWorldRayOrigin
# float3; GetWorldRayDirection; GetWorldRayDirection
# int; GetInstanceId; GetInstanceIndex
# int; GetInstanceCustomIndex; GetInstanceID
# int; GetGeometryIndex; GetGeometryIndex
# int; GetPrimitiveIndex; GetPrimitiveIndex
# uint; GetHitKind; GetHitKind
[require(ser_nv)] [ForceInline] $TYPE hitObject${GLSL}NV(hitObjectNV hit) { return $TYPE(hit.$SLANG()); }
#end
